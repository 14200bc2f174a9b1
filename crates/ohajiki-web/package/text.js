// JavaScript's values as the text that the engine reads, without losing a digit.

import { InputError } from "./errors.js";

/**
 * @typedef {number | string} Value A number, or its text. Scenes and times also take an expression, such as "1/3".
 * @typedef {ArrayLike<Value>} Vector
 */

/**
 * @param {unknown} value
 * @returns {value is ArrayLike<unknown>}
 */
export const isList = (value) => Array.isArray(value) || ArrayBuffer.isView(value);

/**
 * The shortest text that identifies a number.
 * @type {(value: unknown) => string}
 */
export function number(value) {
  if (Number.isNaN(value)) throw new InputError("expected a number, not NaN");
  if (typeof value === "number" || typeof value === "bigint") return String(value).replace("Infinity", "inf");
  if (typeof value === "string") return value;
  throw new TypeError(`expected a number, not ${value === null ? "null" : typeof value}`);
}

/** @type {(value: unknown) => string | undefined} */
export const optional = (value) => (value === undefined ? undefined : number(value));

/** @type {(value: unknown) => number} */
export function count(value) {
  if (typeof value === "number" && Number.isSafeInteger(value) && value >= 0) return value;
  throw new InputError(`expected a whole number, 0 or more, not ${String(value)}`);
}

/** @type {(value: unknown) => number | undefined} */
export const optionalCount = (value) => (value === undefined ? undefined : count(value));

/** @type {(value: unknown) => string[]} */
export function vector(value) {
  if (!isList(value)) throw new InputError("a vector is an array of two or three numbers");
  return Array.from(value, number);
}

/**
 * Any value of a scene.
 * @type {(value: unknown) => string}
 */
export function toml(value) {
  if (typeof value === "boolean") return String(value);
  // JSON's escapes are all TOML's too, and TOML wants one more.
  if (typeof value === "string") return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
  if (isList(value)) return `[${Array.from(value, toml).join(", ")}]`;
  if (typeof value === "object" && value) return `{${pairs(value).join(", ")}}`;
  return number(value);
}

/**
 * Each `key = value` that has a value.
 * @type {(table: object) => string[]}
 */
export const pairs = (table) =>
  Object.entries(table)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([key, value]) => `${/^\w+$/.test(key) ? key : toml(key)} = ${toml(value)}`);

/**
 * Refuses the options that were left over when the known ones were taken out.
 * @type {(others: object) => void}
 */
export function refuseOthers(others) {
  for (const key of Object.keys(others)) throw new TypeError(`there is no option "${key}" here`);
}
