// What each kind of drag would do if the pointer were let go at a pixel, and a sketch of it.

import { add, distance } from "ohajiki/camera.js";
import { input, paint, ring, trace } from "ohajiki/dom.js";
import { placed } from "ohajiki/moving.js";
import { colorOf, position as positionOf, sizeOf, velocity } from "ohajiki/packet.js";
import { gridStep, shown, traceArrow } from "ohajiki/picture.js";
import {
  anchorOf,
  bearing,
  changesTo,
  direction,
  fromAxis,
  inSpace,
  movedTo,
  outlineOf,
  towardRim,
  valuesOf,
} from "ohajiki/shapes.js";
import { rounded } from "ohajiki/ticks.js";
import { withinStrings } from "ohajiki/tying.js";

/**
 * @import { Sprite } from "ohajiki/balls.js"
 * @import { Camera } from "ohajiki/camera.js"
 * @import { Frame } from "ohajiki/packet.js"
 * @import { Player } from "ohajiki/player.js"
 * @import { Change, Shape, ShapeValues, Values } from "ohajiki/protocol.js"
 * @import { Handle } from "ohajiki/shapes.js"
 *
 * @typedef {(context: CanvasRenderingContext2D) => void} Sketch Adds lines to the current path.
 * @typedef {(pixel: number[]) => {change: Change, sketch: Sketch}} Plan
 */

/** How near a point must be to a line of the grid, in pixels. */
export const MAGNET = 4;
/**
 * The drag that a click with a tool stands for, where it is not the usual one: its direction, and its part of the view.
 * @type {Record<string, {way?: number[], size?: number}>}
 */
const USUAL = {
  peg: { size: 0.02 },
  cylinder: { size: 0.05 },
  container: { size: 0.75 },
  arc: { way: [0, -1, 0] },
};

/**
 * `value` on a multiple of `step` if it is near one, and otherwise with no more digits than a `pixel` is worth.
 * @type {(value: number, pixel: number, step: number) => number}
 */
function snap(value, pixel, step) {
  const near = Math.abs(value - step * Math.round(value / step)) < MAGNET * pixel;
  const unit = near ? step : 10 ** Math.floor(Math.log10(pixel));
  return rounded(unit * Math.round(value / unit), 14);
}

/**
 * The tidy point at a pixel, with as many components as the scene has.
 * @type {(camera: Camera, frame: Frame, pixel: number[]) => number[]}
 */
export function pointAt(camera, { stage }, pixel) {
  const step = stage.inks.grid && shown("grid") ? gridStep(camera) / 2 : Infinity;
  return camera
    .pointAt(pixel)
    .slice(0, stage.dimensions)
    .map((x) => snap(x, 1 / camera.scale, step));
}

/**
 * Where something at the pixel `place` goes, when a drag that began at `start` is at `pixel`.
 * @type {(place: number[], start: number[], pixel: number[]) => number[]}
 */
const carried = ([x, y, depth], start, pixel) => [x + pixel[0] - start[0], y + pixel[1] - start[1], depth];

/** @type {(values: ShapeValues, camera: Camera) => Sketch} */
export const sketchOf = (values, camera) => (context) => {
  for (const line of outlineOf(values, camera)) trace(context, line);
};

/**
 * On a table, the ball stays on the `bed` between the cushions.
 * @type {(player: Player, frame: Frame, sprite: Sprite, start: number[], bed?: number[][] | null) => Plan}
 */
export function moveBall({ camera }, frame, { ball, look, x, y, depth, radius }, start, bed) {
  const margin = 1.001 * look.radius;
  /** @type {(part: number, k: number) => number} */
  const within = (part, k) =>
    bed ? rounded(Math.max(bed[0][k] + margin, Math.min(bed[1][k] - margin, part)), 7) : part;
  return (pixel) => {
    const wanted = pointAt(camera, frame, carried([x, y, depth], start, pixel)).map(within);
    const position = withinStrings(frame, ball, wanted);
    return {
      change: {
        do: "ball",
        verb: "set",
        ball,
        values: { position, ...(look.pocketed && { pocketed: false }) },
      },
      sketch: (context) => {
        ring(context, camera.project(inSpace(position)), radius);
        paint(context, colorOf(look, 0.7));
        ring(context, camera.project(inSpace(position)), radius);
      },
    };
  };
}

/**
 * Sets a ball's velocity by the tip of its arrow.
 * @type {(player: Player, frame: Frame, sprite: Sprite) => Plan}
 */
