// A scene in motion.

import { ask, Run } from "./calls.js";
import { automatic, Commands, refuseAuto } from "./commands.js";
import { InputError } from "./errors.js";
import { Collisions, trajectoryOf } from "./records.js";
import { packed, Scene, sceneOf } from "./scene.js";
import { runOf, runs, statusOf } from "./state.js";
import { number, optional, optionalCount, refuseOthers } from "./text.js";

/**
 * @import { Column } from "./calls.js"
 * @import { Cue } from "./commands.js"
 * @import { Collision, Trajectory } from "./records.js"
 * @import { Report } from "./state.js"
 * @import { Value } from "./text.js"
 *
 * @typedef {object} Choices Each is the scene's own by default.
 * @property {string} [arithmetic] "f64", "decimal", "decimal:DIGITS" or "auto".
 * @property {"event" | "stepped" | "lookahead"} [method]
 * @property {Value} [dt] The step of the last two.
 * @property {number} [digits] What "auto" must get right.
 *
 * @typedef {object} Options Those of `ohajiki run` that write no file.
 * @property {number} [maxCollisions] Stop sooner, once the run has had this many collisions in all.
 * @property {Value} [warmUp] When averages start.
 * @property {string[]} [measure] What to measure from then on, such as `["rdf"]`.
 * @property {Value} [every] The time between the samples of a trajectory.
 * @property {number} [perDecade] In place of `every`: this many samples for each factor of ten in time.
 *
 * @typedef {object} Wanted
 * @property {string | string[]} [kinds] Stop only for these kinds of collision, such as `["side", "wall"]`.
 * @property {number | string | Iterable<number | string>} [balls] Stop only where one of these takes part.
 *   A name stands for all balls that have it now.
 */

/** A run without an end in time needs one in collisions. This is far above any shot's. */
const MOST_IN_A_SHOT = 10_000_000;

/** @type {(scene: Scene, plan: object) => Run} */
function start(scene, plan) {
  const [source, files] = packed(scene);
  return new Run({ start: [source, plan] }, files);
}

/** @type {(balls: number | string | Iterable<number | string>, names: (string | null)[]) => number[]} */
function numbersOf(balls, names) {
  /** @type {Set<number | string | null>} */
  const wanted = new Set(typeof balls === "object" ? balls : [balls]);
  const known = new Set([...names, ...names.keys()]);
  for (const ball of wanted)
    if (!known.has(ball))
      throw new InputError(
        `there is no ball ${JSON.stringify(ball)}: give a name, or a number below ${names.length}`,
      );
  return [...names.keys()].filter((k) => wanted.has(k) || wanted.has(names[k]));
}

/** @type {(run: Run) => Simulation} */
const simulationOf = (run) => new Simulation(/** @type {never} */ (run));

/** A scene in motion. Its results do not depend on how the run is cut into calls. */
export class Simulation extends Commands {
  /**
   * With "auto", each call that advances starts again from time 0, in a precision that is enough for its end.
   * @param {Scene | string} scene A scene, its text, or the name of an example.
   * @param {Choices} [choices]
   */
  constructor(scene, { arithmetic, method, dt, digits, ...others } = {}) {
    super();
    refuseOthers(others);
    if (scene instanceof Run) {
      runs.set(this, scene);
      return;
    }
    const chosen = sceneOf(scene).withValues({ arithmetic, method, dt });
    const [source, files] = packed(chosen);
    if (ask({ arithmetic: source }, files).value === "auto") automatic.set(this, { scene: chosen, digits });
    else if (digits !== undefined)
      throw new InputError('digits is for arithmetic "auto": add that, or use "decimal:DIGITS"');
    runs.set(this, start(chosen, { until: "0", digits: optionalCount(digits) }));
  }

  /**
   * Advances to the time `until`, or to the scene's `duration`, and gives this simulation.
   * @param {Value} [until] A time on the scene's clock. With Infinity, it ends when nothing more will happen.
   * @param {Options} [options]
   * @returns {this}
   */
  run(until, options = {}) {
    this.#drive(until, options);
    return this;
  }

