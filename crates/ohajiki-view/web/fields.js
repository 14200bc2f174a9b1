// The inspector's fields for a shape's motion and heat, which do not match its keys one for one.

/** @import { ShapeValues, Values } from "ohajiki/protocol.js" */

/** What each of these fields stands for while it is empty. */
export const UNSET = {
  velocity: "0",
  during: "always",
  shake: "0",
  frequency: "no shake",
  phase: "0",
  temperature: "none",
  seed: "0",
};

/**
 * The texts of the fields for a shape's motion and heat.
 * @type {(values: ShapeValues, dimensions: number) => [string, string[]][]}
 */
export function motionFields({ velocity, during, shake, temperature, seed }, dimensions) {
  /** @type {(parts: (number | null)[] | undefined, count: number) => string[]} */
  const texts = (parts, count) => parts?.map((part) => String(part ?? "inf")) ?? Array(count).fill("");
  return [
    ["velocity", texts(velocity, dimensions)],
    ["during", texts(during, 2)],
    ["shake", texts(shake?.amplitude, dimensions)],
    ["frequency", [String(shake?.frequency ?? "")]],
    ["phase", [String(shake?.phase ?? "")]],
    ["temperature", [String(temperature ?? "")]],
    ["seed", [String(seed ?? "")]],
  ];
}

/**
 * The keys to set when one of those fields is `typed` in, given the shape's present `values`. Other fields pass as they are.
 * @type {(typed: Values, values: ShapeValues, dimensions: number) => Values}
 */
export function motionKeys(typed, { during = [0, null], shake }, dimensions) {
  const [[path, text]] = Object.entries(typed);
  const [key, axis] = path.split(".");
  const part = "xyz".indexOf(axis);
  if (key === "velocity") return { [path]: text ?? 0 };
  if (key === "during") {
    const times = [...during].map((time, k) => (k === part ? text : time));
    return { during: [times[0] ?? 0, times[1] ?? "inf"].map(String) };
  }
  if (!["shake", "frequency", "phase"].includes(key)) return typed;
  if (key === "frequency" && text === null) return { shake: null };
  // A shake needs an amplitude and a frequency, so the first field to be filled in brings the other along.
  const first = { shake: { amplitude: Array(dimensions).fill(0), frequency: 1 } };
  return { ...(!shake && first), [key === "shake" ? `shake.amplitude.${axis}` : `shake.${key}`]: text ?? 0 };
}
