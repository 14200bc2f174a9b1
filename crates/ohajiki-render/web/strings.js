// Strings, which are straight while they are taut and sag when they are slack, as in src/strings.rs.

import { add } from "ohajiki/camera.js";
import { periodsIn, position } from "ohajiki/packet.js";

/**
 * @import { Camera } from "ohajiki/camera.js"
 * @import { Cord, Frame } from "ohajiki/packet.js"
 */

/** How many straight pieces a sagging string is drawn with. */
const PIECES = 16;

/**
 * The lines of a string, in pixels. One that crosses a periodic side is drawn from each end.
 * @type {(cord: Cord, frame: Frame, camera: Camera) => number[][][]}
 */
export function linesOf({ balls, anchor, length }, frame, camera) {
  if (balls.some((ball) => !frame.looks[ball] || frame.looks[ball].pocketed)) return [];
  const [from, to] = [position(frame, balls[0]), anchor ?? position(frame, balls[1])];
  const shift = periodsIn(frame.stage, add(to, from, -1));
  const chord = add(add(to, from, -1), shift, -1);
  // A parabola that sags so far is about as long as the string.
  const sag = Math.sqrt((Math.max(0, length ** 2 - Math.hypot(...chord) ** 2) * 3) / 16) * camera.scale;
  return (shift.some(Boolean) ? [from, add(from, shift)] : [from]).map((start) => {
    const [[x, y], [endX, endY]] = [camera.project(start), camera.project(add(start, chord))];
    // It sags across its chord, towards the foot of the picture.
    const slope = Math.atan((endY - y) / (endX - x)) || 0;
    const pieces = sag < 0.25 ? 1 : PIECES;
    return Array.from({ length: pieces + 1 }, (_, k) => {
      const [part, depth] = [k / pieces, 4 * sag * (k / pieces) * (1 - k / pieces)];
      return [
        x + (endX - x) * part - depth * Math.sin(slope),
        y + (endY - y) * part + depth * Math.cos(slope),
      ];
    });
  });
}
