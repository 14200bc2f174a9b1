// What the page shows is what the run uses, and a press does what it seems to.

import { expect, expectNear, file, PAIR, test } from "./fixtures.js";
import { ohajiki, run } from "./program.js";

test("a setting that is changed at the end holds on replay", async ({ viewer, page }) => {
  await viewer.open(file("pair.toml", PAIR));
  await viewer.seek(3);
  await viewer.drag([3, 0], [3, 2]);
  await viewer.slide("Restitution", 0.5);
  await viewer.press("Home");
  expect((await viewer.press("n")).velocities).toEqual([
    [0.5, 0],
    [1.5, 0],
  ]);
  await viewer.seek(5);
  await page.getByLabel("Method").selectOption("stepped");
  const stepped = run(file("half.toml", `restitution = 0.5\n${PAIR}`), 2.5, "--method", "stepped");
  expect((await viewer.seek(2.5)).positions).toEqual(stepped.positions);
  await viewer.click("Undo");
  await expect(page.getByLabel("Method")).toHaveValue("event");
});

test("a setting that is refused goes back to the one in use", { tag: "@once" }, async ({ viewer, page }) => {
  await viewer.open(file("pair.toml", PAIR));
  await viewer.type("Restitution, as a number", 7);
  await expect(page.locator("#message")).toContainText("That cannot be done.");
  await expect(page.getByLabel("Restitution, as a number")).toHaveValue("1");
});

test("the command line's options are in the text, and can be changed there", { tag: "@socket" }, async ({
  viewer,
}) => {
  await viewer.open(file("pair.toml", PAIR), "--set", "restitution=0.5");
  expect(await viewer.text()).toBe(`restitution = 0.5\n${PAIR}`);
});

test("a mass that is typed goes to its own ball, whatever is clicked next", { tag: "@once" }, async ({
  viewer,
  page,
}) => {
  await viewer.open(file("pair.toml", PAIR));
  await viewer.drag([0, 0]);
  await page.getByLabel("Mass", { exact: true }).fill("5");
  expect((await viewer.drag([-4, 0])).looks.map(({ mass }) => mass)).toEqual([1, 5]);
  await expect(page.getByLabel("Mass", { exact: true })).toHaveValue("1");
});

for (const time of [0, 1]) {
  test(`removing a ball at time ${time} leaves the others their colours`, { tag: "@once" }, async ({
    viewer,
  }) => {
    await viewer.open(file("row.toml", "[[ball]]\nposition = [0, 0]\nrepeat = [{count = 3, step = [2, 0]}]"));
    const colors = ({ looks }) => looks.map(({ color }) => color);
    const before = colors(await viewer.seek(time));
    await viewer.press("b");
    expect(colors(await viewer.press("Delete"))).toEqual(before.slice(1));
  });

  test(`setting y at time ${time} leaves every digit of x`, async ({ viewer, page }) => {
    await viewer.open(file("root.toml", 'arithmetic = "decimal:50"\n[[ball]]\nposition = ["1/3", 0]'));
    await viewer.seek(time);
    await viewer.press("b");
    await viewer.type("Position y", 2);
    await page.getByRole("button", { name: "More" }).click();
    expect((await viewer.download("Save this moment")).text).toContain(`[0.${"3".repeat(50)}, 2]`);
  });
}

test("Previous retraces Next in decimal", { tag: "@socket" }, async ({ viewer }) => {
  await viewer.open("table", "--arithmetic", "decimal:15");
  const times = [];
  for (let k = 0; k < 8; k++) times.push((await viewer.press("n")).time);
  for (const time of times.slice(0, -1).reverse()) expect((await viewer.press("p")).time).toBe(time);
});

test("fast presses of Previous and Next each go by one collision", async ({ viewer }) => {
  await viewer.open("gas");
  const { collisions } = await viewer.seek(10);
  expect((await viewer.pressFast("p", "p", "p")).collisions).toBe(collisions - 2);
  expect((await viewer.pressFast("n", "p", "n", "n")).collisions).toBe(collisions);
});

test("the time box shows the time that is shown, whatever was typed", { tag: "@once" }, async ({
  viewer,
  page,
}) => {
  await viewer.open(file("pair.toml", PAIR));
  const box = page.getByLabel("Time", { exact: true });
  for (const [typed, key, time] of [
    ["1/2", "Enter", 0.5],
    ["2,5", "Enter", 2.5],
    ["soon", "Enter", 2.5],
    ["1e60", "Enter", 2.5],
    ["", "Enter", 2.5],
    ["7", "Escape", 2.5],
    ["-1", "Enter", 0],
  ]) {
    await box.fill(typed);
    await box.press(key);
    expect((await viewer.state()).time, typed).toBe(time);
    await expect(box).toHaveValue(String(time));
  }
});

test("Esc in the time box stops the way to a far time", async ({ viewer, page }) => {
  await viewer.open("gas");
  await page.getByLabel("Time", { exact: true }).fill("1e12");
  await page.keyboard.press("Enter");
  await page.waitForFunction(() => window.ohajiki.frame.time > 0);
  await page.keyboard.press("Escape");
  const { time } = await viewer.state();
  expect(Number(await page.getByLabel("Time", { exact: true }).inputValue())).toBeCloseTo(time, 5);
});

test("typing a collision's time as it is shown gives the state after it", async ({ viewer, page }) => {
  await viewer.open("table");
  for (let k = 0; k < 5; k++) {
    const { velocities } = await viewer.press("n");
    const shown = await page.getByLabel("Time", { exact: true }).inputValue();
    await viewer.press("Home");
    expect((await viewer.seek(shown)).velocities).toEqual(velocities);
    await viewer.press(".");
  }
});

test("the plots hold the whole run up to a time that is typed", async ({ viewer, page }) => {
  await viewer.open("cooling");
  await viewer.seek(20);
  const samples = await page.evaluate(() => window.ohajiki.history);
  expect(samples.length).toBeGreaterThan(100);
  const { time, kinetic } = samples[50];
  expect(kinetic).toBe(
    JSON.parse(ohajiki("run", "cooling", "--json", "--until", String(time))).kinetic_energy,
  );
});

test("in a crowd a drag pans, and only a disk that is chosen moves", { tag: "@once" }, async ({ viewer }) => {
  await viewer.open(
    file(
      "crowd.toml",
      "[[ball]]\nposition = [0, 0]\nrepeat = [{count = 8, step = [2, 0]}, {count = 8, step = [0, 2]}]",
    ),
  );
  const [{ positions }, target] = [await viewer.state(), await viewer.pixel([5, 5])];
  expect((await viewer.drag([4, 4], [5, 5])).positions).toEqual(positions);
  expectNear([await viewer.pixel([4, 4])], [target], 1);
  await viewer.drag([4, 4]);
  expect((await viewer.drag([4, 4], [5, 5])).positions[18]).toEqual([5, 5]);
});

test("a tap chooses the ball beneath it, and not the owner of an arrow that ends there", {
  tag: "@once",
}, async ({ viewer, page }) => {
  await viewer.open(file("pair.toml", PAIR));
  const tip = [-4 + 2 * (await page.evaluate(() => window.ohajiki.arrowTime)), 0];
  await viewer.drag([0, 0], [tip[0] + 0.2, 0]);
  for (const point of [tip, [-4, 0], tip]) {
    await viewer.drag(point);
    await expect(page.locator("#chosen h2")).toHaveText(point === tip ? "Ball 1" : "Ball 0");
  }
});
