// Balls on the canvas.

import { dot } from "ohajiki/camera.js";
import { paint, ring, stroke } from "ohajiki/dom.js";
import { drawFace, drawMarks } from "ohajiki/marks.js";
import { colorOf, lookOf, periodOf, turnOf } from "ohajiki/packet.js";

/**
 * @import { Camera } from "ohajiki/camera.js"
 * @import { Frame, Look } from "ohajiki/packet.js"
 *
 * @typedef {object} Sprite A ball as it is seen. Lengths are in pixels.
 * @property {number} ball
 * @property {Look} look
 * @property {number} x
 * @property {number} y
 * @property {number} depth How far it lies in front of the camera's centre.
 * @property {number} radius
 * @property {number} haze How far its colour has faded into the background with distance, from 0 to 1.
 * @property {number[][]} [axes] Its own x and y axes as the camera sees them, if it is large enough for its spin to show.
 */

/** More balls than this are a crowd, which is too slow to draw as paths. */
export const CROWD = 1000;
/** The haze at the very back of a scene in three dimensions. */
const MOST_HAZE = 0.85;
const CHOSEN = "#ffb300";

/** @type {(frame: Frame) => boolean} */
export const areSpheres = ({ stage }) => (stage.cloth && !stage.flatPieces) || stage.dimensions === 3;

/**
 * The balls that show, from the back to the front. In 2D, one that straddles a periodic side shows twice.
 * @type {(frame: Frame, camera: Camera) => Sprite[]}
 */
export function spritesOf(frame, camera) {
  const { stage, looks, numbers, stride } = frame;
  const isFlat = stage.dimensions === 2;
  const least = looks.length > CROWD ? 0.6 : 2.5;
  const { min, max } = stage.bounds?.[0] ?? stage.view;
  const periods = [0, 1].map((k) => (isFlat ? periodOf(stage, k) : 0));
  const [back, front] = camera.depths;
  /** @type {Sprite[]} */
  const sprites = [];
  // These two serve every ball, since a crowd would otherwise spend its time on making arrays.
  const [point, pixel] = [
    [0, 0, 0],
    [0, 0, 0],
  ];

  /** @type {(direction: number[]) => number[]} */
  const seen = (direction) => camera.axes.map((axis) => dot(axis, direction));
  /** @type {(ball: number, firstAxis: number) => void} */
  const place = (ball, firstAxis) => {
    const look = lookOf(frame, ball);
    camera.project(point, pixel);
    const x = pixel[0];
    const y = pixel[1];
    const depth = pixel[2];
    const radius = Math.max(least, look.radius * camera.scale * (look.pocketed ? 0.75 : 1));
    const distance = Math.max(0, Math.min(1, (front - depth) / (front - back || 1)));
    if (x > -radius && y > -radius && x < camera.width + radius && y < camera.height + radius) {
      const axes = stage.spins && radius > 4.5 ? turnOf(frame, ball).axes.map(seen) : undefined;
      sprites.push({ ball, look, x, y, depth, radius, haze: isFlat ? 0 : MOST_HAZE * distance, axes });
    }
    for (let k = firstAxis; k < 2; k++) {
      const own = point[k];
      const shift = periods[k] * (Number(own - look.radius < min[k]) - Number(own + look.radius > max[k]));
      if (!shift) continue;
      point[k] = own + shift;
      place(ball, k + 1);
      point[k] = own;
    }
  };
  for (let ball = 0; ball < looks.length; ball++) {
    const { pocketed } = looks[ball];
    for (let k = 0; k < stage.dimensions; k++) point[k] = pocketed ? pocketed[k] : numbers[ball * stride + k];
    place(ball, 0);
  }
  return isFlat ? sprites : sprites.sort((a, b) => a.depth - b.depth);
}

/**
 * Draws `sprites` in order, as paths, on a background of the colour `paper`.
 * @type {(context: CanvasRenderingContext2D, frame: Frame, sprites: Sprite[], paper: string) => void}
 */
export function drawBalls(context, frame, sprites, paper) {
  const shading = context.createRadialGradient(-0.28, -0.36, 0, -0.28, -0.36, 1.5);
  shading.addColorStop(0, "#ffffff80");
  shading.addColorStop(0.4, "#ffffff00");
  shading.addColorStop(0.4, "#00000000");
  shading.addColorStop(1, "#00000073");
  for (const { look, x, y, radius, haze, axes } of sprites) {
    ring(context, [x, y], radius);
    paint(context, colorOf(look));
    if (areSpheres(frame)) {
      context.save();
      context.transform(radius, 0, 0, radius, x, y);
      if (axes) drawMarks(context, look, axes);
      ring(context, [0, 0], 1);
      context.fillStyle = shading;
      context.fill();
      context.globalAlpha = (haze * look.color[3]) / 255;
      paint(context, paper);
      context.restore();
    } else if (radius > 4) {
      if (axes) drawFace(context, look, [x, y], radius, axes[0]);
      ring(context, [x, y], radius - 0.6);
      stroke(context, "#00000047", 1.2);
    }
  }
}

/**
 * Rings the chosen ball. In three dimensions it is also brought to the front, clear of haze.
 * @type {(context: CanvasRenderingContext2D, frame: Frame, sprite: Sprite, paper: string) => void}
 */
export function drawChosen(context, frame, sprite, paper) {
  if (frame.stage.dimensions === 3) drawBalls(context, frame, [{ ...sprite, haze: 0 }], paper);
  // The dark edge keeps the ring apart from balls of any colour.
  for (const [color, width] of /** @type {const} */ ([
    ["#15181d", 6],
    [CHOSEN, 3.5],
  ])) {
    ring(context, [sprite.x, sprite.y], sprite.radius + 3.5);
    stroke(context, color, width);
  }
}
