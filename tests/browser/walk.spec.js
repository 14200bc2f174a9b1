// A seeded random walk over what the page lets a user do. `WALKS=50 STEPS=200` takes more and longer ones.

import { expect, file, PAIR, test } from "./fixtures.js";
import { run } from "./program.js";

const [WALKS, STEPS] = [Number(process.env.WALKS ?? 2), Number(process.env.STEPS ?? 40)];

const LESSON = `# A lesson
[parameters]
size = 0.5    # from 0.25 to 1 in steps of 0.25
${PAIR}
# A row of pegs.
[[circle]]
center = [-3, -3]
radius = "size / 2"
repeat = [{count = 4, step = [2, 0]}]
`;

/** Park and Miller's generator, from 0 up to 1. */
function generator(seed) {
  let state = (seed * 48271 ** 2) % 2147483647;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Each thing that a user may do, with its choices made by `random`. */
function moves(viewer, page, random) {
  const oneOf = (items) => items[Math.floor(random() * items.length)];
  const anywhere = async () => {
    const { min, max } = await page.evaluate(() => window.ohajiki.frame.stage.view);
    return [0, 1].map((k) => min[k] + (0.1 + 0.8 * random()) * (max[k] - min[k]));
  };
  const aBall = async () => oneOf((await viewer.state()).positions) ?? anywhere();
  const withTool = async (key, act) => {
    await viewer.press(key);
    await act();
    await viewer.press("1");
  };
  const typeIn = async (label, values) => {
    if (await page.getByLabel(label, { exact: true }).isVisible()) await viewer.type(label, oneOf(values));
  };
  const keys = ["n", "n", "p", "p", "z", "y", "b", "k", "Delete", "Home", ".", ",", "Escape"];
  return {
    seek: () => viewer.seek(oneOf([0, 0, 1, 2.5, 4, 7, "1/3", "never"])),
    press: () => viewer.press(oneOf(keys)),
    pressFast: () => viewer.pressFast(...Array.from({ length: 5 }, () => oneOf(keys))),
    play: async () => {
      await page.locator("#canvas").press("Space");
      await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 60)));
      await page.getByLabel("Time", { exact: true }).focus();
    },
    move: async () => viewer.drag(await aBall(), await anywhere()),
    addBall: () => withTool("2", async () => viewer.drag(await anywhere())),
    addShape: () => withTool(oneOf(["3", "4", "6"]), async () => viewer.drag(await anywhere())),
    removeAction: async () => {
      await viewer.drag(await aBall(), await anywhere());
      await viewer.seek(8);
      await oneOf(await page.getByRole("button", { name: "Take away" }).all())?.click();
    },
    setBall: async () => {
      await viewer.press("b");
      await typeIn(oneOf(["Mass", "Velocity x", "Velocity y"]), [1, 2, "3/2", -1, "x"]);
    },
    setShape: async () => {
      await viewer.press("k");
      await typeIn("Its own restitution", [0.9, 1, 5]);
    },
    restitution: () => viewer.slide("Restitution", oneOf([0.8, 0.9, 1])),
    gravity: () => typeIn("Gravity y", [0, -1, "-1/2", "down"]),
    parameter: () => typeIn("size, as a number", [0.25, 0.75, -1]),
    method: () => page.getByLabel("Method").selectOption(oneOf(["event", "event", "stepped"])),
    arithmetic: () => page.getByLabel("Arithmetic").selectOption(oneOf(["f64", "f64", "decimal:15"])),
    typeText: async () => viewer.typeText(`# A thought\n${await viewer.text()}`),
    runText: async () => viewer.runText(`${oneOf(["# Another", "fault"])}\n${await viewer.text()}`),
    example: () => viewer.pick(oneOf(["cradle", "table", "rack"])),
    reload: () => viewer.reload(),
  };
}

