// Aiming and playing shots on cloth.

import { add } from "ohajiki/camera.js";
import { element, input, on, paint, ring, stroke, trace } from "ohajiki/dom.js";
import { pixelOf } from "ohajiki/gestures.js";
import { pathColor, position } from "ohajiki/packet.js";
import { shown } from "ohajiki/picture.js";
import { noteOf } from "ohajiki/protocol.js";
import { rounded } from "ohajiki/ticks.js";
import { tracePath } from "ohajiki/trails.js";

/**
 * @import { Drag } from "ohajiki/gestures.js"
 * @import { Frame } from "ohajiki/packet.js"
 * @import { Playback } from "ohajiki/playback.js"
 * @import { BallChange, Paths } from "ohajiki/protocol.js"
 * @import { Workspace } from "ohajiki/workspace.js"
 * @typedef {{speed: number, angle: number, top: number, side: number}} Shot
 */

/** Further than this from the centre, in radii, a real tip slips off. */
const MISCUE = 0.6;

/** The cue's parts from the tip: where each ends, in the ball's radii, and its colour. */
const STICK = /** @type {const} */ ([
  [0.3, "#4a78c2"],
  [1.1, "#f5f1e6"],
  [19, "#e0b97c"],
  [19.4, "#f5f1e6"],
  [30, "#3a2418"],
]);

/** @type {() => Shot} */
function shot() {
  const [speed, angle, top, side] = ["#power", "#angle", "#tip-top", "#tip-side"].map(
    (id) => input(id).valueAsNumber || 0,
  );
  const shrink = Math.min(1, MISCUE / Math.hypot(top, side));
  return { speed, angle, top: top * shrink, side: side * shrink };
}

/** @type {() => BallChange} */
const strike = () => ({ verb: "shoot", values: shot() });

export class Cue {
  /**
   * Where the balls would go.
   * @type {Paths | undefined}
   */
  paths;
  #player;
  #playback;
  #workspace;
  /** Whether a shot is on its way to the session. */
  #shooting = false;