  /**
   * Advances as `run` does, and gives every collision on the way.
   * @param {Value} [until]
   * @param {Options} [options]
   * @returns {Collisions}
   */
  collisions(until, options = {}) {
    return new Collisions(this.#drive(until, options, "collisions"), this.dimensions);
  }

  /**
   * Advances as `run` does, and gives the balls at each multiple of `every`.
   * By default that is a hundredth of `until`. No time comes twice, so pieces can be joined.
   * @param {Value} [until]
   * @param {Options} [options]
   * @returns {Trajectory}
   */
  trajectory(until, options = {}) {
    const end = this.#end(until);
    const isChosen = options.every !== undefined || options.perDecade !== undefined;
    if (end === "inf" && !isChosen)
      throw new InputError("how often should it be sampled? Give `every` or `perDecade`");
    const every = isChosen ? options.every : Number(end) === 0 ? 1 : `(${end}) / 100`;
    return trajectoryOf(this.#drive(until, { ...options, every }, "samples"));
  }

  /**
   * Advances from collision to collision, up to the time `until`.
   * The simulation stands at each one's instant, just after it, so the loop may read it and give commands.
   * Collisions that are not `wanted` go by at nearly the speed of `run`.
   * @param {Value} [until]
   * @param {Wanted} [wanted]
   * @returns {Generator<Collision>}
   */
  *eachCollision(until, { kinds, balls, ...others } = {}) {
    refuseOthers(others);
    refuseAuto(this);
    const [end, { dimensions }] = [this.#end(until) ?? "inf", this];
    const nextImpact = [
      end,
      kinds && [kinds].flat(),
      balls === undefined ? null : numbersOf(balls, this.names),
    ];
    for (;;) {
      const impact = new Collisions(runOf(this).columns({ nextImpact }), dimensions);
      if (!impact.length) return;
      yield* impact;
    }
  }

  /**
   * Strikes a ball as `strike` does, advances until all are at rest, and gives what happened.
   * @param {Value} speed
   * @param {Value} angle
   * @param {Cue} [cue]
   * @returns {Collisions}
   */
  play(speed, angle, cue) {
    this.strike(speed, angle, cue);
    return this.collisions(Infinity, { maxCollisions: this.collisionCount + MOST_IN_A_SHOT });
  }

  /**
   * Gives a simulation that goes on from here by itself, just as this one would.
   * @returns {Simulation}
   */
  copy() {
    const [twin, auto] = [simulationOf(runOf(this).copy()), automatic.get(this)];
    if (auto) automatic.set(twin, auto);
    return twin;
  }

  /**
   * Gives the run as the bytes of a checkpoint, for `resume`.
   * @returns {Uint8Array}
   */
  checkpoint() {
    return runOf(this).ask("checkpoint").results[0];
  }

  /** Frees its memory now. Otherwise that waits for the garbage collector, which cannot act during a long loop. */
  dispose() {
    runOf(this).free();
  }

  /** @type {(until: Value | undefined) => string | undefined} */
  #end(until) {
    return optional(until) ?? statusOf(this).duration ?? undefined;
  }

  /** @type {(until: Value | undefined, options: Options, wanted?: "collisions" | "samples") => Record<string, Column>} */
  #drive(until, { maxCollisions, warmUp, measure, every, perDecade, ...others }, wanted) {
    refuseOthers(others);
    const end = this.#end(until);
    if (end === undefined && maxCollisions === undefined)
      throw new InputError("how long should it run? Give `until`, or Infinity to go on until all rest");
    const most = maxCollisions ?? (end === "inf" ? Number.MAX_SAFE_INTEGER : undefined);
    const auto = automatic.get(this);
    const plan = {
      until: optional(until),
      max_collisions: optionalCount(most),
      warm_up: optional(warmUp),
      measure: measure && [measure].flat(),
      every: optional(every),
      per_decade: optionalCount(perDecade),
      digits: auto?.digits,
    };
    if (auto) {
      const again = start(auto.scene, plan);
      this.dispose();
      runs.set(this, again);
    }
    const drive = { plan, collisions: wanted === "collisions", samples: wanted === "samples" };
    return runOf(this).columns({ drive });
  }
}

/**
 * Opens the bytes of a checkpoint, from `Simulation.checkpoint` or from the command.
 * @param {Uint8Array} checkpoint
 * @returns {Simulation}
 */
export function resume(checkpoint) {
  if (!(checkpoint instanceof Uint8Array))
    throw new TypeError("expected a checkpoint's bytes, as a Uint8Array");
  return simulationOf(new Run("resume", [checkpoint]));
}

/**
 * Grows the balls `to` a packing, or to "jam". Gives the grown scene and the report of its growth.
 * The largest diameter grows at `rate` thermal speeds, or at 0.01.
 * The report has what `measure` names of the grown balls, and the contacts of jammed ones.
 * @param {Scene | string} scene
 * @param {Value} to
 * @param {{rate?: Value, measure?: string[], arithmetic?: string}} [options]
 * @returns {{scene: Scene, report: Report}}
 */
export function compress(scene, to, { rate, measure, arithmetic, ...others } = {}) {
  refuseOthers(others);
  const simulation = new Simulation(scene, { arithmetic });
  try {
    refuseAuto(simulation);
    if (measure) simulation.run(0, { measure });
    const [text, report] = runOf(simulation).ask({ compress: [number(to), optional(rate)] }).value;
    return { scene: Scene.fromText(text), report: JSON.parse(report) };
  } finally {
    simulation.dispose();
  }
}
