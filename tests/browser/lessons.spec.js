// What a teacher makes a lesson with: shapes, sliders, and the numbers of a collision.

import { expect, file, PAIR, test } from "./fixtures.js";

// The red ball's front is at −3.5, and it moves at 2. Each shape is dragged 1 to the right, then by a handle.
for (const [noun, table, grip, [handle, to], times] of [
  [
    "Segment",
    "[[segment]]\nfrom = [-2, 0]\nto = [-2, 3]",
    [-2, 2],
    [
      [-1, 0],
      [-1, 1],
    ],
    [1.25, 1.5],
  ],
  [
    "Peg",
    "[[circle]]\ncenter = [-2, 0]\nradius = 0.25",
    [-2, 0],
    [
      [-0.75, 0],
      [-0.5, 0],
    ],
    [1.125, 1],
  ],
  [
    "Arc",
    "[[circle]]\ncenter = [-4, 0]\nradius = 2\narc = [-90, 90]",
    [-4 + Math.SQRT2, Math.SQRT2],
    [
      [-3, -2],
      [-1, 2],
    ],
    [1.25, 1.5],
  ],
]) {
  test(`a ${noun.toLowerCase()} can be dragged, reshaped and deleted`, async ({ viewer, page }) => {
    await viewer.open(file("pair.toml", `${PAIR}\n${table}\n`));
    await viewer.drag(grip, [grip[0] + 1, grip[1]]);
    await expect(page.locator("#chosen h2")).toHaveText(noun);
    expect((await viewer.press("n")).time).toBe(times[0]);
    await viewer.press("Home");
    await viewer.drag(handle, to);
    expect((await viewer.press("n")).time).toBe(times[1]);
    await viewer.press("Delete");
    expect(await viewer.text()).toBe(PAIR);
  });
}

test("the box and a wall can be chosen, reshaped and deleted", async ({ viewer }) => {
  await viewer.open(file("pair.toml", `${PAIR}\n[[wall]]\nnormal = [0, 2]\noffset = 6\n`));
  await viewer.drag([2, -3], [2, -2]);
  expect(await viewer.text()).toContain("normal = [0, 2]\npoint = [0, -2]");
  await viewer.click("Remove");
  await viewer.drag([5, 2]);
  await viewer.drag([5, 4], [3, 3]);
  await viewer.type("Its own restitution", 0.5);
  expect(await viewer.text()).toBe(PAIR.replace("[5, 4]", "[3, 3]\nrestitution = 0.5"));
  expect((await viewer.seek(3)).velocities[1]).toEqual([-1, 0]);
  await viewer.press("Delete");
  expect((await viewer.seek(9)).positions[1]).toEqual([15, 0]);
});

test("one peg of a grid goes alone, and a shape keeps the expressions that a drag leaves", async ({
  viewer,
  page,
}) => {
  const shapes = () => page.evaluate(() => window.ohajiki.playback.scene.shapes.length);
  await viewer.open("galton");
  const count = await shapes();
  await viewer.drag([0, 7.5]);
  await viewer.press("Delete");
  expect(await shapes()).toBe(count - 1);
  await viewer.pick("stadium");
  await viewer.drag([0.5, 1], [0.5, 0.75]);
  expect(await viewer.text()).toContain('from = ["-half", 0.75]\nto = ["half", 0.75]');
});

test("gravity has a slider and a vector", async ({ viewer }) => {
  await viewer.open(file("pair.toml", PAIR));
  await viewer.seek(1);
  expect((await viewer.slide("Gravity", 2)).positions[1]).toEqual([0, -1]);
  expect((await viewer.type("Gravity x", "1/2")).positions[1]).toEqual([0.25, -1]);
  expect(await viewer.text()).toBe(`gravity = ["1/2", -2]\n${PAIR}`);
});

test("a parameter's slider changes the run, and a whole drag is one step for Undo", async ({
  viewer,
  page,
}) => {
  await viewer.open("galperin");
  const text = await viewer.text();
  await viewer.seek(100);
  await expect(page.locator("#count strong")).toHaveText("3141");
  const { x, y, width, height } = await page.getByRole("slider", { name: "digits" }).boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  for (const [share, count] of [
    [0.35, "314"],
    [0.2, "31"],
  ]) {
    await page.mouse.move(x + share * width, y + height / 2);
    await expect(page.locator("#count strong")).toHaveText(count);
  }
  await page.mouse.up();
  expect(await viewer.text()).toBe(text.replace("digits = 4", "digits = 2"));
  expect((await viewer.click("Undo")).collisions).toBe(3141);
  await expect(page.getByRole("slider", { name: "digits" })).toHaveValue("4");
});

test("the table gives the last collision before the time shown", async ({ viewer, page }) => {
  await viewer.open(file("pair.toml", `restitution = 0.5\n${PAIR}mass = 3`));
  await viewer.seek(2);
  const rows = await page
    .locator("#impact tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" | ")));
  // The centre of mass moves at 1/2, and the balls part at half the speed that they met with.
  expect(rows).toEqual([
    "ball 0",
    "before | 2, 0 | 2, 0 | 2",
    "after | −0.25, 0 | −0.25, 0 | 0.0313",
    "ball 1",
    "before | 0, 0 | 0, 0 | 0",
    "after | 0.75, 0 | 2.25, 0 | 0.844",
    "total",
    "before |  | 2, 0 | 2",
    "after |  | 2, 0 | 0.875",
  ]);
  await viewer.seek(1);
  await expect(page.locator("#impact table")).toBeHidden();
});

test("a shape that does not fit at the start is refused, and the message says when", async ({
  viewer,
  page,
}) => {
  await viewer.open(file("pair.toml", PAIR));
  await viewer.seek(1);
  await page.getByLabel("Add a peg").check();
  await viewer.drag([-4, 0], [-4, 0.5]);
  await expect(page.locator("#message")).toContainText(/a peg.*must fit at time 0/);
  expect(await viewer.text()).toBe(PAIR);
});

test("in 3D a click chooses a wall by its pane, or a sphere in front of that", async ({ viewer, page }) => {
  const shapes =
    "[[wall]]\nnormal = [0, 0, 1]\npoint = [40, 0, 0]\n[[circle]]\ncenter = [0, 0, 1]\nradius = 0.5";
  await viewer.open(file("room.toml", `[[ball]]\nposition = [3, 3, 3]\n${shapes}`));
  for (const [point, noun] of [
    [[2, 1, 0], "Wall"],
    [[0, 0, 1], "Peg"],
  ]) {
    await viewer.drag(point);
    await expect(page.locator("#chosen h2")).toHaveText(noun);
  }
  await viewer.type("Centre z", 2);
  expect(await viewer.text()).toContain("center = [0, 0, 2]");
});
