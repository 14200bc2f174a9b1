// Each tab's history, in the browser's own storage, so that a reload or a closed tab loses nothing.

/**
 * @import { SceneDocument } from "ohajiki/protocol.js"
 * @import { Revision } from "ohajiki/revisions.js"
 *
 * @typedef {object} Kept
 * @property {Revision[]} list
 * @property {number} at
 * @property {number} worked When it was last changed, or 0 if it holds nothing of the user's own.
 * @property {SceneDocument} [offered] The host's scene as it was last seen.
 */

const STORE = "tabs";
/** The histories of so many tabs are kept, those that were worked in last. */
const MOST_TABS = 20;

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export class Storage {
  /** @type {IDBDatabase | undefined} */
  #database;
  #tab = "";
  /** @type {Kept | undefined} */
  #waiting;
  #writing = false;
  #failed;

  /** @param {() => void} failed Called if something cannot be kept. */
  constructor(failed) {
    this.#failed = failed;
  }

  /** Whether all has been written. */
  get idle() {
    return !this.#writing;
  }

  /**
   * Gives this tab's `own` history and the time that it showed, or else the `latest` of any other tab.
   * The time is asked of `now` as the tab is left. Until this is called, nothing is kept.
   * @type {(now: () => number) => Promise<{own?: Kept, time?: number, latest?: Kept}>}
   */
  async open(now) {
    try {
      this.#tab = sessionStorage.ohajikiTab ??= `${Date.now()} ${Math.random()}`;
      addEventListener("pagehide", () => (sessionStorage.ohajikiTime = now()));
      const opening = indexedDB.open("ohajiki", 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore(STORE).createIndex("worked", "worked");
      this.#database = await result(opening);
      const tabs = this.#database.transaction(STORE, "readwrite").objectStore(STORE);
      const names = await result(tabs.index("worked").getAllKeys());
      for (const name of names.slice(0, -MOST_TABS)) if (name !== this.#tab) tabs.delete(name);
      if (names.includes(this.#tab))
        return { own: await result(tabs.get(this.#tab)), time: Number(sessionStorage.ohajikiTime) || 0 };
      return names.length ? { latest: await result(tabs.get(names[names.length - 1])) } : {};
    } catch {
      this.#failed();
      return {};
    }
  }

  /** @type {(kept: Kept) => void} */
  keep(kept) {
    this.#waiting = kept;
    if (this.#writing || !this.#database) return;
    try {
      const transaction = this.#database.transaction(STORE, "readwrite");
      transaction.objectStore(STORE).put(kept, this.#tab);
      transaction.commit();
      [this.#waiting, this.#writing] = [undefined, true];
      transaction.oncomplete = transaction.onabort = ({ type }) => {
        this.#writing = false;
        if (type === "abort") this.#failed();
        if (this.#waiting) this.keep(this.#waiting);
      };
    } catch {
      // The browser closes the database when the user clears the site's data.
      this.#database = undefined;
      this.#failed();
    }
  }
}
