// What a press on the picture takes hold of, and the marks on what is chosen.

import { add, distance } from "ohajiki/camera.js";
import { element, input, paint, ring, stroke, trace } from "ohajiki/dom.js";
import { panOrTurn, pixelOf } from "ohajiki/gestures.js";
import { isPushed, placed, pushShape } from "ohajiki/moving.js";
import { position, velocity } from "ohajiki/packet.js";
import { shown, traceArrow } from "ohajiki/picture.js";
import {
  addBall,
  addShape,
  dragArrow,
  dragShape,
  MAGNET,
  moveBall,
  pointAt,
  sketchOf,
} from "ohajiki/plans.js";
import { noteOf } from "ohajiki/protocol.js";
import { gapTo, gapToLines, handlesOf, inSpace, valuesOf } from "ohajiki/shapes.js";
import { linesOf } from "ohajiki/strings.js";
import { addString } from "ohajiki/tying.js";

/**
 * @import { Sprite } from "ohajiki/balls.js"
 * @import { Cue } from "ohajiki/cue.js"
 * @import { Drag } from "ohajiki/gestures.js"
 * @import { Choice, Inspector } from "ohajiki/inspector.js"
 * @import { Frame, Ink } from "ohajiki/packet.js"
 * @import { Plan, Sketch } from "ohajiki/plans.js"
 * @import { Playback } from "ohajiki/playback.js"
 * @import { Shape } from "ohajiki/protocol.js"
 * @import { Workspace } from "ohajiki/workspace.js"
 *
 * @typedef {object} Hold What is under the pointer.
 * @property {Choice} [tapped] What a click chooses.
 * @property {Choice} [dragged] What a drag changes,
 * @property {Plan} [plan] and how. With no plan, a drag pans or turns the picture.
 * @property {Sprite} [pulled] The flat piece that a drag pulls back, to flick it.
 * @property {Shape} [pushed] The shape that a drag pushes while the scene plays, in place of all that.
 */

const TOOLS = ["move", "ball", "segment", "peg", "container", "arc", "string", "sensor", "wall"];
/** How near a press must be to a handle, and to a shape, in pixels. A finger is given more. */
const [REACH, EDGE] = matchMedia("(pointer: coarse)").matches ? [16, 14] : [10, 6];
/** More balls than this fill the picture, so that only what is chosen can be dragged. */
const CROWD = 50;
/** @type {Ink} */
const MARK = ["#111827", "#ffffff"];

const tool = () => input("[name=tool]:checked").value;

export class Tools {
  #playback;
  #player;
  #workspace;
  #inspector;
  #cue;
  /** @type {Sketch | undefined} */
  #sketch;

