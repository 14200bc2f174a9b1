// Makes the pictures in docs/pictures again: `node tests/browser/manual-pictures.js [PART...]`, after `./check package`.
// The parts are gallery, films, tutorials and screens. docs/research.md has the command of its own plot.

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { chromium } from "@playwright/test";
import { filesIn, flickInGame } from "./manual.js";
import { launchOptions, ohajiki, PROGRAM, serve } from "./program.js";

const PICTURES = "docs/pictures";
const scratch = mkdtempSync(join(tmpdir(), "ohajiki-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** The options for each example whose end, with the balls' paths, is not its best picture. */
const POSES = {
  "hanging-cradle": "--until 1.2",
  table: "--until 8",
  "table-unequal": "--until 8",
  galperin: "--until 0",
  gas: "--until 2 --no-trails",
  "gas-3d": "--until 0.1 --no-trails --set gas.count=500",
  maxwell: "--until 5 --no-trails --color speed",
  droplet: "--until 200 --no-trails",
  melting: "--until 2 --no-trails --color order",
  piston: "--until 60 --no-trails",
  "heat-flow": "--until 30 --no-trails --color speed",
  effusion: "--no-trails",
  cooling: "--no-trails",
  sediment: "--no-trails",
  pile: "--no-trails",
  heap: "--no-trails",
  "shaken-bed": "--until 3 --no-trails",
  hopper: "--until 3 --no-trails",
  galton: "--no-trails",
};

/** @type {(name: string, file: string, options: string) => void} */
const render = (name, file, options) =>
  void ohajiki("render", name, "-o", `${PICTURES}/${file}`, ...options.split(" ").filter(Boolean));

function gallery() {
  for (const [name] of ohajiki("examples").matchAll(/^\S+/gm))
    render(name, `${name}.png`, `--size 300x240 ${POSES[name] ?? ""}`);
}

function films() {
  render("break", "break.gif", "--size 520 --fps 20 --until 4");
  render("hanging-cradle", "hanging-cradle.gif", "--size 520x336 --fps 20 --until 4.15");
}

/** Runs the commands of each tutorial, and takes the pictures that it shows. */
function tutorials() {
  for (const page of ["teaching", "research", "python"].map((name) => `docs/tutorials/${name}.md`)) {
    for (const [name, text] of filesIn(page)) writeFileSync(join(scratch, name), text);
    const text = readFileSync(page, "utf8");
    const env = { ...process.env, PATH: `${dirname(PROGRAM)}:${process.env.PATH}` };
    for (const [, line] of text.replaceAll("\\\n", "").matchAll(/^(?:\$ )?(ohajiki .*)/gm))
      execFileSync("bash", ["-c", line], { cwd: scratch, env });
    for (const [, name] of text.matchAll(/\]\(\.\.\/pictures\/(.+?)\)/g)) {
      const made = [join(scratch, name), join(scratch, "out", name)].find(existsSync);
      if (made) copyFileSync(made, join(PICTURES, name));
    }
  }
}

async function screens() {
  const lesson = join(scratch, "gas-laws.toml");
  writeFileSync(lesson, filesIn("docs/tutorials/teaching.md").get("gas-laws.toml"));
  const [browser, { address, server }] = [
    await chromium.launch(launchOptions()),
    await serve("--port", "0", lesson),
  ];
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 720 }, reducedMotion: "reduce" });
    await page.goto(address);
    await page.locator("#numbers").waitFor();
    await page.locator("#canvas").press("End");
    await page.waitForFunction(() => window.ohajiki.frame.time === 20 && window.ohajiki.settled);
    await page.getByText(/^PV\/NkT/).waitFor();
    await page.locator("#canvas").blur();
    await page.screenshot({ path: `${PICTURES}/gas-laws.png` });

    await flickInGame(page);
    await page.getByText("You have won 1.").waitFor();
    await page.screenshot({ path: `${PICTURES}/game.png`, clip: { x: 0, y: 0, width: 616, height: 510 } });
  } finally {
    server.kill();
    await browser.close();
  }
}

const parts = { gallery, films, tutorials, screens };
for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) await parts[part]();
