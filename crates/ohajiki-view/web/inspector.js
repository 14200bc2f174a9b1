// The chosen ball or shape, and its numbers.

import { element, fill, make, on, onTyped } from "ohajiki/dom.js";
import { motionFields, motionKeys, UNSET } from "ohajiki/fields.js";
import { position, turnOf, velocity } from "ohajiki/packet.js";
import { nounOf } from "ohajiki/shapes.js";
import { rounded } from "ohajiki/ticks.js";

/**
 * @import { Frame } from "ohajiki/packet.js"
 * @import { Playback } from "ohajiki/playback.js"
 * @import { Change, Shape, ShapeName, Values } from "ohajiki/protocol.js"
 * @import { Workspace } from "ohajiki/workspace.js"
 *
 * @typedef {{ball: number} | ShapeName} Choice
 * @typedef {Record<string, string[]>} Numbers For each key, its value or its components.
 */

const SHAPE_KEYS = /** @type {const} */ ([
  "from",
  "to",
  "center",
  "radius",
  "radii",
  "angle",
  "axis",
  "arc",
  "normal",
  "point",
  "offset",
  "min",
  "max",
  "anchor",
]);
/**
 * The keys that may be left empty, and what they then are.
 * @type {Record<string, string>}
 */
const OPTIONAL = {
  restitution: "the scene's",
  friction: "the scene's",
  length: "as at the start",
  name: "none",
  ...UNSET,
};
/**
 * What the parts of a key are called, if it is no vector.
 * @type {Record<string, string[]>}
 */
const PARTS = { arc: ["start", "end"], during: ["start", "end"], radii: ["first", "second"] };
/** The shapes that nothing bounces off. */
const UNSTRUCK = ["guide", "pocket", "sensor"];
/** Those that have nothing to count, and so no name. */
const NAMELESS = ["guide", "pocket", "bond"];

/** @type {(word: string) => string} */
const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** @type {(value: number | number[], digits: number) => string[]} */
const texts = (value, digits) => [value].flat().map((part) => String(rounded(part, digits)));

export class Inspector {
  /**
   * The chosen shape. The chosen ball is the player's.
   * @type {Shape | undefined}
   */
  shape;
  #playback;
  #workspace;
  /** What the fields were made for. */
  #layout = "";
  /** @type {HTMLInputElement[]} */
  #fields = [];

