import { expect, expectNear, file, test } from "./fixtures.js";
import { run } from "./program.js";

const RACK = '[table]\npreset = "pool-7ft"\nrack = "eight-ball"\n';

/** One ball in line with the cue ball and the corner pocket at the origin. */
const LAST_BALL = `
[table]
preset = "pool-7ft"
${[
  ["cue", 0.5],
  ["8", 0.25],
]
  .map(
    ([name, at]) => `[[ball]]\nname = "${name}"\nposition = [${at}, ${at}]\nradius = 0.028575\nmass = 0.17\n`,
  )
  .join("")}`;

test("a break ends where it was predicted to, and can be undone or racked again", async ({
  viewer,
  page,
}) => {
  await viewer.open(file("rack.toml", RACK));
  const racked = (await viewer.state()).positions;
  await page.getByLabel("Power").fill("6");
  await viewer.type("Top", 0.2);
  await viewer.type("Angle °", 0.5);
  const tracks = await page.evaluate(() => window.ohajiki.cue.paths.tracks);
  await page.getByLabel("Speed", { exact: true }).selectOption("30");
  const { positions } = await viewer.click("Shoot");
  expect(positions).toEqual(
    run(file("shot.toml", `${RACK}[[shot]]\nspeed = 6\nangle = 0.5\ntop = 0.2`), 60).positions,
  );
  expect(tracks.length).toBeGreaterThan(8);
  for (const { ball, points } of tracks) expect(points.at(-1).slice(0, 2)).toEqual(positions[ball]);
  expect((await viewer.click("Rack up")).positions).toEqual(racked);
  expect((await viewer.click("Undo")).positions).toEqual(positions);
  expect((await viewer.click("Undo")).positions).toEqual(racked);
});

test("aiming with the mouse pots the last ball and clears the table", { tag: "@once" }, async ({
  viewer,
  page,
}) => {
  await viewer.open(file("last.toml", LAST_BALL));
  await viewer.drag([0.3, 0.2], [0.1, 0.1]);
  expectNear([[await page.getByLabel("Angle °").evaluate((field) => field.valueAsNumber)]], [[-135]], 0.3);
  const tip = await page.locator("#tip").boundingBox();
  await page.mouse.click(tip.x + tip.width / 2, tip.y + 0.75 * tip.height);
  await expect(page.getByLabel("Top", { exact: true })).toHaveValue("-0.5");
  await page.getByLabel("Speed", { exact: true }).selectOption("10");
  expect((await viewer.press("Enter")).looks.map((look) => Boolean(look.pocketed))).toEqual([false, true]);
  await expect(page.locator("#score")).toHaveText("Potted 1 of 1: 8. The table is clear!");
});

test("a potted cue ball can be put back on the table", { tag: "@once" }, async ({ viewer, page }) => {
  await viewer.open(
    file(
      "scratch.toml",
      `${LAST_BALL.replace("[0.25, 0.25]", "[1.5, 0.5]")}[[shot]]\nspeed = 2\nangle = 225`,
    ),
  );
  const { looks } = await viewer.seek(5);
  expect(looks[0].pocketed).toBeDefined();
  await expect(page.getByRole("button", { name: "Shoot" })).toBeDisabled();
  expectNear([(await viewer.drag(looks[0].pocketed, [1, 0.5])).positions[0]], [[1, 0.5]], 0.005);
  await expect(page.getByRole("button", { name: "Shoot" })).toBeEnabled();
});

test("Enter plays one shot, from the Power slider too, however fast it is pressed", async ({
  viewer,
  page,
}) => {
  await viewer.open(file("last.toml", LAST_BALL));
  await page.getByLabel("Speed", { exact: true }).selectOption("30");
  await viewer.slide("Power", 0.5);
  await page.getByLabel("Power").press("Enter");
  expect((await viewer.text()).match(/speed =/g)).toHaveLength(1);
  await viewer.pressFast("Enter", "Enter", "Enter");
  expect((await viewer.text()).match(/speed =/g)).toHaveLength(2);
  await expect(page.locator("#message")).toBeEmpty();
});

test("an object ball is aimed at however often it is pressed, and moves only when asked", {
  tag: "@once",
}, async ({ viewer, page }) => {
  await viewer.open(file("last.toml", LAST_BALL));
  const angle = () => page.getByLabel("Angle °").evaluate((field) => field.valueAsNumber);
  await viewer.drag([0.25, 0.25]);
  await viewer.type("Angle °", 10);
  await viewer.drag([0.26, 0.24]);
  expectNear([[await angle()]], [[-132.7]], 0.5);
  expect((await viewer.drag([0.25, 0.25], [1, 0.5])).positions[1]).toEqual([0.25, 0.25]);
  expectNear([[await angle()]], [[0]], 0.5);
  await page.getByLabel("Move balls").check();
  expectNear([(await viewer.drag([0.25, 0.25], [1, 0.5])).positions[1]], [[1, 0.5]], 0.005);
});

test("the cue ball in hand stays on the cloth, and off the other balls", { tag: "@once" }, async ({
  viewer,
  page,
}) => {
  await viewer.open(file("last.toml", LAST_BALL));
  const { positions } = await viewer.drag([0.5, 0.5], [0.5, -0.06]);
  expectNear([positions[0]], [[0.5, 0.028575]], 0.003);
  expect((await viewer.drag(positions[0], [0.26, 0.25])).positions).toEqual(positions);
  await expect(page.locator("#message")).toContainText("Another ball is in the way");
});

test("in decimal, the paths are worked out until they end where the balls will", async ({ viewer, page }) => {
  const rack = `arithmetic = "decimal:30"\n${RACK}`;
  await viewer.open(file("rack.toml", rack));
  const { tracks, rest } = await page.evaluate(() => window.ohajiki.cue.paths);
  const { positions } = run(file("shot.toml", `${rack}[[shot]]\nspeed = 2`), 60);
  expect([rest, tracks.length > 8]).toEqual([true, true]);
  for (const { ball, points } of tracks) expect(points.at(-1).slice(0, 2)).toEqual(positions[ball]);
});

test("a shot from an earlier time takes the place of those after it", { tag: "@once" }, async ({
  viewer,
  page,
}) => {
  await viewer.open(file("last.toml", LAST_BALL));
  await page.getByLabel("Speed", { exact: true }).selectOption("30");
  await viewer.slide("Power", 0.2);
  for (const time of [20, 40, 10]) {
    await viewer.seek(time);
    await viewer.click("Shoot");
  }
  await expect(page.locator("#actions li")).toHaveText(["t = 10: a shot is played×"]);
  await viewer.click("Undo");
  await expect(page.locator("#actions li")).toHaveCount(2);
});

test("after Rack up the cue holds the scene's own shot, with its elevation", { tag: "@once" }, async ({
  viewer,
  page,
}) => {
  await viewer.open("swerve");
  await page.getByLabel("Speed", { exact: true }).selectOption("30");
  await viewer.click("Rack up");
  await expect(page.getByLabel("Elevation °")).toHaveValue("60");
  expect((await viewer.click("Shoot")).positions).toEqual(run("swerve", 60).positions);
  await viewer.click("Rack up");
  await viewer.type("Elevation °", 45);
  await viewer.type("Squirt", 30);
  await viewer.click("Shoot");
  expect(await viewer.text()).toMatch(/elevation = 45\nsquirt = 30/);
});
