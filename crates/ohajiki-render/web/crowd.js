// Chooses how the balls are drawn: a few as paths, and a crowd with WebGL, or by stamps where there is none.
//
// WebGL has a canvas of its own. It lies behind the player's, and a third with the background lies behind both.
// The browser puts the three together, so the script never waits for the graphics card.

import { areSpheres, CROWD, drawBalls } from "ohajiki/balls.js";
import { surface } from "ohajiki/dom.js";
import { LARGEST_STAMP, stampBalls } from "ohajiki/stamps.js";
import { WebGlBalls } from "ohajiki/webgl.js";

/**
 * @import { Sprite } from "ohajiki/balls.js"
 * @import { Frame } from "ohajiki/packet.js"
 */

const backdrop = document.createElement("canvas");
/**
 * Made for the first crowd.
 * @type {WebGlBalls | undefined}
 */
let webgl;

/**
 * Where to draw the balls and what lies behind them, if `context` is for what lies in front.
 * `redraw` is called if the browser takes WebGL away.
 * @type {(context: CanvasRenderingContext2D, frame: Frame, redraw: () => void) => CanvasRenderingContext2D}
 */
export function backdropFor(context, frame, redraw) {
  const isCrowd = frame.looks.length > CROWD;
  if (isCrowd && !webgl) {
    webgl = new WebGlBalls();
    for (const canvas of [backdrop, webgl.canvas]) {
      canvas.style.cssText = "position: absolute; width: 100%; height: 100%";
      context.canvas.before(canvas);
    }
    webgl.canvas.addEventListener("webglcontextlost", redraw);
  }
  if (!webgl) return context;
  const isUsed = isCrowd && webgl.works;
  for (const canvas of [backdrop, webgl.canvas]) canvas.toggleAttribute("hidden", !isUsed);
  return isUsed ? surface(backdrop) : context;
}

/**
 * Draws `sprites` over what `backdropFor` gave. `paper` is the background's colour, as "#rrggbb".
 * @type {(context: CanvasRenderingContext2D, frame: Frame, sprites: Sprite[], paper: string) => void}
 */
export function drawSprites(context, frame, sprites, paper) {
  if (frame.looks.length <= CROWD) return drawBalls(context, frame, sprites, paper);
  const channels = [1, 3, 5].map((at) => Number.parseInt(paper.slice(at, at + 2), 16));
  if (context.canvas === backdrop) return webgl?.draw(backdrop, sprites, areSpheres(frame), channels);

  // Large balls are faster as paths. In 3D the order matters, so one large ball makes paths of all.
  const isSmall = (/** @type {Sprite} */ { radius }) => radius * devicePixelRatio <= LARGEST_STAMP;
  const large = sprites.filter((sprite) => !isSmall(sprite));
  if (frame.stage.dimensions === 3 && large.length) return drawBalls(context, frame, sprites, paper);
  if (large.length < sprites.length)
    stampBalls(context, sprites.filter(isSmall), areSpheres(frame), channels);
  drawBalls(context, frame, large, paper);
}
