// The true run, as a ghost behind the one that is shown.

import { add, distance } from "ohajiki/camera.js";
import { element, input, on, paint, ring, stroke } from "ohajiki/dom.js";
import { colorOf, periodsIn, position } from "ohajiki/packet.js";
import { noteOf } from "ohajiki/protocol.js";
import { brief } from "ohajiki/ticks.js";

/**
 * @import { Frame } from "ohajiki/packet.js"
 * @import { Painter } from "ohajiki/picture.js"
 * @import { Playback } from "ohajiki/playback.js"
 */

/** @type {(playback: Playback) => void} */
export function offerGhost(playback) {
  on("#ghost", "change", () => {
    const shown = input("#ghost").checked;
    playback.ask({ kind: "change", request: () => ({ do: "ghost", shown }) });
  });
  playback.player.underlays.push(drawGhost);
  playback.player.panels.push((frame) => {
    if (!playback.changing) input("#ghost").checked = noteOf(frame).hasGhost;
    element("#gap").textContent = describeGap(frame);
  });
}

/** @type {(frame: Frame) => string} */
function describeGap(frame) {
  const { ghost, hasGhost } = noteOf(frame);
  if (!ghost) return hasGhost ? "The true run has not got this far." : "";
  const gap = ghost.reduce((widest, place, ball) => {
    const step = add(place, position(frame, ball), -1);
    return Math.max(widest, distance(step, periodsIn(frame.stage, step)));
  }, 0);
  return `Furthest from the true run: ${brief(gap, 2)}`;
}

/** @type {Painter} */
function drawGhost(context, player, frame) {
  const { camera } = player;
  const ghosts = (noteOf(frame).ghost ?? []).map((place, ball) => ({
    look: frame.looks[ball],
    center: camera.project(place),
    radius: Math.max(2.5, frame.looks[ball].radius * camera.scale),
  }));
  const few = ghosts.length <= 200;
  for (const { look, center, radius } of ghosts.slice(0, 2000)) {
    ring(context, center, radius);
    paint(context, colorOf(look, 0.2));
    if (!few) continue;
    ring(context, center, radius + 2.5);
    stroke(context, colorOf(look, 0.85), 1.25, [4, 4]);
  }
}
