// Compares the package's speed with the command's: `OHAJIKI=target/release/ohajiki node tests/package/rate.js`.
// Each rate is in collisions for a second of CPU time, as the best of three runs.

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { load, Simulation } from "../../target/web/package/index.js";

const PROGRAM = resolve(process.env.OHAJIKI ?? "target/release/ohajiki");
const COLLISIONS = 3e6;

function nativeSeconds(name) {
  const run = `"$0" run ${name} --set gas.count=4000 --until 1e6 --max-collisions ${COLLISIONS} >/dev/null`;
  return Number(execFileSync("bash", ["-c", `TIMEFORMAT=%U; { time ${run} 2>&1; } 2>&1`, PROGRAM]));
}

function webSeconds(name) {
  const before = process.cpuUsage();
  new Simulation(load(name).withValues({ "gas.count": 4000 }))
    .run(1e6, { maxCollisions: COLLISIONS })
    .dispose();
  return process.cpuUsage(before).user / 1e6;
}

for (const name of ["gas", "gas-3d"]) {
  const [native, web] = [nativeSeconds, webSeconds].map(
    (time) => COLLISIONS / Math.min(time(name), time(name), time(name)) / 1e6,
  );
  console.log(
    `${name} of 4,000: ${web.toFixed(2)} million, against ${native.toFixed(2)} natively: ${(web / native).toFixed(2)}`,
  );
}
