// One plot in the side panel, which can be enlarged and downloaded.

import { element, find, font, make, paint, ring, stroke, surface, trace } from "ohajiki/dom.js";
import { download } from "ohajiki/download.js";
import { brief, multiples, roundStep } from "ohajiki/ticks.js";

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {number[][]} points Pairs of x and y.
 * @property {(number | null)[] | null} [errors] The standard error of each y, if it has one.
 * @property {number} [now] The present value, for the legend.
 * @property {string} [color] Its own, as "#rrggbb".
 * @property {boolean} [dots] Whether its points are not joined.
 * @property {number} [bars] The width of its bars, if it has them.
 *
 * @typedef {object} Plot
 * @property {number[]} span The ends of the x axis.
 * @property {Series[]} series
 * @property {number} reach The y axis takes in 0 and at least this, unless it is logarithmic.
 * @property {{x: string, y: string}} [axes] Their names, if not those that the chart was made with.
 * @property {boolean[]} [log] Whether the x and the y axis are logarithmic.
 *
 * @typedef {(point: number[]) => number[]} Place From a point to its pixel.
 */

const COLORS = ["#3b82f6", "#f0654a", "#1fb387", "#f2b01e", "#a16ae8", "#1cb5d4", "#ec6aa8", "#8fb324"];
/** For the series that stand beside those with colours of their own, as in src/plot.rs. */
const GREYS = ["#64748b", "#a8b3c2", "#8c8273"];

/** @type {(series: Series[]) => string[]} */
function colorsOf(series) {
  const spare = series.some(({ color }) => color) ? GREYS : COLORS;
  let used = 0;
  return series.map(({ color }) => color ?? spare[used++ % spare.length]);
}

export class Chart {
  #section;
  #canvas;
  #legend;
  #axes;
  #enlarge = make("button", "Enlarge");
  /** @type {Plot | undefined} */
  #plot;

