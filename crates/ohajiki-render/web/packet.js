// Frames, as src/packet.rs writes them.

/**
 * @typedef {[string, string]} Ink A colour for the light theme, and one for the dark.
 * @typedef {{min: number[], max: number[]}} View
 * @typedef {{stroke: Ink | null, width: number, dashed: boolean, fill: Ink | null, over: boolean}} Paint
 * @typedef {{points: number[][], hole?: boolean} | {center: number[], radius: number, hole: boolean}} Figure
 * @typedef {{balls: number[], anchor: number[] | null, length: number}} Cord A string: one ball and an anchor, or two.
 * @typedef {{text: string, at: number[], forward: number[]}} Readout A sensor's count, its middle, and its direction.
 *
 * @typedef {object} Stage Everything but the balls.
 * @property {string} title
 * @property {number} dimensions
 * @property {number} up The axis that points up the picture.
 * @property {View} view
 * @property {[View, boolean[]] | null} bounds The box, and which of its axes are periodic.
 * @property {boolean} cloth
 * @property {boolean} flatPieces Whether what lies on the cloth is flat, and does not roll.
 * @property {boolean} spins Whether the balls have marks that turn.
 * @property {boolean} [moves] Whether any shape moves.
 * @property {{paper: Ink, grid: Ink | null, text: Ink, faint: Ink}} inks
 * @property {{paint: Paint, figures: Figure[]}[]} layers
 * @property {Cord[]} strings
 *
 * @typedef {object} Look
 * @property {number} radius
 * @property {number | null} mass Null if it is infinite.
 * @property {number[]} color Red, green, blue and opacity, from 0 to 255.
 * @property {string} [label]
 * @property {string} [name] On cloth only.
 * @property {number} [number]
 * @property {boolean} [traced]
 * @property {number[]} [pocketed] Where it is drawn, if it has dropped.
 *
 * @typedef {{title: string, colors: number[][], labels: [number, string][]}} ColorBar
 * Each label comes after its place, from 0 to 1.
 *
 * @typedef {object} Frame
 * @property {number} time
 * @property {number | null} collisions
 * @property {number} kinetic
 * @property {number} potential
 * @property {number[]} momentum
 * @property {Stage} stage
 * @property {Look[]} looks
 * @property {Float32Array | Float64Array} numbers For each ball: position, velocity and, if it `spins`, two axes and the spin.
 * @property {number} stride How many of the numbers belong to one ball.
 * @property {Readout[]} readouts
 * @property {ColorBar | null} colorBar
 * @property {string | null} shades With a colour bar, each letter's code is the place of a ball's colour in it.
 * @property {unknown} note What the sender adds.
 */

/**
 * Reads a packet. What it leaves out is as in the frame before.
 * @type {(buffer: ArrayBuffer, before?: Frame) => Frame}
 */
export function unpack(buffer, before) {
  const length = new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  const stage = header.stage ?? before?.stage;
  const numbers = header.wide ? new Float64Array(buffer, 4 + length) : new Float32Array(buffer, 4 + length);
  const stride = 2 * stage.dimensions + (stage.spins ? 9 : 0);
  return {
    ...header,
    stage,
    looks: header.looks ?? before?.looks,
    numbers,
    stride,
    shades: header.shades && atob(header.shades),
  };
}

/** For a ball that has no place on the colour bar. */
const GREY = [0x94, 0x9e, 0xad, 0xff];

/**
 * How a ball is drawn in this frame.
 * @type {(frame: Frame, ball: number) => Look}
 */
export const lookOf = ({ looks, colorBar, shades }, ball) =>
  colorBar && shades
    ? { ...looks[ball], color: colorBar.colors[shades.charCodeAt(ball)] ?? GREY }
    : looks[ball];

/**
 * Three components, of which a flat scene's last is 0.
 * @type {(frame: Frame, at: number) => number[]}
 */
const vector = ({ numbers, stage }, at) => [
  numbers[at],
  numbers[at + 1],
  stage.dimensions === 3 ? numbers[at + 2] : 0,
];

/** @type {(frame: Frame, ball: number) => number[]} */
export const position = (frame, ball) => vector(frame, ball * frame.stride);

/** @type {(frame: Frame, ball: number) => number[]} */
export const velocity = (frame, ball) => vector(frame, ball * frame.stride + frame.stage.dimensions);

/**
 * Where a ball's own x and y axes point, and its spin, if the stage `spins`.
 * @type {(frame: Frame, ball: number) => {axes: number[][], spin: number[]}}
 */
export function turnOf({ numbers, stride }, ball) {
  const end = (ball + 1) * stride;
  const [x, y, spin] = [9, 6, 3].map((back) => [...numbers.subarray(end - back, end - back + 3)]);
  return { axes: [x, y], spin };
}

/**
 * The box's width along `axis` if that is periodic, and otherwise 0.
 * @type {(stage: Stage, axis: number) => number}
 */
export const periodOf = ({ bounds }, axis) =>
  bounds?.[1][axis] ? bounds[0].max[axis] - bounds[0].min[axis] : 0;

/**
 * The whole periods in a `step` between two points. Without them, it leads to the nearest image.
 * @type {(stage: Stage, step: number[]) => number[]}
 */
export const periodsIn = (stage, step) =>
  step.map((part, axis) => {
    const period = periodOf(stage, axis);
    return period && period * Math.round(part / period);
  });

/**
 * Whether a step along `axis` is a ball that left by a periodic side and came back by the other.
 * @type {(stage: Stage, axis: number, step: number) => boolean}
 */
export function wraps(stage, axis, step) {
  return Math.abs(step) > (periodOf(stage, axis) || Infinity) / 2;
}

/** @type {(look: Pick<Look, "color">, opacity?: number) => string} */
export const colorOf = ({ color: [r, g, b, a] }, opacity = 1) =>
  `rgb(${r} ${g} ${b} / ${(a / 255) * opacity})`;

/** @type {(view: View) => number} */
export const sizeOf = ({ min, max }) => Math.max(...max.map((high, k) => high - min[k]));

/**
 * The colour of a ball's path. On cloth it is paler than the ball, or a green one would not show.
 * @type {(stage: Stage, look: Look, opacity: number) => string}
 */
export const pathColor = ({ cloth }, look, opacity) =>
  colorOf({ color: look.color.map((part) => (cloth ? part + (3 / 8) * (255 - part) : part)) }, opacity);
