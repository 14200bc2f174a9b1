// The worker that holds a session. It has no import map, so it is handed the engine's module.

/** @type {(engine: typeof import("ohajiki/engine.js")) => void} */
export function serve({ compile, Engine, textOf }) {
  /** @type {InstanceType<typeof Engine> | undefined} */
  let session;
  // The first message is the engine's text, and each later one is a request.
  self.onmessage = async (/** @type {MessageEvent<string>} */ { data }) => {
    try {
      if (!session) {
        session = new Engine(await compile(data));
        return postMessage({ isOpen: true });
      }
      const [kind, bytes] = session.call("view", [data]);
      if (textOf(kind) === "json") postMessage({ reply: textOf(bytes) });
      else postMessage({ reply: bytes.buffer }, { transfer: [bytes.buffer] });
    } catch (fault) {
      postMessage({ fault: String(fault) });
    }
  };
  postMessage({ isListening: true });
}
