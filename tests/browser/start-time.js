// Measures the one-file viewer: `node tests/browser/start-time.js`.
// It prints the file's size, and the time from opening it in a fresh browser to its first picture.

import { statSync } from "node:fs";
import { chromium } from "@playwright/test";
import { launchOptions, PAGE, PAGE_FILE } from "./program.js";

console.log(`${(statSync(PAGE_FILE).size / 1e6).toFixed(2)} MB`);
for (let round = 0; round < 5; round++) {
  const browser = await chromium.launch(launchOptions());
  const page = await browser.newPage();
  await page.goto(PAGE, { waitUntil: "commit" });
  const time = await page.waitForFunction(() => window.ohajiki?.drawn > 0 && performance.now());
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const cpu = Math.max(
    ...processInfo.filter(({ type }) => type === "renderer").map(({ cpuTime }) => cpuTime),
  );
  console.log(
    `first picture after ${((await time.jsonValue()) / 1000).toFixed(2)} s, with ${cpu.toFixed(2)} s of the tab's CPU time`,
  );
  await browser.close();
}
