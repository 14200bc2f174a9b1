// Which document the page shows when it loads, when its session comes back, and when the host's scene changes.

import { Revisions } from "ohajiki/revisions.js";
import { Storage } from "ohajiki/storage.js";
import { isSame } from "ohajiki/workspace.js";

/**
 * @import { Gallery } from "ohajiki/gallery.js"
 * @import { Playback } from "ohajiki/playback.js"
 * @import { Offer, SceneDocument } from "ohajiki/protocol.js"
 * @import { Workspace } from "ohajiki/workspace.js"
 */

const UNKEPT = "This browser cannot keep your work. Press Save before you leave or reload the page.";

export class Startup {
  #playback;
  #workspace;
  #gallery;
  #storage;
  /**
   * The host's scene as it was last seen.
   * @type {SceneDocument | undefined}
   */
  #offered;
  /** What must be done before an offer is looked at. */
  #ready;
  #started = false;
  #wasAtFault = false;

  /**
   * @param {Playback} playback
   * @param {Workspace} workspace
   * @param {Gallery} gallery
   * @param {boolean} remembers Whether to use the browser's storage.
   */
  constructor(playback, workspace, gallery, remembers) {
    this.#playback = playback;
    this.#workspace = workspace;
    this.#gallery = gallery;
    this.#storage = new Storage(() => playback.player.say(UNKEPT, true));
    this.#ready = remembers ? this.#restore() : Promise.resolve();
    workspace.listeners.push(() => this.#keep());
  }

  /** Whether the browser's storage holds the history as it is now. */
  get stored() {
    return this.#storage.idle;
  }

  /** A new session is there. */
  opened() {
    const listed = this.#gallery.list();
    if (!this.#started) this.#ready = Promise.all([this.#ready, listed]).then(() => {});
    else if (this.#workspace.document) this.#workspace.resume(this.#playback.player.frame?.time ?? 0);
    // The very first scene was given up.
    else this.#workspace.open(this.#gallery.examples[0].document);
  }

  /** @type {(offer: Offer) => Promise<void>} */
  async offered({ document: own, error, opens }) {
    await this.#ready;
    const [workspace, { examples }] = [this.#workspace, this.#gallery];
    const [isFirst, fragment] = [!this.#started, new URLSearchParams(location.hash.slice(1))];
    const named = examples.find((example) => (isFirst || opens) && fragment.has(example.document.name));
    const document = named?.document ?? own;
    const isChanged = document && !isSame(document, this.#offered);
    const isReload = this.#offered !== undefined;
    this.#started = true;
    this.#offered = document ?? this.#offered ?? examples[0].document;
    if (isFirst || !error) this.#gallery.offer(own);
    if (isFirst && isReload && !isChanged) {
      workspace.resume(this.#playback.destination, ({ frame }) => {
        if (frame) this.#playback.player.playing = false;
        else this.#openFirst(document ?? examples[0].document);
      });
    } else if (isFirst || (opens && document)) {
      this.#openFirst(document ?? examples[0].document);
    } else if (opens === undefined && isChanged && document && document.name === workspace.written?.name) {
      workspace.open(document, "The file has changed. Undo brings back your own version.");
    }
    if (error || this.#wasAtFault)
      this.#playback.ask({
        kind: "change",
        request: () => void this.#playback.player.say(error ?? "", true),
      });
    this.#wasAtFault = Boolean(error);
    this.#keep();
  }

  /** @type {(document: SceneDocument) => void} */
  #openFirst(document) {
    const workspace = this.#workspace;
    workspace.open(document);
    // A scene with a fault becomes a draft, and that needs another scene to stand beside.
    this.#playback.ask({
      kind: "change",
      request: () => {
        if (this.#playback.scene) return undefined;
        workspace.open(this.#gallery.examples[0].document);
        workspace.open(document);
      },
    });
  }

  /** A tab that is reloaded goes on with its own history. A new one has the last tab's work behind its Undo. */
  async #restore() {
    const { own, time = 0, latest } = await this.#storage.open(() => this.#playback.player.frame?.time ?? 0);
    const kept = own ?? latest;
    const revisions = new Revisions(kept?.list, kept?.at);
    if (revisions.present && (own || revisions.hasWork)) this.#workspace.revisions = revisions;
    this.#offered = revisions.present && own?.offered;
    this.#playback.destination = time;
  }

  #keep() {
    const { list, at, hasWork } = this.#workspace.revisions;
    if (list.length)
      this.#storage.keep({ list, at, offered: this.#offered, worked: hasWork ? Date.now() : 0 });
  }
}
