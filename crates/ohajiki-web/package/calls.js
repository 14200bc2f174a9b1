// Calls to the engine, as src/library.rs takes them.

import { compile, Engine, textOf } from "./engine.js";
import { InputError, SimulationError } from "./errors.js";
import text from "./wasm.js";

/**
 * @typedef {Uint8Array<ArrayBuffer> | string[]} Column The bytes of doubles or of 64-bit integers, or the texts of decimals.
 * @typedef {{value: any, results: Uint8Array<ArrayBuffer>[]}} Answer
 */

const module = await compile(text);
let latest = new Engine(module);

/** The engine for new work. One that has broken is replaced. */
function engine() {
  if (latest.isBroken) latest = new Engine(module);
  return latest;
}

/** @type {(call: unknown, files?: (string | Uint8Array)[], asked?: Engine) => Answer} */
export function ask(call, files = [], asked = engine()) {
  const parts = [JSON.stringify(call), ...files];
  let results;
  try {
    results = asked.call("call", parts);
  } catch (cause) {
    const message = "the engine ran out of memory or failed, and its simulations are lost: start new ones";
    throw new SimulationError(message, { cause });
  }
  const { value, error, isInput } = JSON.parse(textOf(results.pop() ?? new Uint8Array()));
  if (error !== undefined) throw new (isInput ? InputError : SimulationError)(error);
  return { value, results };
}

/** @type {FinalizationRegistry<() => void>} */
const unreachable = new FinalizationRegistry((free) => free());

/** @type {(owner: Engine, number: number) => () => void} */
const freeing = (owner, number) => () => void (owner.isBroken || ask({ free: number }, [], owner));

/** A run inside the engine. It is freed some time after nothing refers to it. */
export class Run {
  #engine;
  #number;

  /**
   * @param {unknown} call One that makes a run.
   * @param {(string | Uint8Array)[]} [files]
   * @param {Engine} [within]
   */
  constructor(call, files, within = engine()) {
    this.#engine = within;
    this.#number = ask(call, files, this.#engine).value;
    unreachable.register(this, freeing(this.#engine, this.#number), this);
  }

  /** @type {(method: unknown) => Answer} */
  ask(method) {
    return ask({ run: [this.#number, method] }, [], this.#engine);
  }

  /** @type {(method: unknown) => Record<string, Column>} */
  columns(method) {
    const { value, results } = this.ask(method);
    /** @type {[string, string[]][]} */
    const fields = value;
    return Object.fromEntries(fields.map(([name, texts], k) => [name, texts.length ? texts : results[k]]));
  }

  copy() {
    return new Run({ copy: this.#number }, [], this.#engine);
  }

  free() {
    unreachable.unregister(this);
    freeing(this.#engine, this.#number)();
  }
}