  /**
   * @param {Playback} playback
   * @param {Workspace} workspace
   * @param {Inspector} inspector
   * @param {Cue} cue
   */
  constructor(playback, workspace, inspector, cue) {
    const { player } = playback;
    this.#playback = playback;
    this.#player = player;
    this.#workspace = workspace;
    this.#inspector = inspector;
    this.#cue = cue;
    player.grab = (event) => player.frame && this.#grab(player.frame, event);
    player.overlays.push((context, _, frame) => this.#draw(context, frame));
    player.panels.push(({ stage }) => {
      for (const label of document.querySelectorAll("#tools .flat, #tools .deep"))
        label.toggleAttribute("hidden", label.matches(".flat") === (stage.dimensions === 3));
      element("#sweep").hidden = tool() !== "arc";
    });
    player.canvas.addEventListener("pointermove", (event) => {
      if (event.buttons || !player.frame) return;
      const hold = tool() === "move" ? this.#holdAt(player.frame, pixelOf(event)) : undefined;
      player.canvas.style.cursor = !hold
        ? "crosshair"
        : hold.plan || hold.pulled || hold.pushed
          ? "grab"
          : hold.tapped
            ? "pointer"
            : "";
    });
    playback.sceneListeners.push((_, fresh) => {
      if (fresh) input("[value=move]").checked = true;
    });
    const choices = TOOLS.map((name, k) => [k + 1, () => input(`[value=${name}]`).click()]);
    player.bind(`1 to ${TOOLS.length}`, TOOLS.join(", "), Object.fromEntries(choices));
    player.bind("Enter", "place one in the middle, or shoot", {
      enter: () => {
        if (tool() === "move" || !player.frame) return cue.shoot();
        const middle = [player.camera.width / 2, player.camera.height / 2];
        workspace.edit(this.#place(player.frame, middle)(middle).change);
      },
    });
  }

  /** @type {(frame: Frame, event: PointerEvent) => Drag} */
  #grab(frame, event) {
    const pixel = pixelOf(event);
    if (tool() !== "move") {
      const plan = this.#place(frame, pixel);
      return this.#drag(plan, () => this.#workspace.edit(plan(pixel).change));
    }
    const { tapped, dragged, plan, pulled, pushed } = this.#holdAt(frame, pixel);
    const tap = () => this.#inspector.choose(tapped);
    if (pulled) return this.#cue.pull(pulled.ball);
    if (pushed) {
      const drag = pushShape(this.#player, this.#workspace, pushed, frame, pixel);
      return { ...drag, end: (moved) => (moved ? drag.end?.(moved) : tap()) };
    }
    if (plan) return this.#drag(plan, tap, dragged);
    if (this.#cue.aims) return this.#cue.grab(pixel);
    return { ...panOrTurn(this.#player, event), end: (moved) => moved || tap() };
  }

  /** @type {(frame: Frame, pixel: number[]) => Hold} */
  #holdAt(frame, pixel) {
    const [player, chosenShape] = [this.#player, this.#inspector.shape];
    const under = this.#ballAt(pixel);
    /** @type {(sprite: Sprite) => Hold} */
    const arrowOf = (sprite) => ({
      tapped: under ?? sprite,
      dragged: sprite,
      plan: dragArrow(player, frame, sprite),
    });
    // In a game of pool the pointer aims, and takes only the cue ball in hand.
    const isGame = frame.stage.cloth && !input("#arrange").checked;
    const { flatPieces } = frame.stage;
    const piece = isGame && flatPieces && !under?.look.pocketed && this.#pieceNear(pixel);
    if (piece && noteOf(frame).rest) return { pulled: piece };
    const isGuarded = frame.stage.dimensions === 3 || frame.looks.length > CROWD;

    const shownHandles = chosenShape ? handlesOf(valuesOf(placed(chosenShape, frame)), player.camera) : [];
    const handle = (chosenShape && !isGame ? handlesOf(valuesOf(chosenShape), player.camera) : []).find(
      (_, k) => distance(pixel, player.camera.project(inSpace(shownHandles[k].point))) < REACH,
    );
    if (chosenShape && handle)
      return {
        tapped: under ?? chosenShape,
        dragged: chosenShape,
        plan: dragShape(player, frame, chosenShape, pixel, handle),
      };
    const ownArrow = this.#arrowAt(frame, pixel, (ball) => ball === player.chosen);
    if (ownArrow) return arrowOf(ownArrow);
    if (under) {
      const isInHand = flatPieces ? under.look.pocketed : under.ball === 0;
      const isFree = isGame ? isInHand : !isGuarded || under.ball === player.chosen;
      const plan = isFree ? moveBall(player, frame, under, pixel, this.#playback.scene?.bed) : undefined;
      return { tapped: under, dragged: under, plan };
    }
    const showsArrows = shown("arrows") && frame.looks.length <= CROWD;
    const arrow = showsArrows && this.#arrowAt(frame, pixel, (ball) => velocity(frame, ball).some(Boolean));
    if (arrow) return arrowOf(arrow);
    const shape = isGame ? undefined : this.#shapeAt(frame, pixel);
    if (!shape) return {};
    if (shape.table === "bond") return { tapped: shape };
    // In 3D a wall's pane covers much of the picture, so it must be chosen first.
    const canPush = frame.stage.dimensions === 2 || shape === chosenShape;
    if (canPush && isPushed(shape, frame)) return { tapped: shape, pushed: shape };
    const isFree = shape === chosenShape || !(isGuarded || shape.table === "box");
    return {
      tapped: shape,
      dragged: shape,
      plan: isFree ? dragShape(player, frame, shape, pixel) : undefined,
    };
  }

  /** @type {(frame: Frame, start: number[]) => Plan} */
  #place(frame, start) {
    if (tool() === "string") {
      const { camera } = this.#player;
      /** @type {(pixel: number[]) => import("ohajiki/tying.js").End} */
      const endAt = (pixel) => {
        const ball = this.#ballAt(pixel)?.ball;
        return { ball, point: ball === undefined ? pointAt(camera, frame, pixel) : position(frame, ball) };
      };
      return addString(camera, frame, endAt(start), endAt);
    }
    return tool() === "ball" ? addBall(this.#player, frame) : addShape(this.#player, frame, tool(), start);
  }

  /**
   * Holds the scene still while the pointer is down. A drag chooses what is `dragged`, and a click is a `tap`.
   * @type {(plan: Plan, tap: () => void, dragged?: Choice) => Drag}
   */
  #drag(plan, tap, dragged) {
    const player = this.#player;
    const wasPlaying = player.playing;
    /** @type {ReturnType<Plan> | undefined} */
    let planned;
    const cancel = () => {
      this.#sketch = undefined;
      player.playing = wasPlaying;
    };
    player.playing = false;
    return {
      move: (pixel) => {
        if (dragged && !planned) this.#inspector.choose(dragged);
        planned = plan(pixel);
        this.#sketch = planned.sketch;
      },
      end: () => {
        if (planned) this.#workspace.edit(planned.change);
        else tap();
        cancel();
      },
      cancel,
    };
  }

  /** @type {(pixel: number[]) => Sprite | undefined} */
  #ballAt(pixel) {
    const under = this.#player.sprites.filter(
      ({ x, y, radius }) => Math.hypot(x - pixel[0], y - pixel[1]) < Math.max(radius, MAGNET),
    );
    // A small ball is given some margin, but never at the cost of one that the pointer is really on.
    const on = under.filter(({ x, y, radius }) => Math.hypot(x - pixel[0], y - pixel[1]) < radius);
    // The cue ball can be taken from under others in a pocket.
    return under.find(({ ball, look }) => ball === 0 && look.pocketed) ?? on.at(-1) ?? under.at(-1);
  }

  /**
   * The piece in play whose edge is nearest, if that is within reach. Pieces are small beside a finger.
   * @type {(pixel: number[]) => Sprite | undefined}
   */
  #pieceNear(pixel) {
    /** @type {(sprite: Sprite) => number} */
    const gap = ({ x, y, radius }) => distance(pixel, [x, y]) - radius;
    const near = this.#player.sprites.filter((sprite) => !sprite.look.pocketed && gap(sprite) < EDGE);
    return near.sort((a, b) => gap(a) - gap(b))[0];
  }

  /** @type {(frame: Frame, pixel: number[]) => Shape | undefined} */
  #shapeAt(frame, pixel) {
    let [nearest, least] = [/** @type {Shape | undefined} */ (undefined), EDGE];
    for (const shape of this.#playback.scene?.shapes ?? []) {
      const gap = Math.min(
        gapTo(placed(shape, frame), pixel, this.#player.camera, frame.stage.view),
        gapToLines(this.#stringOf(frame, shape), pixel),
      );
      if (gap <= least) [nearest, least] = [shape, gap];
    }
    return nearest;
  }

  /**
   * The lines of a shape that is a string. Once a ball's removal has taken one away, the rest cannot be told apart.
   * @type {(frame: Frame, shape: Shape) => number[][][]}
   */
  #stringOf(frame, { table, number }) {
    if (table !== "bond") return [];
    const last = this.#playback.scene?.shapes.findLast((shape) => shape.table === table);
    const { strings } = frame.stage;
    return strings.length - 1 === last?.number ? linesOf(strings[number], frame, this.#player.camera) : [];
  }

  /**
   * The tip of a ball's arrow, or a place beside the ball if the tip would be in the way of dragging it.
   * @type {(frame: Frame, sprite: Sprite) => number[]}
   */
  #arrowHandle(frame, { ball, x, y, radius }) {
    const tip = this.#tip(frame, ball).slice(0, 2);
    return distance(tip, [x, y]) > 1.5 * REACH ? tip : [x + radius + 1.5 * REACH, y];
  }

  /** @type {(frame: Frame, ball: number) => number[]} */
  #tip(frame, ball) {
    return this.#player.camera.project(
      add(position(frame, ball), velocity(frame, ball), this.#player.arrowTime),
    );
  }

  /** @type {(frame: Frame, pixel: number[], isOffered: (ball: number) => boolean) => Sprite | undefined} */
  #arrowAt(frame, pixel, isOffered) {
    if (frame.stage.cloth) return undefined;
    return this.#player.sprites.find(
      (sprite) => isOffered(sprite.ball) && distance(this.#arrowHandle(frame, sprite), pixel) < REACH,
    );
  }

