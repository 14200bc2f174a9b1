import { expect, expectNear, file, PAIR, test } from "./fixtures.js";
import { ohajiki, run } from "./program.js";

test("wherever play is paused, the balls are where `run` puts them", async ({ viewer, page }) => {
  await viewer.open("gas");
  await page.getByRole("button", { name: "Play" }).click();
  await page.waitForFunction(() => window.ohajiki.frame.time > 0.3);
  const { time, positions, collisions } = await viewer.click("Pause");
  expect({ positions, collisions }).toEqual(run("gas", time));
});

test("rewinding a chaotic gas gives the same bits", async ({ viewer, page }) => {
  await viewer.open("gas");
  const { positions } = await viewer.seek(7);
  await viewer.seek(300);
  expect((await viewer.seek(290)).positions).toEqual(run("gas", 290).positions);
  expect((await viewer.seek(7)).positions).toEqual(positions);
  await page.getByLabel("Timeline").click();
  const middle = await viewer.state();
  expect(middle.time).toBeGreaterThan(7);
  expect(middle.positions).toEqual(run("gas", middle.time).positions);
  expect((await viewer.press("Home")).positions).toEqual(run("gas", 0).positions);
});

test("the keys step to the instant of each collision, both ways", async ({ viewer, page }) => {
  await viewer.open(file("pair.toml", PAIR));
  const times = [];
  for (const key of "nnnppp") times.push((await viewer.press(key)).time);
  expect(times).toEqual([1.5, 3.75, 6, 3.75, 1.5, 1.5]);
  await expect(page.locator("#message")).toHaveText("There is no earlier collision.");
  await viewer.seek(5);
  expect((await viewer.press("p")).time).toBe(3.75);
});

test("with no collision ahead, the clock stays where it was", async ({ viewer, page }) => {
  await viewer.open(file("lone.toml", "[[ball]]\nposition = [0, 0]\nvelocity = [1, 0]"));
  await viewer.seek(2);
  expect((await viewer.click("Next collision")).time).toBe(2);
  await expect(page.locator("#message")).toContainText("No further collision");
});

test("play pauses at the scene's duration", async ({ viewer }) => {
  await viewer.open(file("pair.toml", `duration = 2\n${PAIR}`));
  for (const key of "]]]") await viewer.press(key);
  expect(await viewer.press("Space")).toMatchObject({
    time: 2,
    positions: [
      [-1, 0],
      [1, 0],
    ],
  });
});

test("balls are painted in their places through zoom and pan, light and dark", { tag: "@once" }, async ({
  viewer,
  page,
}) => {
  await viewer.open(file("pair.toml", PAIR));
  await viewer.seek(2);
  const [before, fixed] = [await viewer.pixel([-1, 0]), await viewer.pixel([1, 0])];
  await page.mouse.move(...fixed);
  await page.mouse.wheel(0, -300);
  await expect.poll(async () => (await viewer.pixel([-1, 0]))[0]).toBeLessThan(before[0] - 50);
  expectNear([await viewer.pixel([1, 0])], [fixed], 1);
  const target = await viewer.pixel([0.5, 1]);
  await viewer.drag([0, 1.5], [0.5, 1]);
  expectNear([await viewer.pixel([0, 1.5])], [target], 1);
  expect(await viewer.colorAt([-1, 0.2])).toEqual([255, 0, 0]);
  expect(await viewer.colorAt([1, 0.2])).toEqual([0, 0, 255]);
  expect(await viewer.colorAt([0.2, 0.7])).toEqual([255, 255, 255]);
  await viewer.click("Light or dark");
  expect(Math.max(...(await viewer.colorAt([0.2, 0.7])))).toBeLessThan(50);
});

test("a scene in three dimensions can be turned", async ({ viewer }) => {
  await viewer.open("gas-3d");
  const before = await viewer.pixel([0, 0, 0]);
  await viewer.drag([0, 0, 0], [3, 0, 0]);
  expect(await viewer.pixel([0, 0, 0])).not.toEqual(before);
  expect((await viewer.seek(1)).positions).toEqual(run("gas-3d", 1).positions);
});

test("the plots give the energy and the momentum, and the law of speeds holds all balls", {
  tag: "@once",
}, async ({ viewer, page }) => {
  await viewer.open(file("pair.toml", PAIR));
  await viewer.seek(4);
  await expect(page.locator("#energy .legend")).toHaveText("kinetic 2");
  await expect(page.locator("#momentum .legend span")).toHaveText(["x −2", "y 0"]);
  const moments = await page.evaluate(async () => {
    const { maxwellBoltzmann } = await import("ohajiki/plots.js");
    const speeds = Array.from({ length: 2000 }, (_, k) => (k + 0.5) / 100);
    const mean = (power, dimensions) =>
      speeds.reduce((sum, v) => sum + (v ** power * maxwellBoltzmann(v, 4, dimensions)) / 100, 0);
    return [2, 3].map((dimensions) => [mean(0, dimensions), mean(2, dimensions)]);
  });
  // The mean square speed is kT/m for each dimension.
  expectNear(
    moments,
    [
      [1, 8],
      [1, 12],
    ],
    1e-4,
  );
});

test("the stepped cradle breaks in f64 and holds in decimal, beside its ghost", async ({ viewer, page }) => {
  await viewer.open("cradle");
  const truth = (await viewer.seek(4)).positions;
  await page.getByLabel("Method").selectOption("stepped");
  const broken = await viewer.state();
  expect(broken.positions).toEqual(run("cradle", 4, "--method", "stepped").positions);
  expect(broken.note.ghost.map(([x, y]) => [x, y])).toEqual(truth);
  expect(Math.max(...truth.map(([x], ball) => Math.abs(x - broken.positions[ball][0])))).toBeGreaterThan(0.1);
  await page.getByLabel("Arithmetic").selectOption("decimal:15");
  expect((await viewer.state()).positions).toEqual(truth);
  await expect(page.locator("#gap")).toHaveText("Furthest from the true run: 0");
});

test("every example opens from the gallery, and fits a narrow window", async ({ viewer, page }) => {
  // There are several dozen.
  test.slow();
  await page.setViewportSize({ width: 360, height: 640 });
  await viewer.open();
  const names = await page
    .locator("#gallery [data-name]")
    .evaluateAll((cards) => cards.map((card) => card.dataset.name));
  expect(names).toEqual(expect.arrayContaining(["cradle", "gas-3d"]));
  expect(await page.locator("#gallery h3").allTextContents()).toContain("Billiards");
  for (const name of names) {
    await viewer.pick(name);
    expect(await viewer.text()).toBe(ohajiki("examples", name));
    await expect(page.locator("#hint")).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(360);
  }
});
