// Moving, flicking and placing things with the mouse.

import { add, distance } from "ohajiki/camera.js";
import { element, input, on, paint, ring, stroke, trace } from "ohajiki/dom.js";
import { look, pixelOf } from "ohajiki/gestures.js";
import { colorOf, position, sizeOf, velocity } from "ohajiki/packet.js";
import { gridStep, shown, traceArrow } from "ohajiki/picture.js";
import { rounded } from "ohajiki/ticks.js";

/**
 * @import { Sprite } from "ohajiki/balls.js"
 * @import { Change, Connection } from "ohajiki/connection.js"
 * @import { Cue } from "ohajiki/cue.js"
 * @import { Drag } from "ohajiki/gestures.js"
 * @import { Inspector } from "ohajiki/inspector.js"
 * @import { Frame, Ink } from "ohajiki/packet.js"
 * @import { Player } from "ohajiki/player.js"
 *
 * @typedef {(pixel: number[]) => {change: Change, draw: (context: CanvasRenderingContext2D) => void}} Plan
 * What would happen if the pointer were let go at a pixel, and a sketch of it.
 */

const TOOLS = ["move", "ball", "segment", "peg", "container", "arc"];
/** How near a press must be to a handle, and a point to a line of the grid, in pixels. */
const [REACH, MAGNET] = [10, 4];
/** @type {Ink} */
const MARK = ["#111827", "#ffffff"];

const tool = () => input("[name=tool]:checked").value;

/**
 * `value` on a multiple of `step` if it is near one, and otherwise with no more digits than a `pixel` is worth.
 * @type {(value: number, pixel: number, step: number) => number}
 */
function snap(value, pixel, step) {
  const near = Math.abs(value - step * Math.round(value / step)) < MAGNET * pixel;
  const unit = near ? step : 10 ** Math.floor(Math.log10(pixel));
  return rounded(unit * Math.round(value / unit), 14);
}

export class Tools {
  #player;
  #connection;
  #inspector;
  #cue;
  /** @type {((context: CanvasRenderingContext2D) => void) | undefined} */
  #sketch;

