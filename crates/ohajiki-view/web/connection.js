// The line to a session, which answers one request at a time.

import { unpack } from "ohajiki/packet.js";
import { noteOf } from "ohajiki/protocol.js";
import { connect } from "ohajiki/transport.js";

/**
 * @import { Frame } from "ohajiki/packet.js"
 * @import { Offer, Reply, Request, Transport } from "ohajiki/protocol.js"
 *
 * @typedef {object} Job
 * @property {"jump" | "step" | "here" | "look" | "change"} kind How it takes its turn while a time is still to be reached.
 * A jump names its own time, and cuts that work short. A step goes on from the present, and `here` acts on it, so
 * both wait; so does a `look`, which anything may pass. A change holds for all times, and waits only for a step.
 * @property {() => Request | undefined} request Called in its turn, when all before it have had their effect.
 * @property {(reply: Reply) => void} [done]
 * @property {unknown} [series] It takes the place of a job of the same series that is last in the queue.
 *
 * @typedef {object} Listener
 * @property {() => void} opened
 * @property {(offer: Offer) => void} offered
 * @property {(frame: Frame, request: Request) => void} showed Called for every frame, before its job is `done`.
 * @property {(reason: string) => void} closed
 */

/** A longer request would take more memory than a tab can spare. */
const MAX_LETTERS = 40e6;

/** @type {Job} */
const CONTINUE = { kind: "look", request: () => ({ do: "continue" }) };

export class Connection {
  /** When the session was last asked for something new. */
  since = 0;
  /** Whether there is a session. */
  isOpen = false;
  #listener;
  /** @type {Transport} */
  #transport;
  /** @type {Frame | undefined} */
  #frame;
  /** @type {Job[]} */
  #queue = [];
  /** @type {{job: Job, request: Request, time: number} | undefined} */
  #asked;
  /**
   * What the session has yet to reach.
   * @type {"collision" | "time" | undefined}
   */
  #goal;
  /** Whether a reply is being handled, during which jobs are only queued. */
  #handling = false;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    this.#transport = connect({
      opened: () => {
        this.#reset(true);
        listener.opened();
      },
      received: (data) => this.#receive(data),
      offered: (offer) => listener.offered(offer),
      closed: (reason) => {
        this.#reset(false);
        listener.closed(reason);
      },
    });
  }

  get busy() {
    return this.#asked !== undefined;
  }

  /** Whether any change is still to be answered. */
  get changing() {
    const jobs = [...this.#queue, ...(this.#asked ? [this.#asked.job] : [])];
    return jobs.some((job) => job.kind === "change" || job.kind === "here");
  }

  /**
   * Queues a job. With no session, it is dropped.
   * @type {(job: Job) => void}
   */
  ask(job) {
    if (!this.isOpen) return;
    /** @type {(last: Job | undefined) => boolean} */
    const supersedes = (last) =>
      last !== undefined &&
      (job.kind === "jump"
        ? ["jump", "step"].includes(last.kind)
        : Boolean(job.series) && job.series === last.series);
    const looks = this.#queue.filter(({ kind, series }) => kind === "look" && series !== job.series);
    this.#queue = this.#queue.filter(({ kind }) => kind !== "look");
    while (supersedes(this.#queue.at(-1))) this.#queue.pop();
    this.#queue.push(job, ...looks);
    this.#sendNext();
  }

  /** Gives up the way to a far time, or else a session that has been stuck on one request for a second. */
  stop() {
    if (!this.#asked) return;
    if (performance.now() - this.#asked.time > 1000) return this.#transport.restart();
    this.#queue = this.#queue.filter(({ kind }) => kind === "change" || kind === "here");
    this.#queue.unshift({ kind: "jump", request: () => this.#goal && { do: "stop" } });
  }

  /** @type {(isOpen: boolean) => void} */
  #reset(isOpen) {
    this.isOpen = isOpen;
    this.#queue = [];
    this.#asked = this.#goal = this.#frame = undefined;
  }

  #sendNext() {
    while (!this.#asked && !this.#handling && (this.#goal || this.#queue.length)) {
      const kind = this.#queue[0]?.kind;
      const waits = this.#goal && kind !== "jump" && !(kind === "change" && this.#goal === "time");
      const job = waits ? CONTINUE : /** @type {Job} */ (this.#queue.shift());
      const request = job.request();
      if (!request) continue;
      this.#asked = { job, request, time: performance.now() };
      if (job !== CONTINUE) this.since = this.#asked.time;
      const text = JSON.stringify(request);
      const cause = "this scene is too large for the viewer";
      if (text.length > MAX_LETTERS) this.#receive(JSON.stringify({ error: cause, cause }));
      else this.#transport.send(text);
    }
  }

  /** @type {(data: string | ArrayBuffer) => void} */
  #receive(data) {
    if (!this.#asked) return;
    const { job, request } = this.#asked;
    if (typeof data !== "string") this.#frame = unpack(data, this.#frame);
    /** @type {Reply} */
    const reply = typeof data === "string" ? JSON.parse(data) : { frame: this.#frame };
    this.#asked = undefined;
    this.#handling = true;
    try {
      if (reply.frame) {
        // Play may fall short of its time: the next frame then starts from there.
        if (noteOf(reply.frame).arrived || request.do === "play") this.#goal = undefined;
        else if (job !== CONTINUE) this.#goal = job.kind === "step" ? "collision" : "time";
        this.#listener.showed(reply.frame, request);
      }
      job.done?.(reply);
    } finally {
      this.#handling = false;
      this.#sendNext();
    }
  }
}
