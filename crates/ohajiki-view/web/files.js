// Opening and saving files.

import { element, input, on } from "ohajiki/dom.js";
import { download } from "ohajiki/download.js";
import { brief } from "ohajiki/ticks.js";

/**
 * @import { Playback } from "ohajiki/playback.js"
 * @import { Workspace } from "ohajiki/workspace.js"
 */

/** The files are kept in the document, and so in the browser's storage. */
const MAX_MEGABYTES = 25;
const SAVED_ACTIONS = "Saved with the changes on the way. They happen when the file is opened in the viewer.";

/** @type {(playback: Playback, workspace: Workspace) => void} */
export function offerFiles(playback, workspace) {
  const { player } = playback;
  /** @type {(suffix: string, text: string) => void} */
  const save = (suffix, text) =>
    download(`${workspace.written?.name}${suffix}.toml`, "application/toml", text);
  function saveText() {
    if (workspace.written) save("", workspace.written.text);
    if (playback.scene?.actions.length) player.say(SAVED_ACTIONS);
  }
  // The text is in the page, so Save needs no session; but a change that is on its way belongs in the file.
  on("#save", "click", () =>
    playback.changing ? playback.ask({ kind: "change", request: () => void saveText() }) : saveText(),
  );
  on("#save-moment", "click", () =>
    playback.ask({
      kind: "here",
      request: () => ({ do: "moment" }),
      done: ({ text }) => text && save(`-at-${brief(player.frame?.time ?? 0)}`, text),
    }),
  );
  on("#more", "click", () => element("#more").hidePopover());

  /** @type {(picked: File[]) => Promise<void>} */
  async function open(picked) {
    if (!picked.length) return;
    if (picked.reduce((sum, { size }) => sum + size, 0) > MAX_MEGABYTES * 1e6)
      return player.say(
        `The page opens files of up to ${MAX_MEGABYTES} MB. Give a larger one to \`ohajiki view\`.`,
        true,
      );
    try {
      const files = Object.fromEntries(
        await Promise.all(picked.map(async (file) => [file.name, await base64(file)])),
      );
      playback.ask({
        kind: "change",
        request: () => ({ do: "read", files }),
        done: ({ document, error }) => (document ? workspace.open(document) : player.say(error ?? "", true)),
      });
    } catch {
      player.say("That file cannot be read.", true);
    }
  }
  on("#open", "click", () => input("#files").click());
  on("#files", "change", () => {
    open([...(input("#files").files ?? [])]);
    input("#files").value = "";
  });
  for (const type of /** @type {const} */ (["dragover", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (type === "drop") open([...event.dataTransfer.files]);
    });
  }
  player.bind("O S", "open and save", {
    o: () => element("#open").click(),
    s: () => element("#save").click(),
  });
}

/** @type {(file: File) => Promise<string>} */
const base64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split("base64,")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