  /**
   * @param {Player} player
   * @param {Connection} connection
   * @param {Inspector} inspector
   * @param {Cue} cue
   */
  constructor(player, connection, inspector, cue) {
    this.#player = player;
    this.#connection = connection;
    this.#inspector = inspector;
    this.#cue = cue;
    player.grab = (event) => player.frame && this.#grab(player.frame, event);
    player.overlays.push((context, _, frame) => this.#draw(context, frame));
    player.panels.push(({ stage }) => {
      for (const label of document.querySelectorAll("#tools .flat"))
        label.toggleAttribute("hidden", stage.dimensions === 3);
      element("#sweep").hidden = tool() !== "arc";
    });
    player.canvas.addEventListener("pointermove", (event) => {
      if (event.buttons || !player.frame) return;
      const over = this.#handleAt(player.frame, pixelOf(event)) ?? this.#ballAt(pixelOf(event));
      player.canvas.style.cursor = tool() !== "move" ? "crosshair" : over ? "grab" : "";
    });
    on("#examples", "change", () => input("[value=move]").click());
    const choices = TOOLS.map((name, k) => [k + 1, () => input(`[value=${name}]`).click()]);
    player.bind("1 to 6", TOOLS.join(", "), Object.fromEntries(choices));
    player.bind("Enter", "place one in the middle, or shoot", {
      enter: () => {
        if (tool() === "move" || !player.frame) return cue.shoot();
        const middle = [player.camera.width / 2, player.camera.height / 2];
        connection.send({ do: "edit", change: this.#place(player.frame, middle)(middle).change });
      },
    });
  }

  /** @type {(frame: Frame, event: PointerEvent) => Drag} */
  #grab(frame, event) {
    const pixel = pixelOf(event);
    if (tool() !== "move") return this.#drag(this.#place(frame, pixel), pixel);
    const [handle, under] = [this.#handleAt(frame, pixel), this.#ballAt(pixel)];
    const choose = () => (this.#inspector.ball = (handle ?? under)?.ball);
    if (handle) {
      choose();
      return this.#drag(this.#flick(frame, handle));
    }
    // Where balls fill the picture, or are there to be aimed at, only the chosen one can be dragged.
    const aims = this.#cue.ready && under?.ball !== 0;
    const guarded = frame.stage.dimensions === 3 || aims;
    if (under && (!guarded || under.ball === this.#inspector.ball)) {
      choose();
      return this.#drag(this.#move(frame, under, pixel));
    }
    const drag = aims ? this.#cue.grab(pixel) : look(this.#player, event);
    return { ...drag, end: (moved) => moved || choose() };
  }

  /**
   * Holds the scene still while the pointer is down. A click does nothing, unless it is given a pixel to act on.
   * @type {(plan: Plan, click?: number[]) => Drag}
   */
  #drag(plan, click) {
    const player = this.#player;
    const wasPlaying = player.playing;
    let change = click && plan(click).change;
    const cancel = () => {
      this.#sketch = undefined;
      player.playing = wasPlaying;
    };
    player.playing = false;
    return {
      move: (pixel) => ({ change, draw: this.#sketch } = plan(pixel)),
      end: () => {
        if (change) this.#connection.send({ do: "edit", change });
        cancel();
      },
      cancel,
    };
  }

  /**
   * The tidy point at a pixel, with as many components as the scene has.
   * @type {(frame: Frame, pixel: number[]) => number[]}
   */
  #pointAt({ stage }, pixel) {
    const { camera } = this.#player;
    const step = stage.inks.grid && shown("grid") ? gridStep(camera) / 2 : Infinity;
    return camera
      .pointAt(pixel)
      .slice(0, stage.dimensions)
      .map((x) => snap(x, 1 / camera.scale, step));
  }

  /** @type {(point: number[]) => number[]} */
  #project([x, y, z = 0]) {
    return this.#player.camera.project([x, y, z]);
  }

  /** @type {(frame: Frame, sprite: Sprite, start: number[]) => Plan} */
  #move(frame, { ball, look, x, y, depth, radius }, start) {
    return (pixel) => {
      const point = this.#pointAt(frame, [x + pixel[0] - start[0], y + pixel[1] - start[1], depth]);
      return {
        change: { do: "set", ball, values: { position: point, ...(look.pocketed && { pocketed: false }) } },
        draw: (context) => {
          ring(context, this.#project(point), radius);
          paint(context, colorOf(look, 0.7));
          ring(context, this.#project(point), radius);
        },
      };
    };
  }

  /** @type {(frame: Frame, sprite: Sprite) => Plan} */
  #flick(frame, { ball, x, y, depth }) {
    const { camera, arrowTime } = this.#player;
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
        change: { do: "set", ball, values: { velocity: parts.slice(0, frame.stage.dimensions) } },
        draw: (context) => traceArrow(context, [x, y], camera.project(add(center, parts, arrowTime))),
      };
    };
  }

  /** @type {(frame: Frame, start: number[]) => Plan} */
  #place(frame, start) {
    const { scale } = this.#player.camera;
    const kind = tool();
    const from = this.#pointAt(frame, start);
    const like = frame.looks[this.#inspector.ball ?? -1] ?? frame.looks.at(-1);
    const usual = rounded(
      sizeOf(frame.stage.view) * (kind === "peg" ? 0.02 : kind === "container" ? 0.75 : 0.15),
      1,
    );
    return (pixel) => {
      // A click makes one of a usual size: a level segment, or an arc like a bowl.
      const way = kind === "arc" ? [0, -usual, 0] : [usual, 0, 0];
      const to =
        distance(pixel, start) < MAGNET && kind !== "ball" ? add(from, way) : this.#pointAt(frame, pixel);
      const radius = kind === "ball" ? (like?.radius ?? 0.5) : rounded(distance(from, to), 4);
      const [a, b] = [this.#project(from), this.#project(to)];
      /** @type {(table: string, values: import("ohajiki/connection.js").Values, draw: (context: CanvasRenderingContext2D) => void) => ReturnType<Plan>} */
      const adding = (table, values, draw) => ({ change: { do: "add", table, values }, draw });
      if (kind === "segment") return adding("segment", { from, to }, (context) => trace(context, [a, b]));
      if (kind === "ball")
        return adding("ball", { position: to, radius, mass: like?.mass ?? 1 }, (context) =>
          ring(context, b, radius * scale),
        );
      if (kind !== "arc")
        return adding("circle", { center: from, radius, inside: kind === "container" }, (context) =>
          ring(context, a, radius * scale),
        );
      const middle = Math.round((Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI);
      const sweep = Math.max(1, Math.min(359, input("#sweep").valueAsNumber || 180));
      const arc = [middle - sweep / 2, middle + sweep / 2];
      const [first, last] = arc.map((degrees) => (-degrees * Math.PI) / 180);
      return adding("circle", { center: from, radius, arc }, (context) =>
        context.arc(a[0], a[1], radius * scale, first, last, true),
      );
    };
  }

  /** @type {(pixel: number[]) => Sprite | undefined} */
  #ballAt(pixel) {
    const under = this.#player.sprites.filter(
      ({ x, y, radius }) => Math.hypot(x - pixel[0], y - pixel[1]) < Math.max(radius, MAGNET),
    );
    // The cue ball can be taken from under others in a pocket.
    return under.find(({ ball, look }) => ball === 0 && look.pocketed) ?? under.at(-1);
  }

  /**
   * The tip of a ball's arrow, or a place beside the ball if the tip would be in the way of dragging it.
   * @type {(frame: Frame, sprite: Sprite) => number[]}
   */
  #handle(frame, { ball, x, y, radius }) {
    const tip = this.#project(
      add(position(frame, ball), velocity(frame, ball), this.#player.arrowTime),
    ).slice(0, 2);
    return distance(tip, [x, y]) > 1.5 * REACH ? tip : [x + radius + 1.5 * REACH, y];
  }

  /** @type {(frame: Frame, pixel: number[]) => Sprite | undefined} */
  #handleAt(frame, pixel) {
    if (frame.stage.cloth) return undefined;
    const { sprites } = this.#player;
    const tipped = shown("arrows") && frame.looks.length <= 50;
    return sprites.find((sprite) => {
      const offered =
        sprite.ball === this.#inspector.ball || (tipped && velocity(frame, sprite.ball).some(Boolean));
      return offered && distance(this.#handle(frame, sprite), pixel) < REACH;
    });
  }

  /** @type {(context: CanvasRenderingContext2D, frame: Frame) => void} */
  #draw(context, frame) {
    const ink = frame.stage.cloth ? "#ffffff" : this.#player.ink(MARK);
    const chosen = this.#player.sprites.find(({ ball }) => ball === this.#inspector.ball);
    if (this.#sketch) {
      this.#sketch(context);
      stroke(context, ink, 2);
    } else if (chosen) {
      const { ball, x, y } = chosen;
      if (frame.stage.cloth) return;
      traceArrow(
        context,
        [x, y],
        this.#project(add(position(frame, ball), velocity(frame, ball), this.#player.arrowTime)),
      );
      stroke(context, ink, 2);
      ring(context, this.#handle(frame, chosen), REACH - 2);
      stroke(context, ink, 1.25, [2, 3]);
    }
  }
}
