// The engine as WebAssembly. src/lib.rs is the other side of this boundary.
//
// It imports nothing, since the one-file viewer loads it in a worker.

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** @type {(bytes: Uint8Array) => string} */
export const textOf = (bytes) => decoder.decode(bytes);

/**
 * Compiles the engine from its text, which is base64 of gzip. As text it needs no file and no request.
 * @type {(text: string) => Promise<WebAssembly.Module>}
 */
export async function compile(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let k = 0; k < bytes.length; k++) bytes[k] = letters.charCodeAt(k);
  const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unzipped).arrayBuffer());
}

/** One instance of the engine, with a memory of its own. */
export class Engine {
  /** Whether a call was cut off, as when memory runs out. The engine cannot be used after that. */
  isBroken = false;
  #exports;
  /** @type {Uint8Array[]} */
  #arguments = [];
  /** @type {Uint8Array<ArrayBuffer>[]} */
  #results = [];

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    const host = {
      now: () => performance.now(),
      argument_length: () => this.#arguments[0].length,
      take_argument: (/** @type {number} */ start) =>
        this.#memory().set(this.#arguments.shift() ?? [], start >>> 0),
      give_result: (/** @type {number} */ start, /** @type {number} */ length) =>
        this.#results.push(this.#memory().slice(start >>> 0, (start >>> 0) + (length >>> 0))),
    };
    this.#exports = new WebAssembly.Instance(module, { host }).exports;
  }

  /**
   * Calls the function `name`, and gives its results.
   * @type {(name: string, parts: (string | Uint8Array)[]) => Uint8Array<ArrayBuffer>[]}
   */
  call(name, parts) {
    if (this.isBroken) throw new Error("the engine has stopped after a fault");
    this.#arguments = parts.map((part) => (typeof part === "string" ? encoder.encode(part) : part));
    this.isBroken = true;
    /** @type {() => void} */ (this.#exports[name])();
    this.isBroken = false;
    return this.#results.splice(0);
  }

  /** A view goes stale whenever the memory grows, so none is kept. */
  #memory() {
    return new Uint8Array(/** @type {WebAssembly.Memory} */ (this.#exports.memory).buffer);
  }
}
