// The way to a session in the running program: a socket, which is opened again whenever it closes.

/** @import { Transport, TransportListener } from "ohajiki/protocol.js" */

/** How long to wait before trying again, in milliseconds. */
const RETRY = 1000;
const STOPPED =
  "The program has stopped. Your work is kept, and Save still works. Start `ohajiki view` again to go on.";

/** @type {(listener: TransportListener) => Transport} */
export function connect(listener) {
  /** @type {WebSocket} */
  let socket;
  /** Why the last socket closed, unless one has been open since. */
  let absence = "";

  function open() {
    let isFirst = true;
    socket = new WebSocket(`ws://${location.host}/socket`);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      if (typeof data !== "string" || !data.startsWith('{"offer":')) return listener.received(data);
      // The program greets each socket that it has room for with its scene.
      if (isFirst) listener.opened();
      [isFirst, absence] = [false, ""];
      listener.offered(JSON.parse(data).offer);
    };
    socket.onclose = ({ reason }) => {
      if (absence !== (reason || STOPPED)) listener.closed(reason || STOPPED);
      absence = reason || STOPPED;
      setTimeout(open, RETRY);
    };
  }

  open();
  return {
    send: (request) => socket.send(request),
    restart() {
      socket.onmessage = socket.onclose = null;
      socket.close();
      listener.closed("Stopping…");
      open();
    },
  };
}
