// A slider for each of the scene's `[parameters]`.

import { element } from "ohajiki/dom.js";
import { Slider } from "ohajiki/slider.js";
import { rounded, roundStep } from "ohajiki/ticks.js";

/**
 * @import { Playback } from "ohajiki/playback.js"
 * @import { Parameter } from "ohajiki/protocol.js"
 * @import { Range } from "ohajiki/slider.js"
 * @import { Workspace } from "ohajiki/workspace.js"
 */

const NUMBER = String.raw`(-?\d*\.?\d+(?:e[+-]?\d+)?)`;
const RANGE = new RegExp(`from ${NUMBER} to ${NUMBER}(?:,? in steps of ${NUMBER})?`, "i");

/**
 * What the comment on its line says, or else from 0 to about twice the value. A whole number above 1 stays whole.
 * @type {(parameter: Parameter) => Range}
 */
function rangeOf({ value, comment }) {
  const [from, to, by] = (comment.match(RANGE) ?? []).slice(1).map(Number);
  const reach = rounded(2 * (value || 0.5), 2);
  const [min, max] = from < to ? [from, to] : [Math.min(value ? 0 : -1, reach), Math.max(0, reach)];
  const least = !(from < to) && Number.isInteger(value) && Math.abs(reach) > 2 ? 1 : 0;
  return { min, max, step: by > 0 ? by : Math.max(least, rounded(roundStep((max - min) / 200), 1)) };
}

/** @type {(playback: Playback, workspace: Workspace) => void} */
export function offerParameters(playback, workspace) {
  /** @type {{slider: Slider, range: Range}[]} */
  let controls = [];
  let names = "";
  playback.sceneListeners.push(({ parameters }, fresh) => {
    const listed = JSON.stringify(parameters.map(({ name, comment }) => [name, comment]));
    if (!fresh && listed === names) return;
    names = listed;
    controls = parameters.map((parameter) => ({
      range: rangeOf(parameter),
      slider: new Slider(parameter.name, (value, gesture) =>
        workspace.edit({ do: "set", values: { [`parameters.${parameter.name}`]: value } }, { gesture }),
      ),
    }));
    element("#parameters div").replaceChildren(...controls.map(({ slider }) => slider.element));
    element("#parameters").hidden = !controls.length;
  });
  playback.player.panels.push(() => {
    if (playback.changing) return;
    for (const [k, { value }] of (playback.scene?.parameters ?? []).entries()) {
      // A range that followed the value would slip from under the thumb, so it only grows.
      const { slider, range } = controls[k];
      if (value !== null) [range.min, range.max] = [Math.min(range.min, value), Math.max(range.max, value)];
      slider.show(value ?? Infinity, range);
    }
  });
}
