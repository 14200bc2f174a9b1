// Measures the viewer: `node tests/browser/frame-rate.js [SECONDS] [ARGUMENTS OF ohajiki view]`.
// It prints the frames a second and the memory of the program (on Linux) and of the page, ten seconds at a time.

import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { chromium } from "@playwright/test";
import { launchOptions, serve } from "./program.js";

const [seconds = "10", ...scene] = process.argv.slice(2);
const disks = ["gas", "--set", "gas.count=10000", "--set", "duration=1e6"];
const { address, server } = await serve(...(scene.length ? scene : disks));
const browser = await chromium.launch(launchOptions());
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(address);
  await page.waitForFunction(() => window.ohajiki?.frame?.time > 0);
  const look = () =>
    page.evaluate(() => [performance.now() / 1000, window.ohajiki.drawn, window.ohajiki.frame.time]);
  for (let elapsed = 0; elapsed < Number(seconds); elapsed += 10) {
    const before = await look();
    await setTimeout(10_000);
    const [wall, frames, time] = (await look()).map((value, k) => value - before[k]);
    const program = readFileSync(`/proc/${server.pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)[1] / 1024;
    const { usedSize } = await (await page.context().newCDPSession(page)).send("Runtime.getHeapUsage");
    const memory = `program ${program.toFixed(0)} MiB, page ${(usedSize / 2 ** 20).toFixed(0)} MiB`;
    console.log(`${(frames / wall).toFixed(1)} frames a second at ${(time / wall).toFixed(2)}×; ${memory}`);
  }
} finally {
  await browser.close();
  server.kill();
}
