import { spawnSync } from "node:child_process";
import { get } from "node:http";
import { expect, file, PAIR, test } from "./fixtures.js";
import { PROGRAM } from "./program.js";

const UPGRADE = {
  Connection: "upgrade",
  Upgrade: "websocket",
  "Sec-WebSocket-Version": "13",
  "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
};

/** @type {(url: string, headers: Record<string, string>) => Promise<number | undefined>} */
const status = (url, headers) =>
  new Promise((resolve, reject) => {
    const request = get(url, { headers }).on("error", reject);
    for (const event of ["response", "upgrade"]) {
      request.on(event, ({ statusCode, socket }) => {
        resolve(statusCode);
        socket.destroy();
      });
    }
  });

test("only the viewer's own Host and Origin are answered", { tag: "@socket" }, async ({ viewer }) => {
  await viewer.open();
  const { origin, port, hostname } = new URL(viewer.address);
  expect(hostname).toBe("127.0.0.1");
  for (const [headers, welcome] of [
    [{ Origin: origin }, true],
    [{ Host: `localhost:${port}`, Origin: `http://localhost:${port}` }, true],
    [{ Host: `other.example:${port}` }, false],
    [{ Host: `localhost.example:${port}`, Origin: `http://localhost.example:${port}` }, false],
    [{ Origin: "http://other.example" }, false],
    [{ Origin: "http://127.0.0.1:1" }, false],
    [{ Origin: "null" }, false],
  ]) {
    const found = [
      await status(viewer.address, headers),
      await status(`${viewer.address}socket`, { ...headers, ...UPGRADE }),
    ];
    expect(found, JSON.stringify(headers)).toEqual(welcome ? [200, 101] : [403, 403]);
  }
});

test("a scene's file may import, but text from the page can reach no other file", { tag: "@socket" }, async ({
  viewer,
  page,
}) => {
  const table = file("balls.csv", "x,y\n1,2\n");
  await viewer.open(file("scene.toml", '[import]\nfile = "balls.csv"'));
  expect((await viewer.state()).positions).toEqual([[1, 2]]);
  file("other.csv", "x,y\n3,4\n");
  for (const name of ["other.csv", table.replace("balls", "other")]) {
    await viewer.runText(`[import]\nfile = "${name}"`);
    await expect(page.getByRole("alert")).toContainText("did not come with this scene");
    expect((await viewer.state()).positions).toEqual([[1, 2]]);
  }
});

test("too many balls are refused, and endless work can be stopped", async ({ viewer, page }) => {
  await viewer.open("gas");
  await viewer.runText("[gas]\ncount = 5000000\ndimensions = 2\npacking = 0.3");
  await expect(page.getByRole("alert")).toContainText(/100,?000/);
  await page.getByLabel("Time", { exact: true }).fill("1e12");
  await page.getByLabel("Time", { exact: true }).blur();
  await page.waitForFunction(() => window.ohajiki.frame.time > 0);
  expect((await viewer.press("Escape")).time).toBeLessThan(1e12);
  expect((await viewer.press("Home")).time).toBe(0);
});

test("balls that wedge stop the run with a message, and it can be rewound", async ({ viewer, page }) => {
  await viewer.open(
    file("crush.toml", PAIR.replace('color = "red"', "mass = inf").replace("[0, 0]", "[4.5, 0]")),
  );
  expect((await viewer.seek(10)).time).toBe(3.75);
  await expect(page.locator("#message")).toHaveClass("fault");
  expect((await viewer.seek(1)).positions).toEqual([
    [-2, 0],
    [4.5, 0],
  ]);
});

test("each tab has its own run, and closing one in mid-work harms nothing", async ({ viewer, context }) => {
  await viewer.open("gas");
  const other = await context.newPage();
  await other.goto(viewer.address);
  await other.waitForFunction(() => window.ohajiki?.settled);
  await other.evaluate(() => window.ohajiki.seek(1e12));
  await other.waitForFunction(() => window.ohajiki.frame.time > 0);
  expect((await viewer.state()).time).toBe(0);
  await other.close();
  expect((await viewer.seek(1)).time).toBe(1);
});

test("a busy port is reported", { tag: "@socket" }, async ({ viewer }) => {
  await viewer.open();
  const second = spawnSync(PROGRAM, ["view", "--no-open", "--port", new URL(viewer.address).port], {
    encoding: "utf8",
  });
  expect(second).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("--port") });
});

test("Esc gives up a scene that takes too long to start, and its text is kept", async ({ viewer, page }) => {
  await viewer.open(file("pair.toml", PAIR));
  const heavy = "[gas]\ndimensions = 3\ncount = 100000\npacking = 0.6\nspread = 0.2";
  await viewer.typeText(heavy);
  await page.locator("#text").press("Control+Enter");
  await expect(page.locator("#message")).toContainText("Working");
  await page.keyboard.press("Escape");
  await expect(page.locator("#message")).toBeEmpty();
  expect((await viewer.seek(1)).positions).toHaveLength(2);
  expect(await viewer.text()).toBe(heavy);
});
