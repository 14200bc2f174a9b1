// The count of collisions, and the table of the last one.

import { TIME_DIGITS } from "ohajiki/buttons.js";
import { add } from "ohajiki/camera.js";
import { element, make } from "ohajiki/dom.js";
import { colorOf } from "ohajiki/packet.js";
import { shown } from "ohajiki/picture.js";
import { noteOf } from "ohajiki/protocol.js";
import { brief, rounded } from "ohajiki/ticks.js";

/**
 * @import { Frame } from "ohajiki/packet.js"
 * @import { Player } from "ohajiki/player.js"
 * @typedef {{velocity?: number[], momentum?: number[], energy?: number}} Motion
 */

/** Among more balls than this, a collision is over before its table could be read. */
const FEW_BALLS = 50;

/** @type {(player: Player) => void} */
export function offerCollisions(player) {
  player.panels.push((frame) => {
    element("#count").hidden = !shown("count");
    element("#count strong").textContent = String(frame.collisions);
    element("#count span").textContent = frame.collisions === 1 ? "collision" : "collisions";
    element("#impact").hidden = frame.looks.length > FEW_BALLS && player.playing;
    if (!element("#impact").hidden) drawTable(frame);
  });
}

/** @type {(frame: Frame) => void} */
function drawTable(frame) {
  const { impact } = noteOf(frame);
  element("#impact table").hidden = !impact;
  if (!impact) {
    element("#impact p").textContent = "Go on to the next collision (N) to see its numbers.";
    return;
  }
  const balls = impact.balls.map(({ ball, before, after }) => {
    const look = frame.looks[ball];
    return { ball, look, motions: [before, after].map((velocity) => motionOf(velocity, look.mass)) };
  });
  const hasTotal = balls.length > 1 && !impact.unlisted && balls.every(({ look }) => look.mass);
  const totals = [0, 1].map((when) => sum(balls.map(({ motions }) => motions[when])));
  const all = balls.flatMap(({ motions }) => motions);
  const rows = balls.flatMap(({ ball, look, motions }) => {
    const name = make(
      "th",
      look.label ?? (look.number === undefined ? `ball ${ball}` : `the ${look.number}`),
    );
    name.style.setProperty("--swatch", colorOf(look));
    return rowsOf(name, motions, all);
  });
  if (hasTotal) rows.push(...rowsOf(make("th", "total"), totals, all));
  element("#impact tbody").replaceChildren(...rows);
  element("#impact p").textContent = [
    `At t = ${rounded(impact.time, TIME_DIGITS)}.`,
    impact.unlisted ? `${impact.unlisted} more balls collided then.` : "",
    impact.wall ? "A wall took part, so the balls' momentum is not kept." : "",
    frame.stage.spins ? "The energy of spin is left out." : "",
  ].join(" ");
}

/**
 * An infinite mass has no momentum or energy to show.
 * @type {(velocity: number[], mass: number | null) => Motion}
 */
const motionOf = (velocity, mass) =>
  mass
    ? {
        velocity,
        momentum: velocity.map((part) => mass * part),
        energy: (mass * Math.hypot(...velocity) ** 2) / 2,
      }
    : { velocity };

/** @type {(motions: Motion[]) => Motion} */
const sum = (motions) => ({
  momentum: motions.map(({ momentum = [] }) => momentum).reduce((total, momentum) => add(total, momentum)),
  energy: motions.reduce((total, { energy = 0 }) => total + energy, 0),
});

/**
 * A row for the name, and those for before and after. What is only rounding, beside `all` that the table holds, is shown as 0.
 * @type {(name: HTMLElement, motions: Motion[], all: Motion[]) => HTMLElement[]}
 */
function rowsOf(name, motions, all) {
  name.setAttribute("colspan", "4");
  const rows = motions.map((motion, when) => {
    const cells = /** @type {const} */ (["velocity", "momentum", "energy"]).map((key) => {
      const noise = 1e-14 * Math.max(...all.flatMap((other) => other[key] ?? 0).map(Math.abs));
      const parts = [motion[key] ?? []].flat().map((part) => brief(Math.abs(part) < noise ? 0 : part, 3));
      return make("td", parts.join(", "));
    });
    return [Object.assign(make("td", when ? "after" : "before"), { className: "faint" }), ...cells];
  });
  return [[name], ...rows].map((cells) => {
    const row = make("tr", "");
    row.append(...cells);
    return row;
  });
}
