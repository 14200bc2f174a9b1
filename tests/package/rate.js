// Compares the engine's speed as WebAssembly, in Node and in Chromium, with the command's:
// `OHAJIKI=target/release/ohajiki node tests/package/rate.js`.
// The three take turns. Each rate is in collisions for a second of CPU time, as the best of five runs.

import { execFileSync } from "node:child_process";
import { chromium } from "@playwright/test";
import { launchOptions, PROGRAM } from "../browser/program.js";

const COLLISIONS = 1e6;

async function runGas([module, name, maxCollisions]) {
  const { load, Simulation } = await import(module);
  new Simulation(load(name).withValues({ "gas.count": 4000 })).run(1e6, { maxCollisions }).dispose();
}

const browser = await chromium.launch(launchOptions());
const page = await browser.newPage();
await page.route("**", (route) =>
  route.fulfill({ path: `target/web${new URL(route.request().url()).pathname}` }),
);
await page.goto("http://localhost/package/package.json");
const devtools = await page.context().newCDPSession(page);
await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
const threadTime = async () =>
  (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;

/** Each runs the gas of a name, and gives the seconds that it took. */
const RUNNERS = {
  native(name) {
    const run = `"$0" run ${name} --set gas.count=4000 --until 1e6 --max-collisions ${COLLISIONS}`;
    return Number(execFileSync("bash", ["-c", `TIMEFORMAT=%U; { time ${run} &>/dev/null; } 2>&1`, PROGRAM]));
  },
  async Node(name) {
    const before = process.cpuUsage();
    await runGas(["../../target/web/package/index.js", name, COLLISIONS]);
    return process.cpuUsage(before).user / 1e6;
  },
  async Chromium(name) {
    const before = await threadTime();
    await page.evaluate(runGas, ["/package/index.js", name, COLLISIONS]);
    return (await threadTime()) - before;
  },
};

for (const name of ["gas", "gas-3d"]) {
  const rates = {};
  for (let round = 0; round < 5; round++)
    for (const [where, run] of Object.entries(RUNNERS))
      rates[where] = Math.max(rates[where] ?? 0, COLLISIONS / (await run(name)));
  for (const [where, rate] of Object.entries(rates))
    console.log(
      `${name} of 4,000, ${where}: ${(rate / 1e6).toFixed(2)} million, or ${(rate / rates.native).toFixed(2)} of native`,
    );
}
await browser.close();
