// From space to the canvas and back.

import { position, sizeOf } from "ohajiki/packet.js";

/** @import { Frame, View } from "ohajiki/packet.js" */

/** @type {(a: number[], b: number[]) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/**
 * a + factor × b.
 * @type {(a: number[], b: number[], factor?: number) => number[]}
 */
export const add = (a, b, factor = 1) => a.map((value, k) => value + factor * b[k]);

/** @type {(a: number[], b: number[]) => number} */
export const distance = (a, b) => Math.hypot(...add(a, b, -1));

/** The room for buttons at the top, and for the grid's numbers at the other sides, in pixels. */
const [TOP, MARGIN] = [54, 26];

/** So few balls are followed however far they fly. More would let one stray ball shrink the scene. */
const FEW = 8;

/** A parallel projection, so that equal balls look equal. */
export class Camera {
  width = 1;
  height = 1;
  /** Pixels per unit of length. */
  scale = 1;
  center = [0, 0, 0];
  /**
   * The directions to the right, upward, and toward the viewer.
   * @type {number[][]}
   */
  axes = [];
  /** The depths of the back and the front of what is in sight, in pixels. */
  depths = [0, 0];
  /** Whether the user has zoomed or panned. Until then, the scene is kept in sight. */
  moved = false;
  #yaw = 0.5;
  #pitch = 0.35;
  #fitted = 1;
  /** @type {View | undefined} */
  #sight;

  /** Goes back to the scene's own view. */
  fit() {
    this.moved = false;
    this.#sight = undefined;
  }

  /**
   * Widens what is in sight as balls leave it: as far as the box, or in open space by the scene's size,
   * and for a few balls without limit.
   * @type {(frame: Frame) => View}
   */
  #follow(frame) {
    const { view, bounds, dimensions } = frame.stage;
    const far = Array(3).fill(frame.looks.length <= FEW ? Infinity : sizeOf(view));
    const limit = bounds?.[0] ?? { min: add(view.min, far, -1), max: add(view.max, far) };
    const { min, max } = this.#sight ?? structuredClone(view);
    const isWidest = min.every((low, k) => low <= limit.min[k] && max[k] >= limit.max[k]);
    (isWidest ? [] : frame.looks).forEach(({ radius }, ball) => {
      const point = position(frame, ball);
      for (let k = 0; k < dimensions; k++) {
        min[k] = Math.min(min[k], Math.max(limit.min[k], point[k] - radius));
        max[k] = Math.max(max[k], Math.min(limit.max[k], point[k] + radius));
      }
    });
    this.#sight = { min, max };
    return this.#sight;
  }

  /**
   * Gets ready to draw `frame` on a canvas of this size.
   * @type {(frame: Frame, width: number, height: number) => void}
   */
  aim(frame, width, height) {
    const [{ stage }, sight] = [frame, this.#follow(frame)];
    Object.assign(this, { width, height });
    /** @type {(yaw: number, pitch: number) => number[][]} */
    const axes = (yaw, pitch) => {
      const [sy, cy, sp, cp] =
        stage.dimensions === 2
          ? [0, 1, 0, 1]
          : [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
      const upright = [
        [cy, 0, -sy],
        [-sp * sy, cp, -sp * cy],
        [cp * sy, sp, cp * cy],
      ];
      return upright.map(([x, y, z]) => (stage.up === 1 ? [x, y, z] : [x, -z, y]));
    };
    this.axes = axes(this.#yaw, this.#pitch);
    // The fit is for one fixed angle, or the scene would swell and shrink as it is turned.
    const widths = add(sight.max, sight.min, -1);
    const [wide, high] = axes(0.7, 0.5).map((axis) => dot(axis.map(Math.abs), widths));
    this.#fitted = Math.min(
      Math.max(width - 2 * MARGIN, 1) / wide,
      Math.max(height - TOP - MARGIN, 1) / high,
    );
    const middle = add(sight.min, widths, 0.5);
    if (!this.moved) {
      this.scale = this.#fitted;
      this.center = add(middle, this.axes[1], (TOP - MARGIN) / 2 / this.scale);
    }
    const deep = this.scale * dot(this.axes[2].map(Math.abs), widths);
    this.depths = [-0.5, 0.5].map((side) => this.project(middle)[2] + side * deep);
  }

  /**
   * The pixel that `point` is at, and how many pixels it lies in front of the centre.
   * The answer is written into `pixel`, if that is given.
   * @type {(point: number[], pixel?: number[]) => number[]}
   */
  project(point, pixel = [0, 0, 0]) {
    const { axes, center, scale } = this;
    const x = scale * (point[0] - center[0]);
    const y = scale * (point[1] - center[1]);
    const z = scale * (point[2] - center[2]);
    for (let k = 0; k < 3; k++) pixel[k] = axes[k][0] * x + axes[k][1] * y + axes[k][2] * z;
    pixel[0] = this.width / 2 + pixel[0];
    pixel[1] = this.height / 2 - pixel[1];
    return pixel;
  }

  /**
   * The inverse of `project`.
   * @type {(pixel: number[]) => number[]}
   */
  pointAt([x, y, depth = 0]) {
    const pixels = [x - this.width / 2, this.height / 2 - y, depth];
    return this.axes.reduce((point, axis, k) => add(point, axis, pixels[k] / this.scale), this.center);
  }

  /**
   * Moves the picture by so many pixels.
   * @type {(step: number[]) => void}
   */
  pan([x, y]) {
    this.center = this.pointAt([this.width / 2 - x, this.height / 2 - y]);
    this.moved = true;
  }

  /**
   * Turns a scene in three dimensions, as a drag of so many pixels does.
   * @type {(step: number[]) => void}
   */
  turn([x, y]) {
    this.#yaw -= x / 150;
    this.#pitch = Math.max(-Math.PI / 2, Math.min(Math.PI / 2, this.#pitch + y / 150));
  }

  /**
   * Zooms, keeping what is at `pixel` in its place.
   * @type {(factor: number, pixel?: number[]) => void}
   */
  zoom(factor, pixel = [this.width / 2, this.height / 2]) {
    const fixed = this.pointAt(pixel);
    this.scale = Math.max(this.#fitted / 25, Math.min(this.#fitted * 300, this.scale * factor));
    this.pan(add(pixel, this.project(fixed), -1));
  }
}
