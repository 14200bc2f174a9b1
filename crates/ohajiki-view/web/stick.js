// The cue, as it is drawn behind the cue ball.

import { paint, trace } from "ohajiki/dom.js";
import { position } from "ohajiki/packet.js";

/**
 * @import { Camera } from "ohajiki/camera.js"
 * @import { Shot } from "ohajiki/cue.js"
 * @import { Frame } from "ohajiki/packet.js"
 */

/** The cue's parts from the tip: where each ends, in the ball's radii, and its colour. */
const STICK = /** @type {const} */ ([
  [0.3, "#4a78c2"],
  [1.1, "#f5f1e6"],
  [19, "#e0b97c"],
  [19.4, "#f5f1e6"],
  [30, "#3a2418"],
]);

/** @type {(context: CanvasRenderingContext2D, camera: Camera, frame: Frame, shot: Shot) => void} */
export function drawStick(context, camera, frame, { speed, angle, side, elevation = 0 }) {
  const radius = frame.looks[0].radius * camera.scale;
  const [x, y] = camera.project(position(frame, 0));
  context.save();
  context.transform(radius, 0, 0, radius, x, y);
  context.rotate(Math.PI - (angle * Math.PI) / 180);
  // Seen from above, a raised cue is shorter.
  context.scale(Math.max(0.1, Math.cos((elevation * Math.PI) / 180)), 1);
  context.translate(1.4 + speed / 2.5, -side);
  /** @type {(along: number) => number} */
  const girth = (along) => 0.2 + along / 120;
  for (const [end, color] of STICK.toReversed()) {
    trace(context, [
      [0, girth(0)],
      [end, girth(end)],
      [end, -girth(end)],
      [0, -girth(0)],
    ]);
    paint(context, color);
  }
  context.restore();
}
