// What a run gives back, as typed arrays.

import { ask } from "./calls.js";

/**
 * @import { Column } from "./calls.js"
 * @typedef {"ball" | "side" | "wall" | "pocket" | "bond" | "sensor" | "step"} Kind
 *
 * @typedef {object} Collision One collision. The fields are those of `Collisions`.
 * @property {number} time
 * @property {Kind} kind
 * @property {number} ball
 * @property {number} other
 * @property {number[]} point
 * @property {number} impulse
 * @property {number[][]} before
 * @property {number[][]} after
 *
 * @typedef {object} Trajectory Every ball at each of some times. Each array runs through times, balls and axes.
 * @property {Float64Array} times
 * @property {Float64Array} positions Wrapped into a periodic box.
 * @property {Float64Array} velocities
 * @property {Int32Array} images How many of the box's widths to add to a position, to unwrap it.
 * @property {Float64Array} spins About x, y and z. It is empty if nothing can spin.
 */

/** @type {Kind[]} */
const KINDS = ask("kinds").value;

/** @type {(text: string) => number} */
export const parse = (text) => Number(text.replace("inf", "Infinity"));

/**
 * A column's numbers, or in decimal arithmetic the nearest doubles.
 * @type {(column: Column) => Float64Array}
 */
export const numbers = (column) =>
  Array.isArray(column) ? Float64Array.from(column, parse) : new Float64Array(column.buffer);

/** @type {(column: Column) => Int32Array} */
export const integers = (column) => Int32Array.from(new BigInt64Array(numbers(column).buffer), Number);

/** @type {(columns: Record<string, Column>) => Trajectory} */
export const trajectoryOf = ({ times, positions, velocities, images, spins }) => ({
  times: numbers(times),
  positions: numbers(positions),
  velocities: numbers(velocities),
  images: integers(images),
  spins: numbers(spins),
});

/** Collisions in the order of time, as one array for each field. A loop over it gives each as an object. */
export class Collisions {
  #dimensions;

  /**
   * A simulation makes these.
   * @param {Record<string, Column>} columns
   * @param {number} dimensions
   */
  constructor(columns, dimensions) {
    this.#dimensions = dimensions;
    /** When it happened. */
    this.time = numbers(columns.time);
    /** What the ball met: a ball, a side of the box, a wall, a pocket, the end of a string, a sensor or a step. */
    this.kind = Array.from(integers(columns.kind), (kind) => KINDS[kind]);
    /** The ball's number; of two balls, the lower. */
    this.ball = integers(columns.ball);
    /** The number of what it met. Sides 0 and 1 are the lower and upper x, and so on. */
    this.other = integers(columns.other);
    /** The point of contact, as two or three numbers for each collision. */
    this.point = numbers(columns.point);
    /** The momentum that passed along the normal. */
    this.impulse = numbers(columns.impulse);
    /** The velocities of the ball and of the other just before, as four or six numbers for each collision. */
    this.before = numbers(columns.before);
    /** The same just after. */
    this.after = numbers(columns.after);
  }

  get length() {
    return this.time.length;
  }

  /** The balls that dropped, in the order in which they did. */
  get dropped() {
    return Array.from(this.ball).filter((_, k) => this.kind[k] === "pocket");
  }

  /**
   * Gives the numbers of the balls that this ball touched, in order.
   * @param {number} ball
   * @returns {number[]}
   */
  partners(ball) {
    return this.kind.flatMap((kind, k) => {
      const pair = [this.ball[k], this.other[k]];
      return kind === "ball" && pair.includes(ball) ? pair.filter((one) => one !== ball) : [];
    });
  }

  /**
   * Gives one collision. A negative index counts from the end.
   * @param {number} index
   * @returns {Collision | undefined}
   */
  at(index) {
    const k = index < 0 ? index + this.length : index;
    return k in this.kind ? this.#row(k) : undefined;
  }

  /** @returns {Generator<Collision>} */
  *[Symbol.iterator]() {
    for (let k = 0; k < this.length; k++) yield this.#row(k);
  }

  /** @type {(k: number) => Collision} */
  #row(k) {
    /** @type {(array: Float64Array, index: number) => number[]} */
    const vector = (array, index) => [
      ...array.subarray(index * this.#dimensions, (index + 1) * this.#dimensions),
    ];
    return {
      time: this.time[k],
      kind: this.kind[k],
      ball: this.ball[k],
      other: this.other[k],
      point: vector(this.point, k),
      impulse: this.impulse[k],
      before: [vector(this.before, 2 * k), vector(this.before, 2 * k + 1)],
      after: [vector(this.after, 2 * k), vector(this.after, 2 * k + 1)],
    };
  }
}
