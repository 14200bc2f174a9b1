// A crowd without WebGL. Small balls are copied straight into pixels, which is much faster than as many paths.
//
// A pixel is one number with red in its lowest byte and opacity in its highest, as on little-endian machines.

/** @import { Sprite } from "ohajiki/balls.js" */

/** Places and radii are rounded to this part of a pixel, and haze to so many steps, so that balls can share a stamp. */
const [PARTS, HAZES] = [4, 16];
/** The greatest radius, in the screen's pixels, for which a stamp is faster than a path. */
export const LARGEST_STAMP = 16;
const MOST_STAMPS = 5000;

const layer = document.createElement("canvas");
let image = new ImageData(1, 1);
/** @type {Map<number, Int32Array>} */
const stamps = new Map();
/** The background that the stamps' haze was mixed from. */
let stampedOn = "";

/**
 * Draws `sprites` in order, as lit spheres if `round`, and otherwise as disks with a darker rim.
 * @type {(context: CanvasRenderingContext2D, sprites: Sprite[], round: boolean, paper: number[]) => void}
 */
export function stampBalls(context, sprites, round, paper) {
  const { width, height } = context.canvas;
  if (image.width !== width || image.height !== height) {
    image = new ImageData(width, height);
    Object.assign(layer, { width, height });
  }
  if (stampedOn !== paper.join() || stamps.size > MOST_STAMPS) stamps.clear();
  stampedOn = paper.join();
  const pixels = new Int32Array(image.data.buffer).fill(0);
  const fine = devicePixelRatio * PARTS;
  let first = width;
  let last = 0;
  for (const sprite of sprites) {
    const x = Math.round(sprite.x * fine);
    const y = Math.round(sprite.y * fine);
    const radius = Math.round(sprite.radius * fine);
    const haze = Math.floor(sprite.haze * HAZES);
    const { color } = sprite.look;
    const reach = Math.ceil(radius / PARTS);
    const left = Math.floor(x / PARTS) - reach;
    const top = Math.floor(y / PARTS) - reach;
    const size = 2 * reach + 1;
    const [column, row] = [x - left * PARTS, y - top * PARTS];
    const form =
      (((radius * PARTS + (column % PARTS)) * PARTS + (row % PARTS)) * HAZES + haze) * 2 + Number(round);
    const key = form * 2 ** 32 + (pack(color[0], color[1], color[2], color[3]) >>> 0);
    let stamp = stamps.get(key);
    if (!stamp) {
      const style = { radius: radius / PARTS, color, round, haze: haze / HAZES, paper };
      stamp = makeStamp(size, column / PARTS, row / PARTS, style);
      stamps.set(key, stamp);
    }
    press(pixels, width, stamp, size, left, top);
    first = Math.min(first, Math.max(0, left));
    last = Math.max(last, Math.min(width, left + size));
  }
  // A box seldom fills a wide window, so only the columns that have balls are passed on.
  layer.getContext("2d")?.putImageData(image, 0, 0, first, 0, last - first, height);
  context.save();
  context.resetTransform();
  context.drawImage(layer, first, 0, last - first, height, first, 0, last - first, height);
  context.restore();
}

/** @typedef {{radius: number, color: number[], round: boolean, haze: number, paper: number[]}} Style */

/**
 * A square picture of one ball, with its centre at (x, y).
 * @type {(size: number, x: number, y: number, style: Style) => Int32Array}
 */
const makeStamp = (size, x, y, style) =>
  new Int32Array(size * size).map((_, k) =>
    shade((k % size) + 0.5 - x, Math.floor(k / size) + 0.5 - y, style),
  );

/** @type {(pixels: Int32Array, width: number, stamp: Int32Array, stampWidth: number, left: number, top: number) => void} */
function press(pixels, width, stamp, stampWidth, left, top) {
  const rows = Math.min(stamp.length / stampWidth, pixels.length / width - top) | 0;
  const columns = Math.min(stampWidth, width - left);
  for (let row = Math.max(0, -top); row < rows; row++) {
    for (let column = Math.max(0, -left); column < columns; column++) {
      const pixel = stamp[row * stampWidth + column];
      if (pixel === 0) continue;
      const at = (top + row) * width + left + column;
      pixels[at] = pixels[at] === 0 || pixel >>> 24 === 255 ? pixel : blend(pixel, pixels[at]);
    }
  }
}

/** @type {(red: number, green: number, blue: number, opacity: number) => number} */
const pack = (red, green, blue, opacity) => red | (green << 8) | (blue << 16) | (opacity << 24);

/**
 * The pixel at (dx, dy) from a ball's centre.
 * @type {(dx: number, dy: number, style: Style) => number}
 */
function shade(dx, dy, { radius, color, round, haze, paper }) {
  const depth = radius + 0.5 - Math.sqrt(dx * dx + dy * dy);
  const opacity = Math.min(depth, 1) * color[3];
  if (opacity < 1) return 0;
  const away = Math.sqrt((dx / radius + 0.28) ** 2 + (dy / radius + 0.36) ** 2) / 1.5;
  const shine = round ? Math.max(0, 0.5 - 1.25 * away) : 0;
  const shadow = round ? Math.max(0, 0.75 * (away - 0.4)) : 0.25 * Number(radius > 4 && depth < 1.5);
  const [light, white] = [Math.max(0, 1 - shine - shadow), 255 * shine];
  const channel = (/** @type {number} */ k) => (color[k] * light + white) * (1 - haze) + paper[k] * haze;
  return pack(channel(0), channel(1), channel(2), opacity);
}

/** @type {(over: number, under: number) => number} */
function blend(over, under) {
  const opacity = (over >>> 24) + ((under >>> 24) * (255 - (over >>> 24))) / 255;
  const share = Math.round((256 * (over >>> 24)) / opacity);
  // Red and blue are far enough apart to be mixed in one multiplication.
  const redAndBlue = ((over & 0xff00ff) * share + (under & 0xff00ff) * (256 - share)) >>> 8;
  const green = ((over & 0xff00) * share + (under & 0xff00) * (256 - share)) >>> 8;
  return (redAndBlue & 0xff00ff) | (green & 0xff00) | (opacity << 24);
}
