// The scene's text.

import { element, find, on } from "ohajiki/dom.js";

/**
 * @import { Playback } from "ohajiki/playback.js"
 * @import { Reply } from "ohajiki/protocol.js"
 * @import { Workspace } from "ohajiki/workspace.js"
 */

const box = () => find("#text", HTMLTextAreaElement);

/** @type {(playback: Playback, workspace: Workspace) => void} */
export function offerEditor(playback, workspace) {
  on("#show-editor", "click", () => show(element("#editor").hidden === true));
  on("#text", "input", () => workspace.type(box().value));
  on("#text", "scroll", () => (element("#lines").scrollTop = box().scrollTop));
  on("#apply", "click", () => workspace.runText());
  on("#take", "click", () =>
    playback.ask({
      kind: "here",
      request: () => ({ do: "moment" }),
      done: ({ text }) => text && workspace.propose(text),
    }),
  );
  box().addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) workspace.runText();
    if (key === "Escape") element("#canvas").focus();
  });
  playback.player.bind("E", "show the text", { e: () => element("#show-editor").click() });

  /** @type {Reply | undefined} */
  let shownFault;
  workspace.listeners.push(() => {
    const text = workspace.written?.text ?? "";
    if (text !== box().value) box().value = text;
    element("#lines").textContent = Array.from(text.split("\n"), (_, k) => k + 1).join("\n");
    const isDraft = text !== workspace.document?.text;
    element("#draft").hidden = !isDraft;
    // Text that is not what runs must not be mistaken for it, or go unseen.
    element("#show-editor").classList.toggle("draft", isDraft);
    if (workspace.fault !== shownFault) complain(workspace.fault);
    shownFault = workspace.fault;
  });
}

/**
 * Shows what is wrong with the text, and marks its line.
 * @type {(fault: Reply | undefined) => void}
 */
function complain(fault) {
  Object.assign(element("#text-fault"), { textContent: fault?.error ?? "", hidden: !fault });
  box().style.removeProperty("--fault-line");
  if (fault) show(true);
  if (!fault?.line) return;
  box().style.setProperty("--fault-line", String(fault.line));
  box().scrollTop =
    fault.line * Number.parseFloat(getComputedStyle(box()).lineHeight) - box().clientHeight / 2;
}

/** @type {(shown: boolean) => void} */
function show(shown) {
  element("#editor").hidden = !shown;
  element("#show-editor").ariaExpanded = String(shown);
  if (shown) element("#editor").scrollIntoView({ block: "nearest" });
}
