// Aiming and playing shots on cloth, with a cue or by flicking a flat piece.

import { add } from "ohajiki/camera.js";
import { element, input, on, paint, ring, stroke } from "ohajiki/dom.js";
import { Spring } from "ohajiki/flick.js";
import { pixelOf } from "ohajiki/gestures.js";
import { pathColor, position } from "ohajiki/packet.js";
import { shown } from "ohajiki/picture.js";
import { noteOf } from "ohajiki/protocol.js";
import { describePotted } from "ohajiki/score.js";
import { drawStick } from "ohajiki/stick.js";
import { rounded } from "ohajiki/ticks.js";
import { tracePath } from "ohajiki/trails.js";

/**
 * @import { Drag } from "ohajiki/gestures.js"
 * @import { Frame } from "ohajiki/packet.js"
 * @import { Playback } from "ohajiki/playback.js"
 * @import { BallChange, Paths, Scene } from "ohajiki/protocol.js"
 * @import { Workspace } from "ohajiki/workspace.js"
 * @typedef {{speed: number, angle: number, top?: number, side: number, elevation?: number, squirt?: number}} Shot
 */

/** Further than this from the centre, in radii, a real tip slips off. */
const MISCUE = 0.6;
const STEEPEST = 89;

/** The field for each key of a shot. */
const FIELDS = {
  speed: "#power",
  angle: "#angle",
  top: "#tip-top",
  side: "#tip-side",
  elevation: "#elevation",
  squirt: "#squirt",
};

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
   * What flicks the pieces, if they are flat.
   * @type {Spring | undefined}
   */
  #spring;
  /** The flat piece that was last taken hold of. */
  #piece = 0;

  /**
   * @param {Playback} playback
   * @param {Workspace} workspace
   */
  constructor(playback, workspace) {
    const { player } = playback;
    this.#player = player;
    this.#playback = playback;
    this.#workspace = workspace;
    /** @type {{scene: Scene, fresh: boolean} | undefined} */
    let news;
    playback.sceneListeners.push((scene, fresh) => {
      news = { scene, fresh: fresh || Boolean(news?.fresh) };
    });
    playback.frameListeners.push((frame) => {
      if (news) this.#adopt(frame, news.scene, news.fresh);
      news = undefined;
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
    /** @type {(sign: number) => (event: KeyboardEvent) => void} */
    const power = (sign) => (event) => nudge("#power", (sign * Number(input("#power").max)) / 20)(event);
    player.bind("W X", "more and less power", { w: power(1), x: power(-1) });
    player.bind("R", "rack up", { r: () => player.frame?.stage.cloth && element("#rack").click() });
    player.underlays.push((context, _, frame) => this.ready && this.#drawPaths(context, frame));
    player.overlays.push((context, _, frame) => {
      if (!this.ready) return;
      if (this.#spring) this.#spring.draw(context, player.camera, frame, this.#ball, this.#shot);
      else drawStick(context, player.camera, frame, this.#shot);
    });
    player.panels.push((frame) => this.#update(frame));
  }

  /** The ball that a shot is for. */
  get #ball() {
    const piece = this.#player.frame?.looks[this.#piece];
    return this.#spring && piece && !piece.pocketed ? this.#piece : 0;
  }

  /** @returns {Shot} */
  get #shot() {
    const [speed, angle, top, side, elevation, squirt] = Object.values(FIELDS).map(
      (id) => input(id).valueAsNumber || 0,
    );
    const shrink = Math.min(1, MISCUE / Math.hypot(this.#spring ? 0 : top, side));
    if (this.#spring) return { speed, angle, side: side * shrink };
    return {
      speed,
      angle,
      top: top * shrink,
      side: side * shrink,
      ...(elevation > 0 && { elevation: Math.min(elevation, STEEPEST) }),
      ...(squirt > 0 && { squirt }),
    };
  }

  /** @returns {BallChange} */
  get #strike() {
    return { verb: "shoot", ball: this.#ball, values: this.#shot };
  }

  /**
   * Fits the controls to a scene. A `fresh` one's first shot is taken over, to be played again after Rack up.
   * @type {(frame: Frame, scene: Scene, fresh: boolean) => void}
   */
  #adopt(frame, scene, fresh) {
    this.#spring = frame.stage.flatPieces ? new Spring(frame, scene) : undefined;
    const range = this.#spring
      ? { min: 0, max: this.#spring.topSpeed, step: "any" }
      : { min: 0.1, max: 10, step: 0.05 };
    Object.assign(input("#power"), range);
    for (const part of document.querySelectorAll(".cue-only"))
      part.toggleAttribute("hidden", Boolean(this.#spring));
    if (!fresh) return;
    /** @type {Record<string, number | string>} */
    const shot = { speed: range.max / 5, squirt: "", ...scene.shot };
    for (const [key, id] of Object.entries(FIELDS)) input(id).value = String(shot[key] ?? 0);
    this.#piece = scene.shot?.ball ?? 0;
  }

  /** Whether the balls have stopped, with the one to be struck on the table. */
  get ready() {
    const { frame } = this.#player;
    return Boolean(
      frame?.stage.cloth && noteOf(frame).rest && frame.looks.length && !frame.looks[this.#ball].pocketed,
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
      request: () => (isWanted() ? { do: "predict", shot: this.#strike } : undefined),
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
    this.#workspace.edit({ do: "ball", ...this.#strike }, { done });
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
      const [x, y] = add(camera.pointAt(pixel), position(frame, this.#ball), -1);
      input("#angle").value = ((Math.atan2(y, x) * 180) / Math.PI).toFixed(2);
      this.predict();
    };
    move(pixel);
    return { move };
  }

  /**
   * Pulls a flat piece back for as long as the pointer is down, and flicks it when that is let go.
   * @type {(piece: number) => Drag}
   */
  pull(piece) {
    const before = input("#power").value;
    const cancel = () => {
      input("#power").value = before;
      this.predict();
    };
    this.#piece = piece;
    this.predict();
    return {
      move: (pixel) => {
        const { frame, camera } = this.#player;
        if (!frame || !this.#spring) return;
        const { speed, angle } = this.#spring.pulled(camera, frame, this.#ball, pixel);
        input("#power").valueAsNumber = speed;
        input("#angle").value = angle.toFixed(2);
        this.predict();
      },
      end: (moved) => (moved && this.#shot.speed > 0 ? this.shoot() : cancel()),
      cancel,
    };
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
    const { speed, top = 0, side } = this.#shot;
    Object.assign(element("#tip div").style, { left: `${50 + 50 * side}%`, top: `${50 - 50 * top}%` });
    element("#power-value").textContent = `${speed.toFixed(2)} m/s`;
    element("#shoot").toggleAttribute("disabled", !this.ready);
    const [cueBall, ...others] = frame.looks;
    const score = describePotted(frame.looks);
    let advice = this.#spring ? "Pull any piece back, and let go." : "Drag on the table to aim.";
    if (input("#arrange").checked) advice = "Drag any ball.";
    if (!noteOf(frame).rest)
      advice = `The next shot waits until the balls ${frame.stage.moves ? "and the shapes " : ""}have stopped.`;
    if (cueBall?.pocketed) advice = `Drag the ${this.#spring ? "striker" : "cue ball"} out of the pocket.`;
    if (score && others.every((look) => look.pocketed)) advice = "The table is clear!";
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
      if (ball === this.#ball && hit) ring(context, camera.project(hit), look.radius * camera.scale);
      stroke(context, "#ffffff", 1.25);
    }
  }
}
