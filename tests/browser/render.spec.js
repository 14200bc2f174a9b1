import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { expect, expectNear, file, PAIR, test } from "./fixtures.js";
import { render } from "./pictures.js";
import { PROGRAM, run } from "./program.js";

test("an exported page plays offline, and agrees with `run` between its frames too", async ({
  viewer,
  page,
  context,
}) => {
  const address = render("table-unequal", "table.html", "--until", "10", "--fps", "2", "--speed", "4");
  const requests = [];
  page.on("request", (request) => !request.url().startsWith("data:") && requests.push(request.url()));
  await context.setOffline(true);
  await page.goto(address);
  expectNear((await viewer.seek(7.3)).positions, run("table-unequal", 7.3).positions, 1e-4);
  const { time, collisions } = await viewer.press("p");
  expect([-1e-9, 1e-9].map((step) => run("table-unequal", time + step).collisions)).toEqual([
    collisions - 1,
    collisions,
  ]);
  const end = await viewer.click("Play");
  expect(end.time).toBe(10);
  expectNear(end.positions, run("table-unequal", 10).positions, 1e-4);
  expect(requests).toEqual([address]);
});

test("in an exported page a title stays text, and far-off balls keep their places", async ({
  viewer,
  page,
}) => {
  const title = "</title></script><script>document.body.remove()</script> 衝突";
  const balls = [0, 2].map((x) => `[[ball]]\nposition = [${1e9 + x}, 0]\nname = "</script>"\n`).join("");
  await page.goto(render(file("far.toml", `title = "${title}"\n${balls}`), "far.html", "--until", "1"));
  expect((await viewer.state()).positions).toEqual([
    [1e9, 0],
    [1e9 + 2, 0],
  ]);
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
});

test("a still shows the time of --until, at the size that was asked for", async ({ page }) => {
  await page.goto(render(file("pair.toml", PAIR), "pair.svg", "--until", "1 + 1", "--size", "500x300"));
  expect(await page.locator("svg").boundingBox()).toMatchObject({ width: 500, height: 300 });
  const [red, blue] = await Promise.all(
    ["#ff0000", "#0000ff"].map((color) => page.locator(`circle[fill="${color}"]`).boundingBox()),
  );
  // At time 2 they are at −1 and 1. Their paths reach from −4 to 1, so −1.5 is in the middle of the picture.
  const places = [red, blue].map(({ x, width }) => (x + width / 2 - 250) / width - 1.5);
  expectNear([places], [[-1, 1]], 0.01);
});

test("the browser reads a GIF as a film of the right length", async ({ viewer, page }) => {
  const address = render(
    file("pair.toml", PAIR),
    "pair.gif",
    "--until",
    "4",
    "--speed",
    "2",
    "--fps",
    "10",
    "--size",
    "200",
  );
  const bytes = [...readFileSync(new URL(address))];
  // The decoder is only offered to a page from a safe origin, such as the viewer's.
  await viewer.open();
  const film = await page.evaluate(async (data) => {
    const decoder = new ImageDecoder({ data: new Uint8Array(data), type: "image/gif" });
    await decoder.tracks.ready;
    const { image } = await decoder.decode({ frameIndex: 20 });
    return [decoder.tracks.selectedTrack.frameCount, image.timestamp / 1e6, image.displayWidth];
  }, bytes);
  expect(film).toEqual([21, 2, 200]);
});

for (const [name, args, status, advice] of [
  ["film.jpg", [], 2, ".gif, .png"],
  ["film.gif", ["--size", "99999"], 2, "4096"],
  ["film.gif", ["--speed", "1e-9"], 2, "--speed"],
  ["film.gif", ["--speed", "-1"], 2, "positive"],
  ["film.mp4", [], 1, "ffmpeg"],
  ["nowhere/film.png", [], 2, "cannot write"],
]) {
  test(`${[name, ...args].join(" ")} with an empty PATH is refused with a remedy`, () => {
    const path = test.info().outputPath(name);
    const outcome = spawnSync(PROGRAM, ["render", "cradle", "-o", path, ...args], {
      encoding: "utf8",
      env: { PATH: "" },
    });
    expect(outcome).toMatchObject({ status, stderr: expect.stringContaining(advice) });
    expect(existsSync(path)).toBe(false);
  });
}
