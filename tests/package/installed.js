// The npm package as a user has it: packed, and installed in a project outside the checkout.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

export const project = mkdtempSync(join(tmpdir(), "ohajiki-"));
process.on("exit", () => rmSync(project, { recursive: true }));

/** Runs a program in the project, and gives what it prints. */
export const inProject = (program, ...args) =>
  execFileSync(program, args, { cwd: project, encoding: "utf8" });

/** Writes a file in the project, and gives its path. */
export function write(name, text) {
  writeFileSync(join(project, name), text);
  return join(project, name);
}

export const read = (path) => readFileSync(path, "utf8");

/** Runs a module in the project, and gives what it exports. */
export const evaluate = (name, text) => import(pathToFileURL(write(name, text)).href);

write("package.json", '{"type": "module"}');
const tarball = inProject("npm", "pack", "--silent", resolve("target/web/package")).trim();
inProject("npm", "install", "--silent", "--offline", "--no-audit", tarball);

export const ohajiki = await evaluate("all.js", 'export * from "ohajiki";');

/** What the native command prints. */
export const command = (...args) =>
  execFileSync(resolve(process.env.OHAJIKI ?? "target/debug/ohajiki"), args, {
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 1 << 28,
  });
