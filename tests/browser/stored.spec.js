// Links and saved pages of every version, which each later release must open.

import { readFileSync } from "node:fs";
import { expect, expectNear, test } from "./fixtures.js";
import { PAGE } from "./program.js";

const path = (name) => `tests/browser/fixtures/${name}`;
const stored = (name) => readFileSync(path(name), "utf8");

/** An imported ball hits ball 0 at time 1.5 and stops. At time 2 a change on the way sends ball 0 up. */
async function expectLesson(viewer) {
  await expect(viewer.page.locator("#text")).toHaveValue(stored("lesson-1.toml"));
  expectNear(
    (await viewer.seek(3)).positions,
    [
      [5, 1],
      [3, 0],
    ],
    1e-12,
  );
}

test("a link of version 1 opens whole", async ({ viewer, page, transport }) => {
  test.skip(transport === "socket", "links lead to the one-file viewer");
  await page.goto(PAGE + stored("link-1.txt").trim());
  await expectLesson(viewer);
});

test("Open takes the scene from a saved page of version 1", async ({ viewer }) => {
  await viewer.open();
  await viewer.openFiles(path("page-1.html"));
  await expectLesson(viewer);
});
