// Measures the page's script: `node tests/browser/frame-cost.js [--no-webgl]`.
// It plays crowds at a pixel ratio of 2, and prints the CPU time that the script takes for each frame.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "@playwright/test";
import { launchOptions, ohajiki } from "./program.js";

const SCENES = { "20,000 disks": ["gas", "--set", "gas.count=20000"], "gas-3d": ["gas-3d"] };
const [WARM_UP, FRAMES] = [8, 16];

const folder = mkdtempSync(join(tmpdir(), "ohajiki-"));
const args = process.argv.includes("--no-webgl") ? ["--disable-3d-apis"] : [];
const browser = await chromium.launch({ ...launchOptions(), args });
try {
  for (const [name, scene] of Object.entries(SCENES)) {
    const film = join(folder, "film.html");
    ohajiki("render", ...scene, "-o", film, "--until", "0.1", "--speed", "0.001", "--fps", "0.1");
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, deviceScaleFactor: 2 });
    await page.goto(pathToFileURL(film).href);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    /** The frames drawn and the script's seconds, once so many more frames are drawn. */
    const after = async (frames) => {
      const goal = (await page.evaluate(() => window.ohajiki.drawn)) + frames;
      await page.waitForFunction((goal) => window.ohajiki.drawn >= goal, goal, { polling: 200, timeout: 0 });
      const drawn = await page.evaluate(() => {
        window.ohajiki.playing = false;
        return window.ohajiki.drawn;
      });
      const { metrics } = await devtools.send("Performance.getMetrics");
      await page.evaluate(() => (window.ohajiki.playing = true));
      return [drawn, metrics.find(({ name }) => name === "ScriptDuration").value];
    };
    await after(1);
    let zoom = 1;
    for (const factor of [1, 2, 2, 4]) {
      zoom *= factor;
      await page.evaluate((factor) => window.ohajiki.camera.zoom(factor), factor);
      const [before, end] = [await after(WARM_UP), await after(FRAMES)];
      const milliseconds = (1000 * (end[1] - before[1])) / (end[0] - before[0]);
      console.log(`${name}, zoomed ${zoom}×: ${milliseconds.toFixed(1)} ms a frame`);
    }
    await page.close();
  }
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
