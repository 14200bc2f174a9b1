// Energy and momentum against time, and the speeds against Maxwell and Boltzmann's law.

import { Chart } from "ohajiki/chart.js";
import { roundStep } from "ohajiki/ticks.js";

/**
 * @import { Plot, Series } from "ohajiki/chart.js"
 * @import { Frame } from "ohajiki/packet.js"
 * @typedef {Pick<Frame, "time" | "kinetic" | "potential" | "momentum"> & {measured?: Record<string, number>}} Sample
 */

/** A longer history is thinned evenly. */
const MOST_SAMPLES = 2000;
/** Fewer balls than this have no distribution to speak of. */
const FEWEST_BALLS = 10;

/**
 * The density of probability of a speed, where `variance` is kT/m.
 * @type {(speed: number, variance: number, dimensions: number) => number}
 */
export function maxwellBoltzmann(speed, variance, dimensions) {
  const planar = (speed / variance) * Math.exp(-(speed ** 2) / (2 * variance));
  return dimensions === 2 ? planar : planar * speed * Math.sqrt(2 / (Math.PI * variance));
}

export class Plots {
  #energy = new Chart("#energy", "time", "energy");
  #momentum = new Chart("#momentum", "time", "momentum");
  #speeds = new Chart("#speeds", "speed", "probability density");

  /**
   * Plots the `history` that leads up to `frame`, which is in order of time, and then the frame itself.
   * @type {(frame: Frame, span: number[], history: Sample[]) => void}
   */
  draw(frame, span, history) {
    const count = history.findLastIndex(({ time }) => time < frame.time) + 1;
    const step = Math.ceil(count / MOST_SAMPLES) || 1;
    const samples = [...Array.from({ length: Math.ceil(count / step) }, (_, k) => history[k * step]), frame];
    // Rounding leaves some noise where momenta cancel, which would fill the plot if it set the scale.
    const typical = Math.sqrt(
      2 * frame.kinetic * frame.looks.reduce((sum, { mass }) => sum + (mass ?? 0), 0),
    );
    /** @type {(name: string, value: (sample: Sample) => number, noise?: number) => Series} */
    const series = (name, value, noise = 0) => ({
      name,
      now: Math.abs(value(frame)) < noise ? 0 : value(frame),
      points: samples.map((sample) => [sample.time, value(sample)]),
    });
    const energies = [series("kinetic", (sample) => sample.kinetic)];
    if (samples.some((sample) => sample.potential !== 0)) {
      energies.push(series("potential", (sample) => sample.potential));
      energies.push(series("total", (sample) => sample.kinetic + sample.potential));
    }
    this.#energy.show({ span, series: energies, reach: 0 });
    const momenta = frame.momentum.map((_, k) =>
      series("xyz"[k], (sample) => sample.momentum[k], 1e-12 * typical),
    );
    this.#momentum.show({ span, series: momenta, reach: 0.01 * typical });
    this.#speeds.show(speedsOf(frame));
  }
}

/**
 * The distribution of the speeds, or nothing where it would mean nothing.
 * @type {(frame: Frame) => Plot | undefined}
 */
function speedsOf({ stage: { dimensions, cloth }, looks, numbers, stride }) {
  /** @type {(ball: number) => number} */
  const squaredSpeed = (ball) => {
    let squared = 0;
    for (let k = dimensions; k < 2 * dimensions; k++) squared += numbers[ball * stride + k] ** 2;
    return squared;
  };
  // The frame's kinetic energy includes spin, which is no part of this temperature.
  let [count, inverseMasses, twiceEnergy] = [0, 0, 0];
  looks.forEach(({ mass }, ball) => {
    if (!mass) return;
    count += 1;
    inverseMasses += 1 / mass;
    twiceEnergy += mass * squaredSpeed(ball);
  });
  if (cloth || count < FEWEST_BALLS) return undefined;
  const temperature = twiceEnergy / (dimensions * count);
  const top = 5 * roundStep(0.7 * (Math.sqrt((temperature * inverseMasses) / count) || 1));
  const bins = count > 1000 ? 40 : 20;
  const bars = Array.from({ length: bins }, (_, k) => [((k + 0.5) * top) / bins, 0]);
  // A mixture follows the mean of its masses' curves, which an even sample of the balls gives well enough.
  /** @type {number[]} */
  const masses = [];
  for (let ball = 0, seen = 0; ball < looks.length; ball++) {
    const { mass } = looks[ball];
    if (!mass) continue;
    const bin = Math.floor((Math.sqrt(squaredSpeed(ball)) / top) * bins);
    if (bin < bins) bars[bin][1] += bins / top / count;
    if (seen++ % Math.ceil(count / 200) === 0) masses.push(mass);
  }
  // The curve has a point at the middle of each bar, so that a row of the CSV file holds both.
  const curve = Array.from({ length: temperature > 0 ? 81 : 0 }, (_, k) => (k * top) / 80).map((speed) => [
    speed,
    masses.reduce((sum, mass) => sum + maxwellBoltzmann(speed, temperature / mass, dimensions), 0) /
      masses.length,
  ]);
  const series = [
    { name: "balls", points: bars, bars: top / bins },
    { name: "Maxwell–Boltzmann", points: curve },
  ];
  return { span: [0, top], series, reach: 1.4 * Math.max(0, ...curve.map(([, density]) => density)) };
}
