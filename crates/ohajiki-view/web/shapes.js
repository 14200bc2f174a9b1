// The shapes as the mouse meets them: their outlines, their handles, and what dragging makes of them.

import { add, distance, dot } from "ohajiki/camera.js";
import { sizeOf } from "ohajiki/packet.js";
import { rounded } from "ohajiki/ticks.js";

/**
 * @import { Camera } from "ohajiki/camera.js"
 * @import { View } from "ohajiki/packet.js"
 * @import { Shape, ShapeValues, Values } from "ohajiki/protocol.js"
 * @typedef {{point: number[], drag: (point: number[]) => ShapeValues}} Handle `drag` gives the keys that change.
 */

/** The keys that say where a shape is. */
const PLACES = /** @type {const} */ (["from", "to", "center", "point", "min", "max", "anchor"]);
/** How far from its point a wall's normal reaches, in pixels. */
const NORMAL = 45;
/** How far from its point an endless shape is marked in 3D, in pixels. */
const PANE = 200;
/** The gap to a pane, in pixels: any other shape that is under the pointer comes first. */
const BEHIND = 5;

/** @type {(point: number[]) => number[]} */
export const inSpace = ([x, y, z = 0]) => [x, y, z];

/** @type {(vector: number[]) => number[]} */
const unit = (vector) => vector.map((part) => part / Math.hypot(...vector));

/** @type {(center: number[], radius: number, degrees: number) => number[]} */
const around = ([x, y], radius, degrees) => [
  x + radius * Math.cos((degrees * Math.PI) / 180),
  y + radius * Math.sin((degrees * Math.PI) / 180),
];

