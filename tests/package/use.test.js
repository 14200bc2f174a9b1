import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { filesIn } from "../browser/manual.js";
import { command, evaluate, inProject, ohajiki, project, read, write } from "./installed.js";

const { compress, InputError, resume, Scene, Simulation, SimulationError } = ohajiki;

/** The first ball reaches the second at time 1. They leave at −1 and 1. */
const PAIR = new Scene({
  positions: [
    [1, 1],
    [4, 1],
  ],
  velocities: [
    [2, 0],
    [0, 0],
  ],
  masses: [1, 3],
  names: ["light", 'say "heavy"'],
  box: { min: [0, 0], max: [8, 4] },
});

const near = (actual, expected) => {
  assert.equal(actual.length, expected.length);
  for (const [k, value] of expected.entries())
    assert.ok(Math.abs(actual[k] - value) < 1e-12, `${actual} is not ${expected}`);
};

for (const arithmetic of ["f64", "decimal:30"]) {
  test(`a collision follows the closed form, in ${arithmetic}`, () => {
    const simulation = new Simulation(PAIR.text, { arithmetic });
    const hits = simulation.collisions(2);
    const [before, after] = [
      [
        [2, 0],
        [0, 0],
      ],
      [
        [-1, 0],
        [1, 0],
      ],
    ];
    assert.deepEqual(
      [...hits],
      [{ time: 1, kind: "ball", ball: 0, other: 1, point: [3.5, 1], impulse: 3, before, after }],
    );
    assert.deepEqual([hits.at(-1).time, hits.at(1), hits.partners(1)], [1, undefined, [0]]);
    assert.deepEqual(simulation.positions, Float64Array.of(2, 1, 5, 1));
    assert.deepEqual(
      [simulation.time, simulation.collisionCount, simulation.names[1]],
      [2, 1, 'say "heavy"'],
    );
    assert.deepEqual(simulation.collisions(2.5).time, new Float64Array());
  });
}

test("many short calls, a copy, a checkpoint and the command's resume all equal one long call", () => {
  const [whole, pieces] = [new Simulation("gas").run(2), new Simulation("gas")];
  for (let frame = 1; frame <= 60; frame++) pieces.run(frame / 60);
  for (const simulation of [pieces.copy(), resume(pieces.checkpoint()), pieces])
    assert.deepEqual(simulation.run(2).positions, whole.positions);
  const path = write("gas.checkpoint", new Simulation("gas").run(1).checkpoint());
  const { balls } = JSON.parse(command("resume", path, "--until", "2", "--json"));
  assert.deepEqual(
    balls.flatMap(({ position }) => position),
    [...whole.positions],
  );
});

test("a trajectory unwraps to a straight line", () => {
  const box = { min: [0, 0], max: [4, 4], periodic: true };
  const simulation = new Simulation(new Scene({ positions: [[1, 1]], velocities: [3, 0], box }));
  const { times, positions, images } = simulation.trajectory(10);
  assert.equal(times.length, 101);
  near(
    times.map((_, k) => positions[2 * k] + 4 * images[2 * k]),
    [...times].map((time) => 1 + 3 * time),
  );
});

test("each command does what it says", () => {
  const simulation = new Simulation(PAIR);
  simulation.push("light", [0, 1]);
  simulation.setVelocity(1, Float64Array.of(0, -1));
  simulation.scaleVelocities(0.5);
  simulation.moveBall(1, [6, 3]);
  assert.equal(simulation.addBall([3, 3], { radius: 0.25, mass: Infinity, color: "crimson" }), 2);
  near(simulation.velocities, [1, 0.5, 0, -0.5, 0, 0]);
  assert.deepEqual(
    [[...simulation.radii], [...simulation.masses]],
    [
      [0.5, 0.5, 0.25],
      [1, 3, Infinity],
    ],
  );
  simulation.removeBall(0);
  near(simulation.positions, [6, 3, 3, 3]);

  // Each shape stands 2 from the ball's surface.
  for (const [add, speed] of [
    [(one) => one.addWall([-1, 0], [2.5, 0], { restitution: 0.5 }), -0.5],
    [(one) => one.addSegment([2.5, -1], [2.5, 1]), -1],
    [(one) => one.addCircle([3.5, 0], 1), -1],
    [(one) => one.addCircle([0, 0], 2.5, { inside: true }), -1],
    [(one) => one.addCircle([0, 0], 2.5, { arc: [-45, 45] }), -1],
  ]) {
    const one = new Simulation(new Scene({ positions: [[0, 0]], velocities: [1, 0] }));
    add(one);
    const without = one.copy();
    without.removeWall(0);
    near([...one.collisions(3).time, one.velocities[0], without.run(3).positions[0]], [2, speed, 3]);
  }
});

