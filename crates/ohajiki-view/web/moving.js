// Shapes that move: where they are now, and pushing one by hand.

import { add, dot } from "ohajiki/camera.js";
import { noteOf } from "ohajiki/protocol.js";
import { anchorOf, inSpace, movedTo, valuesOf } from "ohajiki/shapes.js";

/**
 * @import { Drag } from "ohajiki/gestures.js"
 * @import { Frame } from "ohajiki/packet.js"
 * @import { Player } from "ohajiki/player.js"
 * @import { Shape } from "ohajiki/protocol.js"
 * @import { Workspace } from "ohajiki/workspace.js"
 */

/** A shape that is dragged sets out for the pointer this often, and is to get there in twice the time. In seconds. */
const BEAT = 0.2;

/**
 * How far a shape has come by `frame` from where the document has it.
 * @type {(shape: Shape, frame: Frame) => number[]}
 */
function travelOf({ table, number, inRun = number }, frame) {
  return (noteOf(frame).travels?.[table]?.[inRun] ?? [0, 0, 0]).slice(0, frame.stage.dimensions);
}

/**
 * A shape with the keys that put it where it is in `frame`.
 * @type {(shape: Shape, frame: Frame) => Shape}
 */
export function placed(shape, frame) {
  const [travel, values] = [travelOf(shape, frame), valuesOf(shape)];
  if (!travel.some(Boolean)) return shape;
  return { ...shape, values: { ...values, ...movedTo(values, add(anchorOf(values), travel)) } };
}

/**
 * Whether dragging a shape pushes it from now on. Otherwise that gives it another place for the whole run.
 * @type {(shape: Shape, frame: Frame) => boolean}
 */
export const isPushed = ({ table, values }, frame) =>
  frame.time > 0 && (table === "wall" || values.velocity !== undefined);

/**
 * A drag in which a shape follows the pointer while the scene plays. All of its pushes are one step for Undo.
 * @type {(player: Player, workspace: Workspace, shape: Shape, frame: Frame, start: number[]) => Drag}
 */
export function pushShape(player, workspace, shape, frame, start) {
  const [{ table, number, values }, from, gesture] = [shape, travelOf(shape, frame), Math.random()];
  /** @type {number[] | undefined} */
  let goal;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  let timer;
  const push = () => {
    if (!goal) return;
    const duration = 2 * BEAT * player.speed;
    workspace.edit({ do: "push", table, number, shift: goal, duration }, { gesture });
    goal = undefined;
  };
  return {
    move: (pixel) => {
      const way = add(player.camera.pointAt(pixel), player.camera.pointAt(start), -1);
      const normal = values.normal && inSpace(values.normal);
      // A plane can only move along its normal.
      goal = normal ? add(from, normal, dot(way, normal) / dot(normal, normal)) : add(from, way);
      if (timer !== undefined) return;
      player.playing = true;
      timer = setInterval(push, 1000 * BEAT);
    },
    end: () => {
      clearInterval(timer);
      push();
    },
    cancel: () => clearInterval(timer),
  };
}