  /**
   * @param {Playback} playback
   * @param {Workspace} workspace
   */
  constructor(playback, workspace) {
    const { player } = playback;
    this.#player = player;
    this.#playback = playback;
    this.#workspace = workspace;
    playback.frameListeners.push(() => {
      this.paths = undefined;
      this.predict();
    });
    on("#cue", "input", () => this.predict());
    on("#shoot", "click", () => this.shoot());
    on("#rack", "click", () => workspace.edit({ do: "rack" }));
    on("#canvas", "dblclick", () => input("[value=move]").checked && this.aims && this.shoot());
    // Elsewhere Enter reaches the player's own keys.
    element("#cue .fields").addEventListener("keydown", ({ key }) => key === "Enter" && this.shoot());
    for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
      element("#tip").addEventListener(type, (event) => event.buttons === 1 && this.#setTip(event));
    }
    /** @type {(id: string, step: number) => (event: KeyboardEvent) => void} */
    const nudge =
      (id, step) =>
      ({ shiftKey }) => {
        input(id).valueAsNumber = rounded((input(id).valueAsNumber || 0) + (shiftKey ? step / 10 : step), 8);
        this.predict();
      };
    player.bind("A D", "on cloth: aim; finely with Shift", {
      a: nudge("#angle", 0.5),
      d: nudge("#angle", -0.5),
    });
    player.bind("W X", "more and less power", { w: nudge("#power", 0.5), x: nudge("#power", -0.5) });
    player.bind("R", "rack up", { r: () => player.frame?.stage.cloth && element("#rack").click() });
    player.underlays.push((context, _, frame) => this.ready && this.#drawPaths(context, frame));
    player.overlays.push((context, _, frame) => this.ready && this.#drawStick(context, frame));
    player.panels.push((frame) => this.#update(frame));
  }

  /** Whether the balls have stopped, with the cue ball on the table. */
  get ready() {
    const { frame } = this.#player;
    return Boolean(
      frame?.stage.cloth && noteOf(frame).rest && frame.looks.length && !frame.looks[0].pocketed,
    );
  }

  /** Whether a press on the table aims. */
  get aims() {
    return this.ready && !input("#arrange").checked;
  }

  /** Asks for the paths, and for more of them until they are whole. */
  predict() {
    const isWanted = () => this.ready && shown("paths");
    if (!isWanted()) {
      this.paths = undefined;
      return;
    }
    this.#playback.ask({
      kind: "look",
      series: this,
      request: () => (isWanted() ? { do: "predict", shot: strike() } : undefined),
      done: ({ paths }) => {
        this.paths = isWanted() ? paths : undefined;
        if (paths && !paths.finished) this.predict();
      },
    });
  }

  shoot() {
    if (!this.ready || (this.#shooting && this.#playback.changing)) return;
    this.#shooting = true;
    /** @type {(made: boolean) => void} */
    const done = (made) => {
      this.#shooting = false;
      this.#player.playing = made;
    };
    this.#workspace.edit({ do: "ball", ...strike() }, { done });
  }

  /**
   * Aims at the pointer for as long as it is down.
   * @type {(pixel: number[]) => Drag}
   */
  grab(pixel) {
    /** @type {(pixel: number[]) => void} */
    const move = (pixel) => {
      const { frame, camera } = this.#player;
      if (!frame) return;
      const [x, y] = add(camera.pointAt(pixel), position(frame, 0), -1);
      input("#angle").value = ((Math.atan2(y, x) * 180) / Math.PI).toFixed(2);
      this.predict();
    };
    move(pixel);
    return { move };
  }

  /** @type {(event: PointerEvent) => void} */
  #setTip(event) {
    const [side, down] = pixelOf(event).map((at) => (2 * at) / element("#tip").clientWidth - 1);
    const steps = 20 * Math.min(1, MISCUE / Math.hypot(side, down));
    input("#tip-side").valueAsNumber = Math.round(side * steps) / 20;
    input("#tip-top").valueAsNumber = Math.round(-down * steps) / 20;
    this.predict();
    this.#player.redraw();
  }

  /** @type {(frame: Frame) => void} */
  #update(frame) {
    element("#cue").hidden = !frame.stage.cloth;
    if (!frame.stage.cloth) return;
    const { speed, top, side } = shot();
    Object.assign(element("#tip div").style, { left: `${50 + 50 * side}%`, top: `${50 - 50 * top}%` });
    element("#power-value").textContent = `${speed.toFixed(2)} m/s`;
    element("#shoot").toggleAttribute("disabled", !this.ready);
    const [cueBall, ...others] = frame.looks;
    const potted = others.filter((look) => look.pocketed);
    const numbers = potted
      .flatMap((look) => look.number ?? [])
      .sort((a, b) => a - b)
      .join(", ");
    const score = potted.length
      ? `Potted ${potted.length} of ${others.length}${numbers && `: ${numbers}`}. `
      : "";
    let advice = input("#arrange").checked ? "Drag any ball." : "Drag on the table to aim.";
    if (!noteOf(frame).rest) advice = "The next shot waits until the balls have stopped.";
    if (cueBall?.pocketed) advice = "Drag the cue ball out of the pocket.";
    if (potted.length && potted.length === others.length) advice = "The table is clear!";
    if (element("#score").textContent !== score + advice) element("#score").textContent = score + advice;
  }

  /** @type {(context: CanvasRenderingContext2D, frame: Frame) => void} */
  #drawPaths(context, frame) {
    const { camera } = this.#player;
    const { tracks = [], rest } = this.paths ?? {};
    for (const { ball, points, hit } of tracks.toReversed()) {
      const look = frame.looks[ball];
      if (!look) continue;
      tracePath(context, camera, frame.stage, points);
      stroke(context, pathColor(frame.stage, look, 0.85), 1.5);
      // A path that is not yet whole ends in no resting place.
      if (rest) ring(context, camera.project(points[points.length - 1]), look.radius * camera.scale);
      paint(context, pathColor(frame.stage, look, 0.4));
      if (ball === 0 && hit) ring(context, camera.project(hit), look.radius * camera.scale);
      stroke(context, "#ffffff", 1.25);
    }
  }

  /** @type {(context: CanvasRenderingContext2D, frame: Frame) => void} */
  #drawStick(context, frame) {
    const { camera } = this.#player;
    const { speed, angle, side } = shot();
    const radius = frame.looks[0].radius * camera.scale;
    const [x, y] = camera.project(position(frame, 0));
    context.save();
    context.transform(radius, 0, 0, radius, x, y);
    context.rotate(Math.PI - (angle * Math.PI) / 180);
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
}
