import { writeFileSync } from "node:fs";
import { expect, expectNear, file, PAIR, test } from "./fixtures.js";
import { run } from "./program.js";

test("a dragged ball goes on from its new place, and the past and undo keep the old", async ({ viewer }) => {
  await viewer.open(file("pair.toml", PAIR));
  await viewer.seek(1);
  expect(await viewer.drag([0, 0], [2, 0])).toMatchObject({
    time: 1,
    positions: [
      [-2, 0],
      [2, 0],
    ],
  });
  expect((await viewer.seek(0.5)).positions).toEqual([
    [-3, 0],
    [0, 0],
  ]);
  expect((await viewer.press("n")).time).toBe(2.5);
  expect(await viewer.click("Undo")).toMatchObject({
    time: 1,
    positions: [
      [-2, 0],
      [0, 0],
    ],
  });
  expect((await viewer.press("n")).time).toBe(1.5);
});

test("dragging the tip of an arrow sets the velocity", async ({ viewer, page }) => {
  await viewer.open(file("pair.toml", PAIR));
  const reach = await page.evaluate(() => window.ohajiki.arrowTime);
  expect((await viewer.drag([-4 + 2 * reach, 0], [-4 + reach, 3 * reach])).velocities[0]).toEqual([1, 3]);
});

test("mass and restitution follow the textbook, and the saved file runs alike", async ({ viewer }) => {
  await viewer.open(file("pair.toml", PAIR));
  await viewer.drag([0, 0]);
  await viewer.type("Mass", 3);
  await viewer.type("Radius", "3 / 2");
  await viewer.slide("Restitution", 0.5);
  const { name, text } = await viewer.download("Save");
  expect(name).toBe("pair.toml");
  const saved = file("saved.toml", text);
  // The centre of mass moves at 1/2, and the balls part at half the speed that they met with.
  expect(await viewer.press("n")).toMatchObject({
    time: 1,
    velocities: [
      [-0.25, 0],
      [0.75, 0],
    ],
  });
  expect((await viewer.seek(20)).positions).toEqual(run(saved, 20).positions);
});

test("an edit that makes no sense is refused, and changes nothing", async ({ viewer, page }) => {
  await viewer.open(file("pair.toml", PAIR));
  await viewer.press("b");
  expect((await viewer.type("Mass", -1)).looks[0].mass).toBe(1);
  await expect(page.locator("#message")).toContainText(/^That cannot be done.*mass/i);
  expect((await viewer.drag([0, 0], [5.3, 0])).positions[1]).toEqual([0, 0]);
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
});

test("balls are added with a click and removed with a key", async ({ viewer, page }) => {
  await viewer.open(file("pair.toml", PAIR));
  await page.getByLabel("Add a ball").check();
  expect((await viewer.drag([2, 2])).positions).toEqual([
    [-4, 0],
    [0, 0],
    [2, 2],
  ]);
  await viewer.press("b");
  expect((await viewer.press("Delete")).positions).toEqual([
    [0, 0],
    [2, 2],
  ]);
});

// The red ball's front is at −3.5, and it moves at 2.
for (const [shape, from, to, time] of [
  ["a segment", [-2, -1], [-2, 1], 0.75],
  ["a peg", [-2, 0], [-2, 0.5], 0.5],
  ["a container", [-2, 0], [1, 0], 1.5 + 0.25],
  ["an arc", [-3, 0], [-2, 0], 0.75],
]) {
  test(`${shape} that is placed is hit where it stands`, async ({ viewer, page }) => {
    await viewer.open(file("pair.toml", PAIR));
    await page.getByLabel(`Add ${shape}`).check();
    await viewer.drag(from, to);
    if (shape === "a container") await viewer.press("n");
    expectNear([[(await viewer.press("n")).time]], [[time]], 1e-12);
  });
}

test("text in the page runs, and a fault is shown at its line", async ({ viewer, page }) => {
  await viewer.open("cradle");
  await viewer.runText(PAIR.replace("velocity", "velocty"));
  await expect(page.getByRole("alert")).toContainText(/line 8.*velocity/s);
  await expect(page.locator("#text")).toHaveCSS("--fault-line", "8");
  expect((await viewer.state()).positions).toEqual(run("cradle", 0).positions);
  await viewer.runText(`title = "<b>おはじき</b>"\n${PAIR}`);
  await expect(page.getByRole("alert")).toBeHidden();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("<b>おはじき</b>");
  expect((await viewer.seek(1)).positions).toEqual([
    [-2, 0],
    [0, 0],
  ]);
});

test("saving the file reloads it, and a fault in it leaves the old scene", { tag: "@socket" }, async ({
  viewer,
  page,
}) => {
  const path = file("pair.toml", PAIR);
  await viewer.open(path);
  writeFileSync(path, `${PAIR}mass = -1`);
  await expect(page.getByRole("alert")).toContainText("line 14");
  expect((await viewer.state()).looks[1].mass).toBe(1);
  writeFileSync(path, `${PAIR}mass = 2.5`);
  await expect.poll(async () => (await viewer.state()).looks[1].mass).toBe(2.5);
  await expect(page.getByRole("alert")).toBeHidden();
});
