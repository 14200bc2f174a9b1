// A slider, with a field beside it for an exact value.

import { fill, make, onTyped } from "ohajiki/dom.js";
import { rounded } from "ohajiki/ticks.js";

/** @typedef {{min: number, max: number, step: number}} Range */

export class Slider {
  element = Object.assign(make("div", ""), { className: "slider" });
  #range = Object.assign(document.createElement("input"), { type: "range" });
  #field = Object.assign(document.createElement("input"), { type: "text" });

  /**
   * @param {string} name
   * @param {(value: number | string, gesture?: number) => void} set The values of one drag share a `gesture`.
   */
  constructor(name, set) {
    this.#range.ariaLabel = name;
    this.#field.ariaLabel = `${name}, as a number`;
    this.element.append(Object.assign(make("span", name), { title: name }), this.#range, this.#field);
    let gesture = 0;
    this.#range.addEventListener("input", () => {
      gesture ||= Math.random();
      fill(this.#field, this.#range.value);
      set(this.#range.valueAsNumber, gesture);
    });
    this.#range.addEventListener("change", () => (gesture = 0));
    onTyped(this.#field, (text) => text && set(text));
  }

  /** @type {(value: number, range: Range) => void} */
  show(value, range) {
    Object.assign(this.#range, range);
    if (Number.isFinite(value)) this.#range.valueAsNumber = value;
    fill(this.#field, Number.isFinite(value) ? rounded(value, 5) : "inf");
  }
}