  /**
   * @param {Playback} playback
   * @param {Workspace} workspace
   */
  constructor(playback, workspace) {
    const { player } = playback;
    this.#playback = playback;
    this.#workspace = workspace;
    on("#chosen", "focusin", () => (player.playing = false));
    on("#remove", "click", () => this.#remove());
    player.bind("B K", "choose the next ball or shape; with Shift, the last", {
      b: ({ shiftKey }) =>
        this.choose({ ball: neighbour(player.chosen, player.frame?.looks.length, shiftKey) }),
      k: ({ shiftKey }) => {
        const shapes = playback.scene?.shapes ?? [];
        this.choose(shapes[neighbour(this.shape && shapes.indexOf(this.shape), shapes.length, shiftKey)]);
      },
    });
    player.bind("Delete", "remove what is chosen", {
      delete: () => this.#remove(),
      backspace: () => this.#remove(),
    });

    // Once balls or shapes have come or gone, a number may stand for another one.
    let [balls, shapes] = [0, 0];
    playback.sceneListeners.push((scene, fresh) => {
      if (fresh || scene.shapes.length !== shapes) this.choose(undefined);
      else if (this.shape) this.choose(this.shape);
      shapes = scene.shapes.length;
    });
    playback.frameListeners.push(({ looks }) => {
      if (looks.length !== balls) player.chosen = undefined;
      balls = looks.length;
    });
    player.panels.push((frame) => this.#update(frame));
  }

  /** @type {(choice: Choice | undefined) => void} */
  choose(choice) {
    const { player, scene } = this.#playback;
    const [ball, name] = choice && "ball" in choice ? [choice.ball] : [undefined, choice];
    player.chosen = player.frame?.looks[ball ?? -1] ? ball : undefined;
    this.shape =
      name && scene?.shapes.find(({ table, number }) => table === name.table && number === name.number);
    player.redraw();
  }

  #remove() {
    const [ball, shape] = [this.#playback.player.chosen, this.shape];
    this.choose(undefined);
    if (shape) this.#workspace.edit({ do: "remove-shape", table: shape.table, number: shape.number });
    else if (ball !== undefined) this.#workspace.edit({ do: "ball", verb: "remove", ball });
  }

  /** @type {(frame: Frame) => void} */
  #update(frame) {
    const [ball, shape] = [this.#playback.player.chosen, this.shape];
    const look = frame.looks[ball ?? -1];
    element("#chosen").hidden = !look && !shape;
    if (shape) {
      const { table, number } = shape;
      const values = table === "ellipse" ? { angle: 0, ...shape.values } : shape.values;
      /** @type {[string, string[]][]} */
      const numbers = SHAPE_KEYS.flatMap((key) =>
        values[key] === undefined ? [] : [[key, texts(values[key], 6)]],
      );
      if (!NAMELESS.includes(table)) numbers.unshift(["name", [values.name ?? ""]]);
      if (table === "bond") numbers.push(["length", [String(values.length ?? "")]]);
      if (!UNSTRUCK.includes(table)) numbers.push(["restitution", [String(values.restitution ?? "")]]);
      const { dimensions } = frame.stage;
      const friction = values.friction === null ? "inf" : String(values.friction ?? "");
      if (![...UNSTRUCK, "bond"].includes(table))
        numbers.push(["friction", [friction]], ...motionFields(values, dimensions));
      const name = capital(nounOf(shape));
      this.#show(name, `${table} ${number}`, Object.fromEntries(numbers), (values) => ({
        do: "set-shape",
        table,
        number,
        values: motionKeys(values, this.shape?.values ?? {}, dimensions),
      }));
    } else if (look && ball !== undefined) {
      const name = look.label ?? (look.number === undefined ? "" : `the ${look.number}`);
      const { spins, cloth, dimensions } = frame.stage;
      const numbers = {
        mass: look.mass === null ? ["inf"] : texts(look.mass, 9),
        radius: texts(look.radius, 9),
        position: texts(position(frame, ball).slice(0, dimensions), 5),
        velocity: texts(velocity(frame, ball).slice(0, dimensions), 5),
        // A disk spins only about z. On cloth the cue sets the spin.
        ...(spins && !cloth && { spin: texts(turnOf(frame, ball).spin.slice(dimensions === 2 ? 2 : 0), 5) }),
      };
      this.#show(`Ball ${ball}${name && `: ${name}`}`, `ball ${ball}`, numbers, (values) => ({
        do: "ball",
        verb: "set",
        ball,
        values,
      }));
    }
  }

  /**
   * Each ball or shape gets fields of its own, so that what is typed for one can never reach another.
   * @type {(title: string, owner: string, numbers: Numbers, change: (values: Values) => Change) => void}
   */
  #show(title, owner, numbers, change) {
    element("#chosen h2").textContent = title;
    const layout = JSON.stringify([
      owner,
      Object.entries(numbers).map(([key, parts]) => [key, parts.length]),
    ]);
    const isNew = layout !== this.#layout;
    if (isNew) {
      [this.#layout, this.#fields] = [layout, []];
      const rows = Object.entries(numbers).flatMap(([key, parts]) => this.#row(key, parts.length, change));
      element("#chosen .fields").replaceChildren(...rows);
    }
    if (!isNew && this.#playback.changing) return;
    for (const [k, text] of Object.values(numbers).flat().entries()) fill(this.#fields[k], text);
  }

  /**
   * A field sets only its own component, so the others keep every digit.
   * @type {(key: string, parts: number, change: (values: Values) => Change) => HTMLElement[]}
   */
  #row(key, parts, change) {
    const row = Object.assign(make("div", ""), { className: "row" });
    const name = key === "center" ? "Centre" : capital(key);
    const isOptional = Boolean(this.shape) && key in OPTIONAL;
    for (const [k, axis] of [..."xyz"].slice(0, parts).entries()) {
      const part = PARTS[key]?.[k] ?? axis;
      const field = Object.assign(document.createElement("input"), {
        type: "text",
        ariaLabel:
          parts > 1 ? `${name} ${part}` : ["restitution", "friction"].includes(key) ? `Its own ${key}` : name,
        placeholder: isOptional ? OPTIONAL[key] : "",
      });
      onTyped(field, (text) => {
        if (text || isOptional)
          this.#workspace.edit(change({ [parts > 1 ? `${key}.${axis}` : key]: text || null }));
      });
      row.append(field);
      this.#fields.push(field);
    }
    return [make("span", name), row];
  }
}

/**
 * The number after `present` among `count`, or the one before it. They go round.
 * @type {(present: number | undefined, count: number | undefined, backward: boolean) => number}
 */
const neighbour = (present, count = 1, backward = false) =>
  (backward ? (present ?? 0) + count - 1 : (present ?? -1) + 1) % count;