/** What the panels say, and the document and the frame that they should agree with. */
const readPage = (page) =>
  page.evaluate(() => {
    const { workspace, chosen } = window.ohajiki;
    const value = (selector) => document.querySelector(selector)?.value;
    const number = (label) => Number(value(`[aria-label="${label}"]`));
    return {
      text: workspace.document.text,
      time: number("Time"),
      restitution: [number("Restitution"), number("Restitution, as a number")],
      gravity: [number("Gravity x"), number("Gravity y")],
      method: value("#method"),
      arithmetic: value("#arithmetic"),
      size: document.querySelector("[aria-label=size]") && number("size"),
      counts: document.querySelector("#counts").textContent,
      actions: document.querySelectorAll("#actions li").length,
      isDraft: !document.querySelector("#draft").hidden,
      chosen,
      ball: [number("Mass"), number("Position x"), number("Velocity y")],
    };
  });

/** Where a second session, which has only the document to go by, puts the balls at `time`. */
const replay = (page, time) =>
  page.evaluate(async (time) => {
    const { Connection } = await import("ohajiki/connection.js");
    const { position } = await import("ohajiki/packet.js");
    window.witness ??= await new Promise((resolve) => {
      const connection = new Connection({
        opened: () => resolve(connection),
        showed: (frame) => frame.note.arrived && window.witnessed(frame),
        offered() {},
        closed() {},
      });
    });
    const frame = await new Promise((resolve) => {
      window.witnessed = resolve;
      const { document } = window.ohajiki.workspace;
      window.witness.ask({ kind: "change", request: () => ({ do: "load", document, time, fresh: true }) });
    });
    return frame.looks.map((_, ball) => position(frame, ball).slice(0, 2));
  }, time);

async function expectPanelsToMatchTheRun(viewer, page) {
  const { time, collisions, positions, velocities, looks, note } = await viewer.state();
  const { text, chosen, ball, ...panels } = await readPage(page);
  const written = (key, usual) =>
    text.split(/^\[\[?(?!param)/m)[0].match(new RegExp(`^${key} = ([^#\n]*)`, "m"))?.[1] ?? usual;
  const numbers = (list) =>
    list.match(/[-\d./]+/g).map((part) => part.split("/").reduce((top, bottom) => top / bottom) * 1);
  const actions = text.match(/^#@/gm)?.length ?? 0;
  expect(panels).toEqual({
    time: Number(time.toPrecision(10)),
    restitution: numbers(`${written("restitution", 1)} `.repeat(2)),
    gravity: numbers(written("gravity", "0 0")),
    method: JSON.parse(written("method", '"event"')),
    arithmetic: JSON.parse(written("arithmetic", '"f64"')),
    size: written("size") ? Number(written("size")) : null,
    counts: expect.stringMatching(
      `^${looks.length} balls? · ${collisions.toLocaleString("en")} collisions?$`,
    ),
    actions,
    isDraft: (await viewer.text()) !== text,
  });
  if (chosen !== undefined) {
    const shown = (value) => Number(value.toPrecision(5));
    expect(ball).toEqual([looks[chosen].mass, shown(positions[chosen][0]), shown(velocities[chosen][1])]);
  }
  if (note.fault || time === 0) return;
  // `ohajiki run` knows no actions.
  const expected = actions ? await replay(page, time) : run(file("now.toml", text), time).positions;
  // In decimal, the time of a collision has more digits than a time that the page can name.
  expect(positions).toEqual(expected.map((point) => point.map((part) => expect.closeTo(part, 10))));
}

for (let walk = 1; walk <= WALKS; walk++) {
  test(`walk ${walk}: the panels match the run, and undoing everything gives the first text`, async ({
    viewer,
    page,
    transport,
  }) => {
    test.setTimeout(STEPS * 5000);
    await viewer.open(file("lesson.toml", LESSON));
    // Each transport has walks of its own.
    const random = generator(2 * walk - Number(transport === "worker"));
    const all = Object.entries(moves(viewer, page, random));
    for (let step = 0; step < STEPS; step++) {
      const [name, move] = all[Math.floor(random() * all.length)];
      await test.step(`${step}: ${name}`, async () => {
        await move();
        await expectPanelsToMatchTheRun(viewer, page);
      });
    }
    await viewer.pressFast(...Array(5 * STEPS).fill("y"));
    const last = await viewer.text();
    await viewer.pressFast(...Array(5 * STEPS).fill("z"));
    expect(await viewer.text()).toBe(LESSON);
    await expectPanelsToMatchTheRun(viewer, page);
    await viewer.pressFast(...Array(5 * STEPS).fill("y"));
    expect(await viewer.text()).toBe(last);
  });
}
