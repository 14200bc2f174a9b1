// Links, saved pages and the embedded mode.

import { element, on } from "ohajiki/dom.js";
import { download } from "ohajiki/download.js";
import { documentIn, fragmentOf, LinkError } from "ohajiki/link.js";

/**
 * @import { Playback } from "ohajiki/playback.js"
 * @import { Player } from "ohajiki/player.js"
 * @import { Offer, SceneDocument } from "ohajiki/protocol.js"
 * @import { Workspace } from "ohajiki/workspace.js"
 */

/** The page as it was read. Modules are run before the viewer's own, which is the first to change it. */
const pristine = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));

const fragment = () => new URLSearchParams(location.hash.slice(1));
const viewer = () =>
  /** @type {Player & {playback: Playback, workspace: Workspace}} */ (Reflect.get(window, "ohajiki"));

/** The keys that still work in the embedded mode, outside a field. None changes the scene. */
const WATCHING_KEYS = /^([ npgtvc,.[\]+=0-]|Arrow.*|Home|End|Escape|Tab)$/i;

export class Sharing {
  #offered;

  /** @param {(offer: Offer) => void} offered Called when the address comes to hold another scene. */
  constructor(offered) {
    this.#offered = offered;
    if (fragment().has("embed")) embed();
    addEventListener("hashchange", async () => offered({ ...(await this.offer()), opens: true }));
    on("#copy-link", "click", () => withDocument((scene) => this.#copy(scene, false)));
    on("#copy-embed", "click", () => withDocument((scene) => this.#copy(scene, true)));
    on("#save-page", "click", () => withDocument(savePage));
  }

  /**
   * The scene in the address, or else the one that this page was saved with.
   * @type {() => Promise<Offer>}
   */
  async offer() {
    const saved = JSON.parse(element("#document").textContent) ?? undefined;
    try {
      return { document: (await documentIn(fragment())) ?? saved };
    } catch (error) {
      if (!(error instanceof LinkError)) throw error;
      return { error: error.message };
    }
  }

  /** @type {(scene: SceneDocument, isEmbedded: boolean) => Promise<void>} */
  async #copy(scene, isEmbedded) {
    const address = new URL(location.href);
    try {
      address.hash = `${isEmbedded ? "embed&" : ""}${await fragmentOf(scene)}`;
    } catch (error) {
      if (!(error instanceof LinkError)) throw error;
      return viewer().say(error.message, true);
    }
    if (!isEmbedded) {
      history.replaceState(null, "", address);
      this.#offered({ document: scene, opens: false });
    }
    const frame = Object.assign(document.createElement("iframe"), {
      src: address,
      title: scene.name,
      width: 720,
      height: 540,
    });
    const text = isEmbedded ? frame.outerHTML : address.href;
    const reach =
      address.protocol === "file:" ? " It leads to this file, so it works only on this computer." : "";
    try {
      await navigator.clipboard.writeText(text);
      viewer().say(`The ${isEmbedded ? "code" : "link"} is copied.${reach}`);
    } catch {
      // A page that is served without https has no clipboard.
      prompt(`Copy this.${reach}`, text);
    }
  }
}

/**
 * Uses the document, once any change that is on its way is in it.
 * @type {(use: (scene: SceneDocument) => void) => void}
 */
function withDocument(use) {
  const { playback, workspace } = viewer();
  const now = () => void (workspace.written && use(workspace.written));
  if (playback.changing) playback.ask({ kind: "change", request: now });
  else now();
}

/** @type {(scene: SceneDocument) => void} */
function savePage(scene) {
  const holder = /** @type {Element} */ (pristine.querySelector("#document"));
  // With no "<" in it, no text can end the element.
  holder.textContent = JSON.stringify(scene).replaceAll("<", "\\u003c");
  download(`${scene.name}.html`, "text/html", `<!doctype html>\n${pristine.outerHTML}\n`);
}

/** Leaves the picture, play and the scene's sliders. */
function embed() {
  document.documentElement.classList.add("embedded");
  // The viewer is still being put together.
  queueMicrotask(() => (viewer().grab = undefined));
  /** @type {(event: Event) => void} */
  const withhold = (event) => {
    const isWatching = event instanceof KeyboardEvent && WATCHING_KEYS.test(event.key);
    if (
      !isWatching &&
      !(event.target instanceof Element && event.target.matches("[type=text], [type=number]"))
    )
      event.stopPropagation();
  };
  for (const type of ["keydown", "dblclick", "drop"]) addEventListener(type, withhold, { capture: true });
}
