// The player, as a test sees it.

import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { parse } from "node:path";
import { test as base, expect } from "@playwright/test";
import { linkTo, PAGE, serve } from "./program.js";

export { expect };

/** The one-file viewer's address for an example or a scene file. */
function addressOf(scene = "", ...options) {
  if (options.length) throw new Error("only the program takes options: tag this test @socket");
  if (!scene.endsWith(".toml")) return `${PAGE}#${scene}`;
  return linkTo({ name: parse(scene).name, text: readFileSync(scene, "utf8") });
}

export class Viewer {
  /** @type {import("node:child_process").ChildProcess[]} */
  servers = [];
  address = "";
  /** Errors in the console that the test has brought about. */
  expected = /^$/;

  /**
   * @param {import("@playwright/test").Page} page
   * @param {"socket" | "worker"} [transport] Whether `open` starts `ohajiki view`, or the one-file viewer.
   */
  constructor(page, transport) {
    this.page = page;
    this.transport = transport;
  }

  /** @type {(...args: string[]) => Promise<void>} */
  async open(...args) {
    this.address = this.transport === "worker" ? addressOf(...args) : await this.#serve(...args);
    await this.page.goto("about:blank");
    await this.page.goto(this.address);
    await this.settle();
  }

  async #serve(...args) {
    const { address, server } = await serve("--port", "0", ...args);
    this.servers.push(server);
    return address;
  }

  async settle() {
    await this.page.waitForFunction(
      () => window.ohajiki?.settled && window.ohajiki.startup?.stored !== false,
    );
  }

  async reload() {
    await this.page.reload();
    return this.state();
  }

  /** Ends the program. Until it is back, the browser reports each try to reach it as an error. */
  async stopProgram() {
    const server = this.servers.at(-1);
    this.expected = /WebSocket connection/;
    server.kill();
    await once(server, "exit");
    await expect(this.page.locator("#message")).toContainText("The program has stopped");
  }

  /** Starts the program again at the same address. */
  async restartProgram(...args) {
    this.servers.push((await serve("--port", new URL(this.address).port, ...args)).server);
    await expect(this.page.locator("#message")).not.toContainText("The program has stopped");
    return this.state();
  }

  /** What the editor holds. */
  async text() {
    await this.settle();
    return this.page.locator("#text").inputValue();
  }

  /** @type {(name: string) => ReturnType<Viewer["state"]>} */
  async pick(name) {
    await this.page.getByRole("button", { name: "Examples" }).click();
    await this.page.locator(`#gallery [data-name="${name}"]`).click();
    return this.state();
  }

  /** @type {(...paths: string[]) => Promise<void>} */
  async openFiles(...paths) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.click("Open")]);
    await chooser.setFiles(paths);
  }

  /** The name and the text of the file that a button downloads. */
  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(button)]);
    return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
  }

  /** @type {(label: string, value: number) => ReturnType<Viewer["state"]>} */
  async slide(label, value) {
    await this.page.getByRole("slider", { name: label, exact: true }).fill(String(value));
    return this.state();
  }

  /** Presses keys with no time between them for an answer. */
  async pressFast(...keys) {
    await this.page.evaluate((keys) => {
      for (const key of keys)
        window.ohajiki.canvas.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    }, keys);
    return this.state();
  }

  /** What is shown, once all that was asked for is done. */
  async state() {
    await this.settle();
    return this.page.evaluate(() => {
      const { time, collisions, numbers, stride, looks, stage, note } = window.ohajiki.frame;
      const vectors = (/** @type {number} */ at) =>
        looks.map((_, ball) => [
          ...numbers.subarray(ball * stride + at, ball * stride + at + stage.dimensions),
        ]);
      return { time, collisions, looks, note, positions: vectors(0), velocities: vectors(stage.dimensions) };
    });
  }

  /** @type {(label: string, value: string | number) => ReturnType<Viewer["state"]>} */
  async type(label, value) {
    const field = this.page.getByLabel(label, { exact: true });
    await field.fill(String(value));
    await field.blur();
    return this.state();
  }

  /** @type {(time: number) => ReturnType<Viewer["state"]>} */
  seek(time) {
    return this.type("Time", time);
  }

  /** @type {(name: string) => ReturnType<Viewer["state"]>} */
  async click(name) {
    await this.page.getByRole("button", { name, exact: true }).click();
    return this.state();
  }

  /** @type {(key: string) => ReturnType<Viewer["state"]>} */
  async press(key) {
    await this.page.locator("#canvas").press(key);
    return this.state();
  }

  /**
   * The place in the window of a point of the scene.
   * @type {(point: number[]) => Promise<[number, number]>}
   */
  pixel([x, y, z = 0]) {
    return this.page.evaluate(
      (point) => {
        const { left, top } = window.ohajiki.canvas.getBoundingClientRect();
        const pixel = window.ohajiki.camera.project(point);
        return [left + pixel[0], top + pixel[1]];
      },
      [x, y, z],
    );
  }

  /** @type {(from: number[], to?: number[]) => ReturnType<Viewer["state"]>} */
  async drag(from, to = from) {
    await this.page.mouse.move(...(await this.pixel(from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.pixel(to)), { steps: 2 });
    await this.page.mouse.up();
    return this.state();
  }

  /**
   * The red, green and blue that the canvas has at a point of the scene.
   * @type {(point: number[]) => Promise<number[]>}
   */
  colorAt([x, y, z = 0]) {
    return this.page.evaluate(
      (point) => {
        const { canvas, camera } = window.ohajiki;
        const [left, top] = camera.project(point);
        return [...canvas.getContext("2d").getImageData(left, top, 1, 1).data.slice(0, 3)];
      },
      [x, y, z],
    );
  }

  /** @type {(text: string) => Promise<void>} */
  async typeText(text) {
    if (!(await this.page.locator("#text").isVisible())) await this.click("Text");
    await this.page.locator("#text").fill(text);
  }

  /** @type {(text: string) => Promise<void>} */
  async runText(text) {
    await this.typeText(text);
    await this.click("Run this text");
  }
}

export const test = base.extend({
  transport: ["socket", { option: true }],
  viewer: async ({ page, transport }, use) => {
    const viewer = new Viewer(page, transport);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    await use(viewer);
    await page.close();
    for (const server of viewer.servers) server.kill();
    expect(faults.filter((fault) => !viewer.expected.test(fault))).toEqual([]);
  },
});

/**
 * Writes a file in the running test's own folder, and gives its path.
 * @type {(name: string, text: string) => string}
 */
export function file(name, text) {
  mkdirSync(test.info().outputDir, { recursive: true });
  writeFileSync(test.info().outputPath(name), text);
  return test.info().outputPath(name);
}

/** A red ball that reaches a blue one at time 1.5, which then reaches the wall at time 3.75. */
export const PAIR = `
[box]
min = [-5, -4]
max = [5, 4]

[[ball]]
position = [-4, 0]
velocity = [2, 0]
color = "red"

[[ball]]
position = [0, 0]
color = "blue"
`;

/** @type {(actual: number[][], expected: number[][], tolerance: number) => void} */
export function expectNear(actual, expected, tolerance) {
  const near = (/** @type {number} */ value) => expect.closeTo(value, -Math.log10(2 * tolerance));
  expect(actual).toEqual(expected.map((vector) => vector.map(near)));
}
