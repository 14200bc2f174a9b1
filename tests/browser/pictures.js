// Making pictures, and looking at them.

import { pathToFileURL } from "node:url";
import { file } from "./fixtures.js";
import { ohajiki } from "./program.js";

/** Runs `ohajiki render`, and gives the address of the file. */
export function render(scene, name, ...args) {
  const path = file(name, "");
  ohajiki("render", scene, "-o", path, ...args);
  return pathToFileURL(path).href;
}

/** The red, green and blue that the user sees at each of these pixels of the scene, whichever canvas holds it. */
export async function colorsAt(page, pixels) {
  const clip = await page.locator("#canvas").boundingBox();
  const png = (await page.screenshot({ clip, scale: "css" })).toString("base64");
  return page.evaluate(
    async ([png, pixels]) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      return pixels.map(([x, y]) => [...context.getImageData(x, y, 1, 1).data.slice(0, 3)]);
    },
    [png, pixels],
  );
}

/** The balls that show, from the back to the front. */
export const spritesIn = (page) =>
  page.evaluate(() => window.ohajiki.sprites.map(({ ball, x, y, radius }) => ({ ball, x, y, radius })));
