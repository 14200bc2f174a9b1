// The mouse and fingers on the canvas.

import { add, distance } from "ohajiki/camera.js";

/**
 * @import { Player } from "ohajiki/player.js"
 *
 * @typedef {object} Drag What a press on the canvas does until it is let go.
 * @property {(pixel: number[], step: number[]) => void} move
 * @property {(moved: boolean) => void} [end] A press that has not moved is a click.
 * @property {() => void} [cancel]
 */

/** A press that strays by fewer pixels is still a click. */
const SLACK = 3;

/**
 * The drag that pans, or in three dimensions turns unless Shift is down.
 * @type {(player: Player, event: MouseEvent) => Drag}
 */
export function panOrTurn({ camera, frame }, event) {
  const turns = frame?.stage.dimensions === 3 && !event.shiftKey && event.button === 0;
  return { move: (_, step) => (turns ? camera.turn(step) : camera.pan(step)) };
}

/** @type {(event: MouseEvent) => number[]} */
export const pixelOf = (event) => [event.offsetX, event.offsetY];

/** @type {(player: Player) => void} */
export function listen(player) {
  const { canvas, camera } = player;
  /** @type {Map<number, number[]>} */
  const pointers = new Map();
  /** @type {Drag | undefined} */
  let drag;
  let moved = false;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button > 1 || !player.frame) return;
    // What was typed in a field is entered first, while the same ball is still chosen.
    canvas.focus({ preventScroll: true });
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(event));
    drag?.cancel?.();
    const grabs = event.button === 0 && !event.shiftKey;
    drag =
      pointers.size > 1
        ? undefined
        : ((grabs ? player.grab?.(event) : undefined) ?? panOrTurn(player, event));
    moved = false;
    player.redraw();
  });

  canvas.addEventListener("pointermove", (event) => {
    const [last, pixel] = [pointers.get(event.pointerId), pixelOf(event)];
    if (!last || (!moved && distance(last, pixel) < SLACK)) return;
    const other = [...pointers.values()].find((place) => place !== last);
    pointers.set(event.pointerId, pixel);
    moved = true;
    if (other) camera.zoom(distance(pixel, other) / Math.max(distance(last, other), 1), other);
    else drag?.move(pixel, add(pixel, last, -1));
    player.redraw();
  });

  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(type, (event) => {
      pointers.delete(event.pointerId);
      if (type === "pointerup") drag?.end?.(moved);
      else drag?.cancel?.();
      drag = undefined;
      player.redraw();
    });
  }

  canvas.addEventListener(
    "wheel",
    (event) => {
      // In a page that scrolls, or inside a notebook, the wheel belongs to the page until the scene is clicked.
      const scrolls = window !== window.top || document.documentElement.scrollHeight > innerHeight;
      if (scrolls && !event.ctrlKey && document.activeElement !== canvas) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      camera.zoom(Math.exp(-pixels / (event.ctrlKey ? 150 : 600)), pixelOf(event));
      player.redraw();
    },
    { passive: false },
  );
}