  /**
   * @param {string} section Picks a section that has a canvas and a legend.
   * @param {string} x The name of the x axis.
   * @param {string} y The name of the y axis.
   */
  constructor(section, x, y) {
    this.#section = element(section);
    this.#canvas = find(`${section} canvas`, HTMLCanvasElement);
    this.#legend = element(`${section} .legend`);
    this.#axes = { x, y };
    const save = make("button", "CSV");
    save.title = "Download these numbers";
    save.addEventListener("click", () => download(`${this.#section.id}.csv`, "text/csv", this.#table()));
    this.#enlarge.addEventListener("click", () => this.#resize(!this.#section.matches(".enlarged")));
    addEventListener("keydown", ({ key }) => key === "Escape" && this.#resize(false));
    const buttons = Object.assign(make("div", ""), { className: "plot-buttons" });
    buttons.append(save, this.#enlarge);
    this.#section.classList.add("plot");
    this.#canvas.before(buttons);
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
  }

  /**
   * Draws `plot`, or hides the section if there is none.
   * @type {(plot: Plot | undefined) => void}
   */
  show(plot) {
    this.#plot = plot;
    this.#section.hidden = !plot;
    if (!plot) return this.#resize(false);
    this.#axes = plot.axes ?? this.#axes;
    const colors = colorsOf(plot.series);
    const entries = plot.series.map(({ name, now }, k) => {
      const entry = make("span", now === undefined ? name : `${name} ${brief(now)}`);
      entry.style.setProperty("--swatch", colors[k]);
      return entry;
    });
    this.#legend.replaceChildren(...entries.filter((entry) => entry.textContent));
    this.#draw();
  }

  /** @type {(large: boolean) => void} */
  #resize(large) {
    this.#section.classList.toggle("enlarged", large);
    this.#enlarge.textContent = large ? "Shrink" : "Enlarge";
  }

  /** The plot as CSV, with a row for each point of its first series. */
  #table() {
    const series = (this.#plot?.series ?? []).flatMap(({ name, points, errors }) => {
      const ofErrors = points.flatMap(([x], k) => (typeof errors?.[k] === "number" ? [[x, errors[k]]] : []));
      return [{ name, points }, ...(errors ? [{ name: "error", points: ofErrors }] : [])];
    });
    // Points are matched by x, of which the last digits may differ by rounding.
    const columns = series.map(({ points }) => new Map(points.map(([x, y]) => [x.toPrecision(14), y])));
    const rows = series[0].points.map(([x]) => [
      x,
      ...columns.map((column) => column.get(x.toPrecision(14))),
    ]);
    // A spreadsheet may not take the file for UTF-8, so the dash is made plain.
    const names = series
      .map(({ name }) => (name ? `${this.#axes.y} (${name.replace("–", "-")})` : this.#axes.y))
      .map((name) => (/[",\r\n]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name));
    return [[this.#axes.x, ...names], ...rows].map((row) => `${row.join(",")}\r\n`).join("");
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (!this.#plot || !width || !height) return;
    const { span, reach, log = [] } = this.#plot;
    /** @type {(value: number, axis: number) => number} */
    const along = (value, axis) => (log[axis] ? Math.log10(value) : value);
    /** @type {(points: number[][]) => number[][]} */
    const measured = (points) =>
      points.map((point) => point.map(along)).filter((point) => point.every(Number.isFinite));
    const series = this.#plot.series.map((line) => ({
      ...line,
      points: measured(line.points),
      ranges: errorRanges(line).map(measured),
    }));
    const context = surface(this.#canvas);
    const style = getComputedStyle(this.#canvas);
    // Every length follows the size of the letters.
    const em = Number.parseFloat(style.fontSize);
    const [left, right, top, bottom] = [5.2 * em, width - 1.2 * em, 0.5 * em, height - 2.7 * em];

    const [from, to] = span.map((end) => along(end, 0));
    const values = series.flatMap(({ points, ranges }) => [...points, ...ranges.flat()].map(([, y]) => y));
    if (!log[1] || !values.length) values.push(0, reach);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const step = roundStep((most - least || 1) / (height > 20 * em ? 7 : 3));
    const [low, high] = [least - 0.08 * step, Math.max(most + 0.15 * step, least + 1.1 * step)];
    /** @type {Place} */
    const place = ([x, y]) => [
      left + ((right - left) * (x - from)) / (to - from || 1),
      bottom - ((bottom - top) * (y - low)) / (high - low),
    ];

    Object.assign(context, { font: font(em), textAlign: "right", fillStyle: style.color });
    for (const y of multiples(low, high, step)) {
      trace(context, [place([from, y]), place([to, y])]);
      context.fillText(
        brief(log[1] ? 10 ** y : y),
        left - 0.5 * em,
        place([from, y])[1] + 0.3 * em,
        3.4 * em,
      );
    }
    stroke(context, "#8893a340", 1);
    context.textAlign = "center";
    for (const x of multiples(from, to, roundStep((to - from) / 5)))
      context.fillText(log[0] ? brief(10 ** x, 2) : brief(x, 6), place([x, 0])[0], bottom + 1.2 * em);
    context.fillText(this.#axes.x, (left + right) / 2, height - 0.3 * em);
    context.save();
    context.rotate(-Math.PI / 2);
    context.fillText(
      this.#axes.y,
      -Math.max((top + bottom) / 2, context.measureText(this.#axes.y).width / 2),
      0.9 * em,
    );
    context.restore();

    const colors = colorsOf(series);
    for (const [k, { points, ranges, bars, dots }] of series.entries()) {
      for (const ends of ranges) trace(context, ends.map(place));
      stroke(context, colors[k], 0.1 * em);
      if (bars) drawBars(context, place, points, bars, colors[k]);
      else if (dots) drawDots(context, place, points, 0.25 * em, colors[k]);
      else drawLine(context, place, points, 0.175 * em, colors[k]);
    }
  }
}

/**
 * The two ends of each error bar.
 * @type {(series: Series) => number[][][]}
 */
function errorRanges({ points, errors }) {
  return points.flatMap(([x, y], k) => {
    const error = errors?.[k];
    return error ? [[y - error, y + error].map((end) => [x, end])] : [];
  });
}

/** @type {(context: CanvasRenderingContext2D, place: Place, points: number[][], width: number, color: string) => void} */
function drawBars(context, place, points, width, color) {
  for (const [x, y] of points) {
    const [[left, top], [right, bottom]] = [place([x - 0.44 * width, y]), place([x + 0.44 * width, 0])];
    context.rect(left, top, right - left, bottom - top);
  }
  paint(context, `${color}b0`);
}

/** @type {(context: CanvasRenderingContext2D, place: Place, points: number[][], width: number, color: string) => void} */
function drawLine(context, place, points, width, color) {
  trace(context, points.map(place));
  stroke(context, color, width);
  if (points.length === 1) ring(context, place(points[0]), 1.15 * width);
  paint(context, color);
}

/** @type {(context: CanvasRenderingContext2D, place: Place, points: number[][], radius: number, color: string) => void} */
function drawDots(context, place, points, radius, color) {
  for (const point of points) ring(context, place(point), radius);
  paint(context, color);
}
