// No ordinary action loses work: it is kept, or one Undo brings it back.

import { utimesSync, writeFileSync } from "node:fs";
import { expect, file, PAIR, test } from "./fixtures.js";
import { ohajiki, run } from "./program.js";

const MOVED = PAIR.replace("[0, 0]", "[2, 1]");

/** Opens PAIR and moves its blue ball. */
async function openAndMove(viewer) {
  const path = file("pair.toml", PAIR);
  await viewer.open(path);
  await viewer.drag([0, 0], [2, 1]);
  expect(await viewer.text()).toBe(MOVED);
  return path;
}

test("the mouse and the editor change one text, with one history", async ({ viewer }) => {
  await openAndMove(viewer);
  await viewer.seek(1);
  await viewer.drag([2, 1], [3, 2]);
  const texts = [PAIR, MOVED, await viewer.text()];
  texts.push(`gravity = [0, -1]\n${texts[2]}`);
  await viewer.runText(texts[3]);
  expect((await viewer.seek(0)).positions[1]).toEqual([2, 1]);
  // It was put at a height of 2 at time 1, when it was falling at 1.
  expect((await viewer.seek(2)).positions[1]).toEqual([3, 0.5]);
  for (const text of texts.slice(0, -1).reverse()) {
    await viewer.click("Undo");
    expect(await viewer.text()).toBe(text);
  }
  for (const text of texts.slice(1)) {
    await viewer.click("Redo");
    expect(await viewer.text()).toBe(text);
  }
});

test("walls that are drawn at the end are there from the start, and outlast other edits", async ({
  viewer,
  page,
}) => {
  await viewer.open(file("pair.toml", PAIR));
  await viewer.seek(3);
  await page.getByLabel("Add a segment").check();
  await viewer.drag([-2, -1], [-2, 1]);
  await viewer.press("Home");
  await page.getByLabel("Add a ball").check();
  await viewer.drag([3, 3]);
  expect((await viewer.press("n")).time).toBe(0.75);
});

test("a change early in the run leaves the later ones", async ({ viewer, page }) => {
  await viewer.open(file("pair.toml", PAIR));
  await viewer.seek(3);
  await page.getByLabel("Add a ball").check();
  await viewer.drag([3, 3]);
  await viewer.seek(1);
  await viewer.drag([-3, 3]);
  expect((await viewer.seek(4)).positions.slice(2)).toEqual([
    [-3, 3],
    [3, 3],
  ]);
  await viewer.click("Take away: t = 1: a ball is added");
  expect((await viewer.state()).positions.slice(2)).toEqual([[3, 3]]);
});

test("a reload keeps the document, the time, typed text and the history", async ({ viewer }) => {
  await openAndMove(viewer);
  const before = await viewer.seek(2);
  await viewer.typeText(`${MOVED}mass = `);
  await viewer.settle();
  expect(await viewer.reload()).toMatchObject({ time: 2, positions: before.positions });
  for (const text of [`${MOVED}mass = `, MOVED, PAIR]) {
    expect(await viewer.text()).toBe(text);
    await viewer.press("z");
  }
});

test("a new tab has the last one's work behind its Undo", async ({ viewer, page }) => {
  await openAndMove(viewer);
  await page.evaluate(() => sessionStorage.clear());
  await viewer.reload();
  await expect(page.locator("#message")).toContainText("Undo brings back");
  expect(await viewer.text()).toBe(PAIR);
  expect((await viewer.click("Undo")).positions[1]).toEqual([2, 1]);
});

test("with the program stopped Save works, and the page goes on when it is back", { tag: "@socket" }, async ({
  viewer,
}) => {
  const path = await openAndMove(viewer);
  await viewer.seek(1);
  await viewer.stopProgram();
  expect((await viewer.download("Save")).text).toBe(MOVED);
  expect((await viewer.restartProgram(path)).time).toBe(1);
  expect((await viewer.seek(2)).positions).toEqual([
    [0, 0],
    [2, 1],
  ]);
  await viewer.click("Undo");
  expect(await viewer.text()).toBe(PAIR);
});

