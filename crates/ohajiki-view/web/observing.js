// What the balls' colours show, and the panel that plots a measurement as the run goes on.

import { Chart } from "ohajiki/chart.js";
import { element, find, make } from "ohajiki/dom.js";
import { sentence } from "ohajiki/protocol.js";
import { brief } from "ohajiki/ticks.js";

/**
 * @import { Frame } from "ohajiki/packet.js"
 * @import { Playback } from "ohajiki/playback.js"
 * @import { Findings, MeasuredPlot } from "ohajiki/protocol.js"
 */

/** During play, the session is left this many times as long to run as it took to report. */
const REST_AFTER_REPORT = 5;

export class Observing {
  #playback;
  #color = find("#color-by", HTMLSelectElement);
  #topic = find("#topic", HTMLSelectElement);
  /** @type {{chart: Chart, heading: HTMLElement}[]} */
  #plots = [];
  /** The topic that is chosen. The list of topics only comes with the first scene. */
  #chosen = "";
  /** Whether the choices are the scene's, and so end with it. */
  #areSuggested = false;
  /**
   * The frame that findings were last asked for, and when they may be again during play.
   * @type {{frame?: Frame, next: number}}
   */
  #asked = { next: 0 };

  /** @param {Playback} playback */
  constructor(playback) {
    this.#playback = playback;
    for (const select of [this.#color, this.#topic])
      select.addEventListener("change", () => this.choose(this.#color.value, this.#topic.value));
    playback.sceneListeners.push(({ topics }) => {
      if (this.#topic.length === 1) this.#topic.append(...topics.map((topic) => new Option(topic)));
      this.#topic.value = this.#chosen;
    });
    playback.player.panels.push((frame) => this.#update(frame));
  }

  /**
   * Sets what the colours show and what is measured. An empty word is nothing.
   * @type {(color: string, topic?: string) => void}
   */
  choose(color, topic = this.#chosen) {
    if (topic !== this.#chosen) this.#show({ numbers: [], notes: [], plots: [] }, []);
    [this.#color.value, this.#topic.value, this.#chosen, this.#areSuggested] = [color, topic, topic, false];
    this.#tell();
  }

  /**
   * Takes the colours and the topic that a scene asks for, or drops the last scene's. The user's own choices come
   * first. The words are from comments, so one that is not on offer counts as nothing.
   * @type {(color: string, topic: string) => void}
   */
  suggest(color, topic) {
    /** @type {(select: HTMLSelectElement, word: string) => string} */
    const offered = ({ options }, word) => ([...options].some(({ value }) => value === word) ? word : "");
    const asked = [offered(this.#color, color), offered(this.#topic, topic)];
    const isUsers = !this.#areSuggested && (this.#color.value || this.#chosen);
    if (isUsers || !(asked.some(Boolean) || this.#areSuggested)) return;
    this.choose(asked[0], asked[1]);
    this.#areSuggested = true;
  }

  /** A new session is there, which knows nothing of the choices. */
  opened() {
    if (this.#color.value || this.#chosen) this.#tell();
  }

  #tell() {
    this.#playback.ask({
      kind: "change",
      series: this,
      request: () => ({ do: "observe", color: this.#color.value || null, topic: this.#chosen || null }),
    });
  }

  /** @type {(frame: Frame) => void} */
  #update(frame) {
    const [topic, { player }, start] = [this.#chosen, this.#playback, performance.now()];
    if (!topic || frame === this.#asked.frame || (player.playing && start < this.#asked.next)) return;
    this.#asked.frame = frame;
    this.#playback.ask({
      kind: "look",
      series: this.#asked,
      request: () => ({ do: "findings" }),
      done: ({ findings }) => {
        this.#asked.next =
          performance.now() + Math.min(2000, REST_AFTER_REPORT * (performance.now() - start));
        if (findings && topic === this.#chosen) this.#show(findings, this.#againstTime());
      },
    });
  }

  /**
   * The plot of the numbers that the history has of the topic, if it has any.
   * @type {() => MeasuredPlot[]}
   */
  #againstTime() {
    const { history, frame } = this.#playback.player;
    const samples = history.filter(({ time }) => time <= (frame?.time ?? 0));
    const names = new Set(samples.flatMap(({ measured }) => Object.keys(measured ?? {})));
    const y = this.#chosen === "species" ? "temperature" : this.#chosen;
    const series = [...names].map((name) => ({
      name: name === this.#chosen ? "" : name,
      points: samples.flatMap(({ time, measured = {} }) =>
        Object.hasOwn(measured, name) ? [[time, measured[name]]] : [],
      ),
    }));
    return series.length ? [{ title: y, axes: { x: "time", y }, log: [], series }] : [];
  }

  /** @type {(findings: Findings, first: MeasuredPlot[]) => void} */
  #show({ numbers, notes, plots, species }, first) {
    const lines = numbers.map(
      ({ name, value, error }) =>
        `${name} ${brief(value, 4)}${error === null ? "" : ` ± ${brief(error, 2)}`}`,
    );
    element("#numbers").textContent = lines.join("\n");
    element("#measured").replaceChildren(
      ...lines.map((line) => make("p", line)),
      ...notes.map((note) => Object.assign(make("p", sentence(note)), { className: "faint" })),
    );
    const [all, colors] = [[...first, ...plots], new Map(species)];
    for (const line of all.flatMap(({ series }) => series)) line.color = colors.get(line.name);
    while (this.#plots.length < all.length) this.#addPlot();
    for (const [k, { chart, heading }] of this.#plots.entries()) {
      const plot = all.at(k);
      const xs =
        plot?.series.flatMap(({ points }) => [points[0], points.at(-1)].flatMap((end) => end?.[0] ?? [])) ??
        [];
      heading.textContent = plot?.title ?? "";
      chart.show(
        plot && xs.length ? { span: [Math.min(...xs), Math.max(...xs)], reach: 0, ...plot } : undefined,
      );
    }
  }

  #addPlot() {
    const [section, heading] = [make("section", ""), make("h2", "")];
    const canvas = Object.assign(make("canvas", ""), { role: "img", ariaLabel: "A plot of the measurement" });
    section.id = `measured-${this.#plots.length + 1}`;
    section.append(heading, canvas, Object.assign(make("p", ""), { className: "legend" }));
    element("#speeds").before(section);
    this.#plots.push({ chart: new Chart(`#${section.id}`, "", ""), heading });
  }
}
