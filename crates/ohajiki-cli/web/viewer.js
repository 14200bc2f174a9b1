// The live viewer: the player, with the running program as its source and with ways to change the scene.

import { Connection, noteOf } from "ohajiki/connection.js";
import { Cue } from "ohajiki/cue.js";
import { element, find, input, on } from "ohajiki/dom.js";
import { Editor } from "ohajiki/editor.js";
import { Inspector } from "ohajiki/inspector.js";
import { offerPhysics, showPhysics } from "ohajiki/physics.js";
import { Player } from "ohajiki/player.js";
import { Tools } from "ohajiki/tools.js";

/**
 * @import { Opened, Reply, Request } from "ohajiki/connection.js"
 * @import { Frame } from "ohajiki/packet.js"
 */

const WORKING = "Working… Esc stops a search, and reloading the page stops anything.";
/** Requests that only move along the timeline. */
const MOVES = ["play", "seek", "next", "previous", "continue"];

for (const template of document.querySelectorAll("template"))
  element(template.dataset.into ?? "").append(template.content);

const examples = find("#examples", HTMLSelectElement);
const connection = new Connection({ replied, greeted, fileChanged, closed });
const player = new Player(connection);
const editor = new Editor(connection);
const inspector = new Inspector(player, connection);
const cue = new Cue(player, connection);
new Tools(player, connection, inspector, cue);
offerPhysics(player, connection);
// The player is `window.ohajiki`, so scripts can read the predicted tracks too.
Object.assign(player, { cue });
player.underlays.push(() => (player.chosen = inspector.ball));

let name = "scene";
/**
 * What is to be done with each text of the present state that has been asked for.
 * @type {((text: string) => void)[]}
 */
const savers = [];

on("#examples", "change", () => {
  history.replaceState(null, "", `#${examples.value}`);
  open();
});
on("#undo", "click", () => {
  player.playing = false;
  connection.send({ do: "undo" });
});
on("#save", "click", () => save(download));
on("#take", "click", () => save((text) => (editor.text = text)));
player.bind("Z E S", "undo, text, save", {
  z: () => element("#undo").click(),
  e: () => element("#show-editor").click(),
  s: () => element("#save").click(),
});
player.bind("Esc", "stop, and let go of the ball", {
  escape: () => {
    inspector.ball = undefined;
    player.say("");
    if (connection.busy && player.frame) player.seek(player.frame.time);
  },
});
addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  const typing = target instanceof HTMLElement && target.matches("textarea, [type=text], [type=number]");
  if (key === "z" && (ctrlKey || metaKey) && !typing) element("#undo").click();
});
const watchdog = setInterval(() => {
  if (connection.busy && performance.now() - connection.since > 1000) player.say(WORKING);
}, 300);

function open() {
  connection.send({ do: "open", example: examples.value || undefined });
}

/** @type {(use: (text: string) => void) => void} */
function save(use) {
  savers.push(use);
  connection.send({ do: "save" });
}

/** @type {(text: string) => void} */
function download(text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.toml` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @type {(menu: {given: string, examples: string[][]}) => void} */
function greeted(menu) {
  const options = menu.examples.map(([example, title]) => Object.assign(new Option(example), { title }));
  examples.replaceChildren(new Option(menu.given, ""), ...options);
  examples.selectedIndex = Math.max(
    0,
    [...examples.options].findIndex(({ value }) => `#${value}` === location.hash),
  );
  open();
}

function fileChanged() {
  if (!examples.value) open();
}

/** @type {(reason: string) => void} */
function closed(reason) {
  clearInterval(watchdog);
  player.playing = false;
  player.say(reason || "The program has stopped. Start `ohajiki view` again, and reload this page.", true);
}

/** @type {(request: Request, reply: Reply) => void} */
function replied(request, { frame, error, line, text, tracks }) {
  const working = element("#message").textContent === WORKING;
  if ((working && (!frame || noteOf(frame).arrived)) || (frame && !MOVES.includes(request.do)))
    player.say("");
  if (request.do === "save") {
    const use = savers.shift();
    if (typeof text === "string") use?.(text);
  }
  if (tracks) cue.tracks = tracks;
  if (frame) show(request, frame);
  if (error !== undefined && (request.do === "text" || request.do === "open")) {
    if (typeof text === "string") editor.text = text;
    editor.complain(error, line);
  } else if (error !== undefined) {
    player.playing = false;
    player.say(error, true);
  }
  if (player.frame && !MOVES.includes(request.do)) showPhysics(player.frame);
  player.redraw();
}

/** @type {(request: Request, frame: Frame) => void} */
function show(request, frame) {
  const { opened, start, rest, undo, message, fault } = noteOf(frame);
  if (opened) begin(frame, opened);
  const { time, kinetic, potential, momentum } = frame;
  const earlier = opened || request.do === "choose" ? [] : player.history.slice(-10_000);
  player.history = [
    ...earlier.filter((sample) => sample.time < time),
    { time, kinetic, potential, momentum },
  ];
  if (request.do === "rack" || request.do === "undo") player.trails.clear();
  // Without a duration, the timeline doubles whenever play runs off its end.
  player.span = [start, frame.time > player.span[1] ? start + 2 * (frame.time - start) : player.span[1]];
  element("#undo").toggleAttribute("disabled", !undo);
  player.show(frame);
  if (fault || (rest && frame.stage.cloth && request.do === "play")) player.playing = false;
  if (fault || message) player.say(fault ?? message ?? "", Boolean(fault));
  cue.predict();
}

/** @type {(frame: Frame, opened: Opened) => void} */
function begin(frame, opened) {
  name = opened.name;
  editor.text = opened.text;
  inspector.ball = undefined;
  cue.tracks = [];
  player.span = [0, opened.duration || 20 * opened.speed];
  player.pauseAt = frame.stage.cloth ? Infinity : (opened.duration ?? Infinity);
  input("#show-arrows").checked = frame.looks.length <= 20 && !frame.stage.cloth;
  // A point is hard to follow without its trail.
  if (frame.looks.some((look) => look.traced && look.radius === 0)) input("#show-trails").checked = true;
  player.open(frame, opened.speed);
}