test("a program drives a paddle by name or by number", () => {
  const simulation = new Simulation(new Scene({ positions: [[1.5, 0]] }));
  simulation.addSegment([0, -1], [0, 1], { name: "paddle" });
  simulation.setWallVelocity("paddle", [1, 0], { duration: 1.5 });
  near(simulation.run(2).velocities, [2, 0]);
  simulation.setWallVelocity(0, [4, 0]);
  near(simulation.run(3).velocities, [6, 0]);
  assert.throws(() => simulation.setWallVelocity("bat", [1, 0]), /no shape is called/);
});

test("a tube and an ellipse are added in mid-run", () => {
  const tube = new Simulation(new Scene({ positions: [[0, 0, 0]], velocities: [1, 0, 1] }));
  tube.addCylinder([0, 0, 0], [0, 0, 1], 2.5, { inside: true });
  near(tube.run(3).positions, [1, 0, 3]);
  const oval = new Simulation(new Scene({ positions: [[0, -4]], velocities: [0.6, 0.8], radii: 0 }));
  oval.addEllipse([0, 0], [5, 3], { angle: 90, inside: true });
  near(oval.run(10).positions, [0, 4]);
});

test("a shot into a pocket drops the ball, and the table comes to rest", () => {
  const table = new Simulation(new Scene({ table: { preset: "pool-9ft" }, positions: [[0.3, 0.3]] }));
  const spun = table.copy();
  spun.setSpin(0, [0, 0, 5]);
  near(spun.spins, [0, 0, 5]);
  assert.deepEqual([table.play(1, 225).dropped, table.pocketed, table.isAtRest], [[0], [true], true]);
});

test("each tried shot ends as if played alone", () => {
  const position = new Simulation("break").run();
  const [speed, angle, cue] = [
    [0.01, 2, 3],
    Float64Array.of(0, 20, 190),
    { side: 0.2, elevation: 10, squirt: 30 },
  ];
  const tried = position.tryShots({ speed, angle, ...cue });
  for (const k of speed.keys()) {
    const alone = position.copy();
    assert.equal(tried.firstHit[k], alone.play(speed[k], angle[k], cue).partners(0)[0] ?? -1);
    assert.deepEqual(tried.positions.slice(32 * k, 32 * k + 32), alone.positions);
    assert.deepEqual(tried.pocketed.slice(16 * k, 16 * k + 16), alone.pocketed);
  }
  assert.throws(() => position.tryShots({ speed, angle: [1, 2] }), /for 3 shots, and another for 2/);
  assert.throws(() => position.strike(speed, 0), /one shot is played at a time/);
});

test("compress grows a gas to its packing", () => {
  const { scene } = compress(new Scene({ gas: { dimensions: 2, count: 30, packing: 0.2 } }), 0.5, {
    rate: 0.1,
  });
  assert.ok(Math.abs(new Simulation(scene).run(1).report().packing - 0.5) < 1e-9);
});