  /** @type {(context: CanvasRenderingContext2D, frame: Frame) => void} */
  #draw(context, frame) {
    const [player, { shape }] = [this.#player, this.#inspector];
    const ink = frame.stage.cloth ? "#ffffff" : player.ink(MARK);
    if (this.#sketch) {
      this.#sketch(context);
      stroke(context, ink, 2);
    } else if (shape) {
      const values = valuesOf(placed(shape, frame));
      sketchOf(values, player.camera)(context);
      for (const line of this.#stringOf(frame, shape)) trace(context, line);
      stroke(context, "#f59e0b", 3);
      for (const { point } of handlesOf(values, player.camera)) {
        const pixel = player.camera.project(inSpace(point));
        ring(context, pixel, 6);
        paint(context, "#f59e0b");
        ring(context, pixel, 6);
        stroke(context, ink, 1.5);
      }
    } else if (player.chosen !== undefined && !frame.stage.cloth) {
      const chosen = player.sprites.find(({ ball }) => ball === player.chosen);
      if (!chosen) return;
      traceArrow(context, [chosen.x, chosen.y], this.#tip(frame, chosen.ball));
      stroke(context, ink, 2);
      ring(context, this.#arrowHandle(frame, chosen), REACH - 2);
      stroke(context, ink, 1.25, [2, 3]);
    }
  }
}
