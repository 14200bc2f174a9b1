// The way to a session in this page: a worker, so that no scene can freeze the tab.

import { element } from "ohajiki/dom.js";
import { Sharing } from "ohajiki/sharing.js";

/** @import { Offer, Transport, TransportListener } from "ohajiki/protocol.js" */

const TOO_OLD = "This browser cannot run the engine. It needs WebAssembly, as in browsers from 2024 on.";
const FAILED = "That scene was too much for this browser, so it was stopped.";
/** The page would stall on reading and drawing a reply whose JSON is longer than this. */
const MAX_JSON = 12e6;

/** A page from a file may not start a worker as a module, but a plain worker may import modules. */
const START = `Promise.all(${JSON.stringify(
  ["worker", "engine"].map((name) => import.meta.resolve(`ohajiki/${name}.js`)),
)}.map((address) => import(address))).then(([worker, engine]) => worker.serve(engine));`;

/** @type {(reply: string | ArrayBuffer) => number} */
const jsonLength = (reply) =>
  typeof reply === "string" ? reply.length : new DataView(reply).getUint32(0, true);

/** @type {(listener: TransportListener) => Transport} */
export function connect(listener) {
  const script = URL.createObjectURL(new Blob([START], { type: "text/javascript" }));
  const sharing = new Sharing((offer) => listener.offered(offer));
  /** @type {Worker} */
  let worker;

  /** @type {(note: Offer) => void} */
  function open(note) {
    let hasOpened = false;
    worker = new Worker(script);
    worker.onerror = () => listener.closed(TOO_OLD);
    worker.onmessage = async ({ data: { isListening, isOpen, reply, fault } }) => {
      if (isListening) {
        worker.postMessage(element("#engine").textContent);
      } else if (isOpen) {
        hasOpened = true;
        listener.opened();
        listener.offered({ ...(await sharing.offer()), ...note });
      } else if (!hasOpened) {
        listener.closed(`${TOO_OLD} (${fault})`);
      } else if (fault || jsonLength(reply) > MAX_JSON) {
        restart(FAILED);
      } else {
        listener.received(reply);
      }
    };
  }

  /** @type {(error?: string) => void} */
  function restart(error) {
    worker.onmessage = null;
    worker.terminate();
    listener.closed("Stopping…");
    open({ error, opens: false });
  }

  open({});
  return { send: (request) => worker.postMessage(request), restart: () => restart() };
}
