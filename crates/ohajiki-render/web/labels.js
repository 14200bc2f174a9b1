// The balls' names, each where it cannot be taken for another ball's.

import { font, stroke, trace } from "ohajiki/dom.js";

/**
 * @import { Sprite } from "ohajiki/balls.js"
 * @typedef {{x: number, y: number, reach: number}} Label Its middle, and half its width, in pixels.
 */

/** Half a label's height, and the gap between it and its ball, in pixels. */
const [HALF_HEIGHT, GAP] = [7, 4];
/** Among more balls than this, a label would hop from side to side as they pass. */
const FEW = 30;
/** More would not fit the picture, and a stranger's scene could stall the page with millions. */
const MOST_LETTERS = 200;

/** @type {(context: CanvasRenderingContext2D, sprites: Sprite[], ink: string, paper: string) => void} */
export function drawLabels(context, sprites, ink, paper) {
  Object.assign(context, { font: font(13), textAlign: "center", fillStyle: ink });
  /** @type {Label[]} */
  const taken = [];
  for (const sprite of sprites) {
    const name = sprite.look.label?.slice(0, MOST_LETTERS);
    if (!name) continue;
    const { x, y, radius } = sprite;
    const reach = context.measureText(name).width / 2;
    const [up, aside] = [radius + GAP + HALF_HEIGHT, radius + GAP + reach];
    /** @type {(offset: number[]) => Label} */
    const at = ([right, down]) => ({ x: x + right, y: y + down, reach });
    /** @type {(label: Label) => boolean} */
    const isFree = (label) => !taken.some((other) => collide(label, other));
    /** @type {(label: Label) => boolean} */
    const isClear = (label) => sprites.every((other) => other === sprite || gapTo(label, other) > GAP);

    const sides =
      sprites.length > FEW
        ? []
        : [
            [0, -up],
            [0, up],
            [aside, 0],
            [-aside, 0],
          ];
    const beside = sides.map(at).find((label) => isFree(label) && isClear(label));
    const within = [at([0, 0])].find((label) => reach + GAP < radius && isFree(label) && isClear(label));
    const label = beside ?? within ?? [at([0, -up - 2 * GAP])].find(isFree);
    if (!label) continue;
    taken.push(label);
    if (!beside && !within) {
      // It may be over other balls, so a line leads to its own.
      trace(context, [
        [x, y],
        [x, label.y + HALF_HEIGHT],
      ]);
      stroke(context, ink, 1.25);
    }
    context.setLineDash([]);
    Object.assign(context, { strokeStyle: paper, lineWidth: 4 });
    context.strokeText(name, label.x, label.y + 4);
    context.fillText(name, label.x, label.y + 4);
  }
}

/** @type {(a: Label, b: Label) => boolean} */
const collide = (a, b) =>
  Math.abs(a.x - b.x) < a.reach + b.reach + GAP && Math.abs(a.y - b.y) < 2 * HALF_HEIGHT;

/** @type {(label: Label, ball: Sprite) => number} */
const gapTo = (label, { x, y, radius }) =>
  Math.hypot(
    Math.max(0, Math.abs(x - label.x) - label.reach),
    Math.max(0, Math.abs(y - label.y) - HALF_HEIGHT),
  ) - radius;
