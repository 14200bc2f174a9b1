// The one history that Undo and Redo walk.

/**
 * @import { SceneDocument } from "ohajiki/protocol.js"
 *
 * @typedef {object} Revision
 * @property {SceneDocument} document What runs.
 * @property {SceneDocument} [draft] What the editor holds instead: text that has not been run, or cannot be.
 * @property {"opened" | "typed" | "edited"} origin Only an edit keeps the picture as it is framed.
 * @property {number} time The time that was shown when it was made.
 * @property {number} [left] The time that was shown when the next was made.
 * @property {number} [gesture] The drag of a slider that made it, which may still change it.
 */

/** The oldest revisions are forgotten past so many, or past so many letters in all. The last two always stay. */
const [MOST, MOST_LETTERS] = [1000, 32e6];

export class Revisions {
  /**
   * @param {Revision[]} list
   * @param {number} at Which is the present one.
   */
  constructor(list = [], at = list.length - 1) {
    this.list = list;
    this.at = at;
  }

  /** @returns {Revision | undefined} */
  get present() {
    return this.list[this.at];
  }

  /** Whether there is anything of the user's own among them. */
  get hasWork() {
    return this.list.some(({ origin }) => origin !== "opened");
  }

  /**
   * The revision so many steps later.
   * @type {(steps: number) => Revision | undefined}
   */
  after(steps) {
    return this.list[this.at + steps];
  }

  /**
   * Adds a revision after the present one, which was `left` at this time, and forgets what could be redone.
   * @type {(revision: Revision, left: number) => void}
   */
  push(revision, left) {
    if (this.present) this.present.left = left;
    this.at++;
    this.replace(revision);
  }

  /**
   * Puts a revision in place of the present one, and forgets what could be redone.
   * @type {(revision: Revision) => void}
   */
  replace(revision) {
    this.list.splice(this.at, Infinity, revision);
    const files = new Set();
    let letters = 0;
    const tooOld = this.list.findLastIndex(({ document, draft }, k) => {
      letters += document.text.length + (draft?.text.length ?? 0);
      // The revisions of one scene share its files.
      if (!files.has(document.files)) letters += Object.values(document.files).join("").length;
      files.add(document.files);
      return this.at - k >= MOST || (letters > MOST_LETTERS && this.at - k >= 2);
    });
    this.list.splice(0, tooOld + 1);
    this.at = this.list.length - 1;
  }
}