test("one Undo brings back work, and typed text, from whatever replaced it", async ({ viewer }) => {
  await openAndMove(viewer);
  const replacements = [
    () => viewer.pick("gas"),
    () => viewer.click("Take present state"),
    () => viewer.slide("Gravity", 1),
  ];
  await viewer.click("Text");
  for (const text of [MOVED, `${MOVED}# unfinished`]) {
    if (text !== MOVED) await viewer.typeText(text);
    for (const replace of replacements) {
      await replace();
      expect(await viewer.text()).not.toBe(text);
      expect((await viewer.click("Undo")).positions[1]).toEqual([2, 1]);
      expect(await viewer.text()).toBe(text);
    }
  }
});

test("a watched file replaces nothing unless it has changed, and then one Undo goes back", {
  tag: "@socket",
}, async ({ viewer, page }) => {
  const path = await openAndMove(viewer);
  await page.evaluate(() => {
    const { startup } = window.ohajiki;
    const offered = startup.offered.bind(startup);
    startup.offered = (offer) => offered(offer).then(() => (window.wasOffered = true));
  });
  utimesSync(path, new Date(), new Date(0));
  await page.waitForFunction(() => window.wasOffered);
  expect(await viewer.text()).toBe(MOVED);
  writeFileSync(path, `${PAIR}mass = 2`);
  await expect(page.locator("#message")).toContainText("The file has changed");
  await viewer.click("Undo");
  expect(await viewer.text()).toBe(MOVED);
});

test("an imported file is watched too, and stays imported through edits", { tag: "@socket" }, async ({
  viewer,
}) => {
  file("balls.csv", "x,y\n1,2\n");
  await viewer.open(file("scene.toml", '[import]\nfile = "balls.csv"\n'));
  file("balls.csv", "x,y\n3,4.5\n");
  await expect.poll(async () => (await viewer.state()).positions).toEqual([[3, 4.5]]);
  await viewer.slide("Gravity", 1);
  expect((await viewer.seek(1)).positions).toEqual([[3, 4]]);
  expect(await viewer.text()).toContain("[import]");
});

test("Save gives the experiment, and the moment is saved apart", async ({ viewer, page }) => {
  await viewer.open("galperin");
  const { positions } = await viewer.seek(3);
  expect(await viewer.download("Save")).toEqual({
    name: "galperin.toml",
    text: ohajiki("examples", "galperin"),
  });
  await page.getByRole("button", { name: "More" }).click();
  const { name, text } = await viewer.download("Save this moment");
  expect(name).toBe("galperin-at-3.toml");
  expect(run(file(name, text), 0).positions).toEqual(positions);
});

test("Open takes a saved experiment with its actions, a particle file, or a scene with its import", async ({
  viewer,
  page,
}) => {
  const positions = async () => (await viewer.state()).positions;
  await viewer.open(file("pair.toml", PAIR));
  await viewer.seek(1);
  await viewer.drag([0, 0], [2, 0]);
  const end = (await viewer.seek(9)).positions;
  const saved = file("saved.toml", (await viewer.download("Save")).text);

  const table = file("balls.csv", "x;y\r\n1,5;2\r\n");
  await viewer.openFiles(table);
  await expect.poll(positions).toEqual([[1.5, 2]]);
  const importing = file("scene.toml", '[[ball]]\nposition = [0, 0]\n[import]\nfile = "data/balls.csv"');
  await viewer.openFiles(importing);
  await expect(page.locator("#message")).toContainText("choose both files");
  await viewer.openFiles(table, importing);
  await expect.poll(positions).toHaveLength(2);
  expect((await viewer.reload()).positions[1]).toEqual([1.5, 2]);

  await viewer.openFiles(saved);
  await expect.poll(async () => (await positions())[0]).toEqual([-4, 0]);
  expect((await viewer.seek(9)).positions).toEqual(end);
});