/** @type {(from: number[], to: number[]) => number} */
export const bearing = (from, to) =>
  Math.round((Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI);

/** @type {(arc: number[]) => number} */
const sweepOf = ([from, to]) => (((to - from) % 360) + 360) % 360 || 360;

/**
 * Two directions of length 1 that are square to `way` and to each other. In 2D the first is in the plane.
 * @type {(way: number[]) => number[][]}
 */
function across(way) {
  const [x, y, z] = unit(inSpace(way));
  const [u, v, w] = Math.abs(z) < 0.9 ? unit([-y, x, 0]) : unit([0, -z, y]);
  return [
    [u, v, w],
    [y * w - z * v, z * u - x * w, x * v - y * u],
  ];
}

/**
 * The closed line round `center` that has these two half-axes.
 * @type {(center: number[], first: number[], second: number[]) => number[][]}
 */
const oval = (center, first, second) =>
  Array.from({ length: 91 }, (_, k) => around([0, 0], 1, 4 * k)).map(([x, y]) =>
    add(add(center, first, x), second, y),
  );

/** @type {(radii: number[], angle?: number) => number[][]} */
const halfAxes = (radii, angle = 0) => radii.map((radius, k) => around([0, 0], radius, angle + 90 * k));

/**
 * How far `to` is from a cylinder's axis.
 * @type {(point: number[], axis: number[], to: number[]) => number}
 */
export const fromAxis = (point, axis, to) =>
  Math.hypot(...across(axis).map((way) => dot(way, add(to, point, -1))));

/**
 * How far `point` is from an ellipse's centre, as a part of the way to its rim.
 * @type {(center: number[], radii: number[], angle: number | undefined, point: number[]) => number}
 */
export function towardRim(center, radii, angle, [x, y]) {
  const offset = [x - center[0], y - center[1], 0];
  return Math.hypot(...halfAxes(radii, angle).map((half, k) => dot(inSpace(half), offset) / radii[k] ** 2));
}

/**
 * The direction from one point to another, to two decimals.
 * @type {(from: number[], to: number[]) => number[]}
 */
export const direction = (from, to) =>
  unit(add(to, from, -1)).map((part) => Math.round(100 * part) / 100 || 0);

/** @type {(shape: Shape) => string} */
export function nounOf({ table, values: { arc, inside } }) {
  if (table === "bond") return "string";
  if (table === "cylinder") return inside ? "tube" : "rod";
  if (table !== "circle") return table;
  return arc ? "arc" : inside ? "container" : "peg";
}

/**
 * A shape's keys, with a wall's `point` where it gives only an `offset`.
 * @type {(shape: Shape) => ShapeValues}
 */
export function valuesOf({ values }) {
  const { normal, offset, ...others } = values;
  if (!normal || offset === undefined) return values;
  return { ...others, normal, point: normal.map((part) => 0 - (offset * part) / Math.hypot(...normal) ** 2) };
}

/**
 * The edit that gives a shape these keys. It names only the components that differ, so the others keep their
 * expressions and their digits.
 * @type {(shape: Shape, next: ShapeValues) => Values}
 */
export function changesTo(shape, next) {
  const old = /** @type {Values} */ (shape.values);
  const changes = Object.entries(next).flatMap(([key, value]) => {
    const before = old[key];
    if (!Array.isArray(value) || !Array.isArray(before)) return value === before ? [] : [[key, value]];
    return value.flatMap((part, k) =>
      rounded(part, 12) === rounded(Number(before[k]), 12) ? [] : [[`${key}.${"xyz"[k]}`, part]],
    );
  });
  const isReplaced = "offset" in old && changes.length;
  return {
    ...(isReplaced && { offset: null, point: valuesOf(shape).point }),
    ...Object.fromEntries(changes),
  };
}

/**
 * The point of a shape that snaps to the grid as it is moved.
 * @type {(values: ShapeValues) => number[]}
 */
export const anchorOf = (values) => PLACES.map((key) => values[key]).find(Boolean) ?? [];

/**
 * The keys that put a shape's anchor at `point`.
 * @type {(values: ShapeValues, point: number[]) => ShapeValues}
 */
export function movedTo(values, point) {
  const shift = add(point, anchorOf(values), -1);
  /** @type {(part: number, k: number) => number} */
  const shifted = (part, k) => {
    // Rounding would leave some noise where the two cancel.
    const sum = Math.abs(part + shift[k]) < 1e-12 * Math.abs(part) ? 0 : part + shift[k];
    return shift[k] ? rounded(sum, 10) : part;
  };
  return Object.fromEntries(PLACES.flatMap((key) => (values[key] ? [[key, values[key].map(shifted)]] : [])));
}

/** @type {(values: ShapeValues, camera: Camera) => Handle[]} */
export function handlesOf(values, camera) {
  const { center, radius, radii, angle, axis, arc, normal, point } = values;
  if (center && radii) {
    return halfAxes(radii, angle).map((half, k) => ({
      point: add(center, half),
      drag: (to) => ({
        radii: radii.with(k, rounded(distance(center, to), 4)),
        ...(k === 0 && { angle: bearing(center, to) }),
      }),
    }));
  }
  if (point && axis && radius !== undefined) {
    const [side] = across(axis).sort(
      (a, b) => Math.abs(dot(a, camera.axes[2])) - Math.abs(dot(b, camera.axes[2])),
    );
    return [
      { point: add(point, side, radius), drag: (to) => ({ radius: rounded(fromAxis(point, axis, to), 4) }) },
      {
        point: add(point, unit(axis), (2 * NORMAL) / camera.scale),
        drag: (to) => ({ axis: direction(point, to) }),
      },
    ];
  }
  if (center && radius !== undefined) {
    const rim = arc ? around(center, radius, arc[0] + sweepOf(arc) / 2) : add(center, camera.axes[0], radius);
    /** @type {Handle[]} */
    const ends = (arc ?? []).map((degrees, k, both) => ({
      point: around(center, radius, degrees),
      drag: (to) => ({ arc: both.with(k, bearing(center, to)) }),
    }));
    return [...ends, { point: rim, drag: (to) => ({ radius: rounded(distance(center, to), 4) }) }];
  }
  if (normal && point) {
    /** @type {Handle["drag"]} */
    const drag = (to) => ({ normal: direction(point, to) });
    return [{ point: add(point, unit(normal), NORMAL / camera.scale), drag }];
  }
  return PLACES.flatMap((key) =>
    values[key] ? [{ point: values[key], drag: (to) => ({ [key]: to }) }] : [],
  );
}

/**
 * The lines that mark a shape, in pixels.
 * @type {(values: ShapeValues, camera: Camera) => number[][][]}
 */
export function outlineOf(values, camera) {
  /** @type {(point: number[]) => number[]} */
  const pixel = (point) => camera.project(inSpace(point)).slice(0, 2);
  const { from, to, center, radius = 0, arc = [0, 360], normal, point, min, max } = values;
  const { radii, angle, axis } = values;
  if (from && to) return [[pixel(from), pixel(to)]];
  if (center && radii) {
    const [first, second] = halfAxes(radii, angle);
    return [oval(center, first, second).map(pixel)];
  }
  if (point && axis) {
    const [first, second] = across(axis).map((way) => way.map((part) => part * radius));
    const rim = oval(point, first, second);
    const rulings = [0, 15, 30, 45, 60, 75].map((k) =>
      [-PANE, PANE].map((length) => add(rim[k], unit(axis), length / camera.scale)),
    );
    return [rim, ...rulings].map((line) => line.map(pixel));
  }
  if (center) {
    // On the canvas y runs downward, and so do angles.
    const angles = Array.from({ length: 91 }, (_, k) => -arc[0] - (k * sweepOf(arc)) / 90);
    return [angles.map((degrees) => around(pixel(center), radius * camera.scale, degrees))];
  }
  if (normal && point) {
    const reach = (normal.length === 2 ? 1e5 : PANE) / camera.scale;
    const lines = across(normal)
      .slice(0, normal.length - 1)
      .map((way) => [-reach, reach].map((length) => add(point, way, length)));
    return [...lines, [point, add(point, unit(normal), NORMAL / camera.scale)]].map((line) =>
      line.map(pixel),
    );
  }
  if (!min || !max) return [];
  /** @type {(corner: number) => number[]} */
  const cornerAt = (corner) => pixel(min.map((low, k) => ((corner >> k) & 1 ? max[k] : low)));
  const corners = Array.from({ length: 2 ** min.length }, (_, corner) => corner);
  return corners.flatMap((corner) =>
    min.flatMap((_, k) => ((corner >> k) & 1 ? [] : [[cornerAt(corner), cornerAt(corner | (1 << k))]])),
  );
}

/**
 * How many pixels a shape is from `pixel`. A peg or a pocket is solid, and so are a cylinder and the pane that shows a wall in 3D.
 * @type {(shape: Shape, pixel: number[], camera: Camera, view: View) => number}
 */
export function gapTo(shape, pixel, camera, view) {
  const { center, radius = 0, radii, angle, axis, arc, inside, normal, point } = valuesOf(shape);
  if (center && radii && !inside && towardRim(center, radii, angle, camera.pointAt(pixel)) < 1) return 0;
  if (point && axis) {
    const line = [-1e5, 1e5].map((length) =>
      camera.project(add(point, unit(axis), length / camera.scale)).slice(0, 2),
    );
    return Math.max(inside ? BEHIND : 0, gapToLines([line], pixel) - radius * camera.scale);
  }
  if (point && normal?.length === 3) {
    /** @type {(from: number[], way: number[]) => number[]} */
    const onWall = (from, way) => add(from, way, dot(add(point, from, -1), normal) / dot(way, normal));
    const middle = add(view.min, view.max).map((sum) => sum / 2);
    const offset = distance(onWall(camera.pointAt(pixel), camera.axes[2]), onWall(middle, normal));
    if (offset < 0.6 * sizeOf(view)) return BEHIND;
  }
  if (center && !arc && !radii) {
    const gap = distance(pixel, camera.project(inSpace(center))) - radius * camera.scale;
    return inside ? Math.abs(gap) : Math.max(0, gap);
  }
  return gapToLines(outlineOf(valuesOf(shape), camera), pixel);
}

/** @type {(lines: number[][][], pixel: number[]) => number} */
export function gapToLines(lines, pixel) {
  const gaps = lines.flatMap((line) =>
    line.slice(1).map((end, k) => {
      const [way, offset] = [add(end, line[k], -1), add(pixel, line[k], -1)];
      const share = (way[0] * offset[0] + way[1] * offset[1]) / (Math.hypot(...way) ** 2 || 1);
      return distance(pixel, add(line[k], way, Math.max(0, Math.min(1, share))));
    }),
  );
  return Math.min(...gaps);
}