test("wrong input is refused by name, and changes nothing", () => {
  const [simulation, gone] = [new Simulation(PAIR).run(1), new Simulation(PAIR)];
  gone.dispose();
  const before = simulation.reportText();
  for (const [attempt, kind, words] of [
    [() => new Simulation("[[ball]]\npositon = [0, 0]"), InputError, /position/],
    [() => new Simulation("cradel"), InputError, /cradle/],
    [() => new Simulation(7), TypeError, /Scene/],
    [() => new Simulation('[import]\nfile = "balls.csv"'), InputError, /other files/],
    [() => new Simulation("[gas]\ndimensions = 3\ncount = 4e7\npacking = 0.1"), InputError, /2,?000,?000/],
    [() => new Simulation(PAIR, { digits: 5 }), InputError, /auto/],
    [() => new Simulation(PAIR, { arithmetic: "auto" }).push(0, [1, 0]), InputError, /auto/],
    [() => new Scene({ positions: [[0, 0]], masses: [1, 2] }), InputError, /mass/],
    [() => resume(Uint8Array.of(1, 2, 3)), InputError, /checkpoint/],
    [() => gone.positions, InputError, /disposed/],
    [() => simulation.run(), InputError, /how long/],
    [() => simulation.run(0.5), InputError, /already: give a later `until`$/],
    [() => simulation.run(2, { warmUp: 3 }), InputError, /^warmUp=3: /],
    [
      () => simulation.run(2, { every: 1, perDecade: 1 }),
      InputError,
      /^`perDecade` takes the place of `every`/,
    ],
    [() => simulation.run(2, { perDecade: -1 }), InputError, /whole number/],
    [() => simulation.run(2, { measure: "rfd" }), InputError, /^measure: .*rdf/],
    [() => new Simulation(PAIR.withValues({ restitution: -1 })), InputError, /^restitution=-1: /],
    [() => simulation.run(Number.NaN), InputError, /NaN/],
    [() => simulation.run(2, { max_collisions: 1 }), TypeError, /max_collisions/],
    [() => simulation.push(9, [1, 0]), InputError, /9/],
    [() => simulation.push("nobody", [1, 0]), InputError, /nobody/],
    [() => simulation.push(0, [1, 0, 0]), InputError, /2D/],
    [() => simulation.addBall([0.7, 3], { color: "bleu" }), InputError, /bleu/],
  ])
    assert.throws(attempt, (error) => error instanceof kind && words.test(error.message), String(attempt));
  assert.equal(simulation.reportText(), before);
});

test("a run that cannot go on is a SimulationError", () => {
  const wedged = new Scene({ positions: [[0.5, 2]], velocities: [1, 0], box: { min: [0, 0], max: [1, 4] } });
  assert.throws(() => new Simulation(wedged).run(1), SimulationError);
});

test("the manual's snippets give what their comments say", async () => {
  const pages = ["docs/javascript.md", "docs/tutorials/game.md"];
  for (const [name, text] of filesIn(pages[1])) write(name, text);
  // A block that starts with a file's name is only there to be imported.
  const snippets = pages.flatMap((page) => [...read(page).matchAll(/```js\n(?!\/\/ )(.*?)```/gs)]);
  assert.ok(snippets.length > 7);
  for (const [k, [, snippet]] of snippets.entries()) {
    const checked = snippet.replace(/^(.+); \/\/ (.+)$/gm, "assert.deepEqual($1, $2);");
    await evaluate(`snippet-${k}.js`, `import assert from "node:assert/strict";\n${checked}`);
  }
});

test("the types accept the game, and refuse a wrong call", () => {
  write("game.js", read(`${project}/node_modules/ohajiki/example/game.js`));
  write(
    "typed.ts",
    `import { type Collision, Simulation } from "ohajiki";
    const simulation = new Simulation("cradle", { method: "event" });
    export const positions: Float64Array = simulation.run(4).positions;
    export const hits: Collision[] = [...simulation.collisions(5)];
    // @ts-expect-error
    simulation.push(0, 1);
    // @ts-expect-error
    simulation.run(6, { warm_up: 1 });`,
  );
  const flags = "--noEmit --strict --checkJs --module nodenext --target es2023".split(" ");
  assert.equal(inProject(resolve("node_modules/.bin/tsc"), ...flags, "game.js", "typed.ts"), "");
});

test("eachCollision stops only for the kinds and the balls that are wanted", () => {
  const times = (wanted) => Array.from(new Simulation(PAIR).eachCollision(5, wanted), ({ time }) => time);
  near(times({ kinds: "side" }), [3.5, 4.5]);
  near(times({ kinds: ["side"], balls: "light" }), [3.5]);
  near(times({ balls: [1] }), [1, 4.5]);
  assert.throws(() => times({ balls: 2 }), InputError);
  assert.throws(() => times({ kinds: "walls" }), InputError);
});

test("curves and each ball's order are typed arrays", () => {
  const crystal = new Simulation("melting");
  near(crystal.orders.slice(0, 2), [1, 1]);
  const { density, temperature } = new Simulation(PAIR).run(0, { measure: ["profile"] }).curves()[
    "profile.x"
  ];
  near([density.reduce((sum, value) => sum + value) * 0.08 * 4], [2]);
  assert.ok(temperature instanceof Float64Array && Number.isNaN(temperature[0]));
});