export function dragArrow({ camera, arrowTime }, frame, { ball, x, y, depth }) {
  const center = camera.pointAt([x, y, depth]);
  const pixelWorth = 1 / (camera.scale * arrowTime);
  // In 3D the part along the line of sight stays as it is.
  const tipDepth = camera.project(add(center, velocity(frame, ball), arrowTime))[2];
  return (pixel) => {
    const arrow = add(camera.pointAt([...pixel, tipDepth]), center, -1);
    const parts = arrow.map((part) =>
      snap(part / arrowTime, pixelWorth, 10 ** Math.ceil(Math.log10(25 * pixelWorth))),
    );
    return {
      change: { do: "ball", verb: "set", ball, values: { velocity: parts.slice(0, frame.stage.dimensions) } },
      sketch: (context) => traceArrow(context, [x, y], camera.project(add(center, parts, arrowTime))),
    };
  };
}

/**
 * Drags one of a shape's handles, or else the whole shape.
 * @type {(player: Player, frame: Frame, shape: Shape, start: number[], handle?: Handle) => Plan}
 */
export function dragShape({ camera }, frame, shape, start, handle) {
  const values = valuesOf(shape);
  const place = camera.project(inSpace(handle?.point ?? anchorOf(values)));
  return (pixel) => {
    const point = pointAt(camera, frame, carried(place, start, pixel));
    const next = handle ? handle.drag(point) : movedTo(values, point);
    return {
      change: { do: "set-shape", table: shape.table, number: shape.number, values: changesTo(shape, next) },
      sketch: sketchOf(placed({ ...shape, values: { ...values, ...next } }, frame).values, camera),
    };
  };
}

/**
 * Adds a ball like the chosen one, or else like the last.
 * @type {(player: Player, frame: Frame) => Plan}
 */
export function addBall({ camera, chosen }, frame) {
  const like = frame.looks[chosen ?? -1] ?? frame.looks.at(-1);
  const [radius, mass] = [like?.radius ?? 0.5, like?.mass ?? 1];
  return (pixel) => {
    const position = pointAt(camera, frame, pixel);
    return {
      change: { do: "ball", verb: "add", values: { position, radius, mass } },
      sketch: (context) => ring(context, camera.project(inSpace(position)), radius * camera.scale),
    };
  };
}

/**
 * Adds the shape of a tool. A click makes one of a usual size: a level segment, a floor, or an arc like a bowl.
 * @type {(player: Player, frame: Frame, kind: string, start: number[]) => Plan}
 */
export function addShape({ camera }, frame, kind, start) {
  const from = pointAt(camera, frame, start);
  const usual = rounded(sizeOf(frame.stage.view) * (USUAL[kind]?.size ?? 0.15), 1);
  const way = kind === "wall" ? [0, 0, 0].with(frame.stage.up, 1) : (USUAL[kind]?.way ?? [1, 0, 0]);
  const usualEnd = add(from, way, usual).map((part) => rounded(part, 12));
  /** @type {(isWithin: (point: number[]) => boolean) => Record<string, boolean>} */
  const side = (isWithin) => {
    // A shape that is drawn round all the balls can only be meant to hold them.
    const holds = frame.looks.length && frame.looks.every((_, ball) => isWithin(positionOf(frame, ball)));
    return Object.fromEntries(holds ? [["inside", true]] : []);
  };
  // A cylinder is drawn by its section, so it lies along the axis that is nearest to the line of sight.
  const depths = camera.axes[2].map(Math.abs);
  const axis = [0, 0, 0].with(depths.indexOf(Math.max(...depths)), 1);
  return (pixel) => {
    const to = distance(pixel, start) < MAGNET ? usualEnd : pointAt(camera, frame, pixel);
    const circle = { center: from, radius: rounded(distance(from, to), 4) };
    const sweep = Math.max(1, Math.min(359, input("#sweep").valueAsNumber || 180));
    const [{ radius }, angle] = [circle, bearing(from, to)];
    const [plane, radii] = [{ normal: direction(from, to), point: from }, [radius, rounded(0.6 * radius, 4)]];
    /** @type {Record<string, () => [string, ShapeValues & Values]>} */
    const kinds = {
      segment: () => ["segment", { from, to }],
      peg: () => ["circle", circle],
      container: () => ["circle", { ...circle, inside: true }],
      arc: () => ["circle", { ...circle, arc: [angle - sweep / 2, angle + sweep / 2] }],
      wall: () => ["wall", plane],
      sensor: () => ["sensor", from.length === 2 ? { from, to } : plane],
      ellipse: () => [
        "ellipse",
        { center: from, radii, angle, ...side((point) => towardRim(from, radii, angle, point) < 1) },
      ],
      cylinder: () => [
        "cylinder",
        { point: from, axis, radius, ...side((point) => fromAxis(from, axis, point) < radius) },
      ],
    };
    const [table, values] = kinds[kind]();
    return { change: { do: "add-shape", table, values }, sketch: sketchOf(values, camera) };
  };
}
