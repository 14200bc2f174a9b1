// The program and the browser that the tests drive.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";

export const PROGRAM = resolve(process.env.OHAJIKI ?? "target/debug/ohajiki");

/** The one-file viewer, which ./build-web writes. */
export const PAGE_FILE = resolve("target/web/ohajiki.html");
export const PAGE = pathToFileURL(PAGE_FILE).href;

/** The link to a document with these fields, as docs/web.md describes it. */
export function linkTo(fields) {
  const document = { version: 1, name: "scene", text: "", files: {}, ...fields };
  return `${PAGE}#v1=${deflateSync(JSON.stringify(document)).toString("base64url")}`;
}

/**
 * How to launch the browser that `CHROMIUM` names, or else the `usual` one.
 * @type {(usual?: string) => {executablePath: string}}
 */
export const launchOptions = (usual = "chromium") => ({
  executablePath: execFileSync("which", [process.env.CHROMIUM ?? usual], { encoding: "utf8" }).trim(),
});

/** @type {(...args: string[]) => string} */
export const ohajiki = (...args) => execFileSync(PROGRAM, args, { encoding: "utf8", stdio: "pipe" });

/**
 * What `ohajiki run` says of a scene at a time.
 * @type {(scene: string, until: number, ...args: string[]) => {positions: number[][], collisions: number}}
 */
export function run(scene, until, ...args) {
  const report = JSON.parse(ohajiki("run", scene, "--json", "--until", String(until), ...args));
  return {
    positions: report.balls.map(({ position }) => position),
    collisions: report.ball_collisions + report.wall_collisions,
  };
}

/**
 * Starts `ohajiki view`, and gives its address.
 * @type {(...args: string[]) => Promise<{address: string, server: import("node:child_process").ChildProcess}>}
 */
export async function serve(...args) {
  const server = spawn(PROGRAM, ["view", "--no-open", ...args], { stdio: ["ignore", "pipe", "ignore"] });
  const [address] = await once(createInterface(server.stdout), "line");
  return { address, server };
}
