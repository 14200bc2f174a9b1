// Small helpers for the page.

/**
 * The element that `selector` picks, which must be there and of this type.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(selector, type) {
  const element = document.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/** @type {(selector: string) => HTMLElement} */
export const element = (selector) => find(selector, HTMLElement);

/** @type {(selector: string) => HTMLInputElement} */
export const input = (selector) => find(selector, HTMLInputElement);

/** @type {(selector: string, type: string, action: (event: Event) => void) => void} */
export const on = (selector, type, action) => element(selector).addEventListener(type, action);

/** @type {(tag: string, text: string) => HTMLElement} */
export const make = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });

/**
 * The fields that hold something which the user has typed and not yet entered.
 * @type {WeakSet<HTMLInputElement>}
 */
const typing = new WeakSet();

/**
 * Calls `enter` with what was typed in a field, on Enter or when the field is left. Esc takes it back.
 * @type {(field: HTMLInputElement, enter: (text: string) => void) => void}
 */
export function onTyped(field, enter) {
  const finish = () => typing.delete(field) && enter(field.value.trim().replaceAll("−", "-"));
  field.addEventListener("input", () => typing.add(field));
  field.addEventListener("blur", finish);
  field.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") finish();
    if (key !== "Escape") return;
    typing.delete(field);
    field.blur();
  });
}

/**
 * Shows a value in a field that `onTyped` watches, unless the user is typing there.
 * @type {(field: HTMLInputElement, value: string | number) => void}
 */
export function fill(field, value) {
  if (!typing.has(field) && field.value !== String(value)) field.value = String(value);
}

/**
 * The canvas's context, with a pixel for each of the screen's and lengths in CSS pixels.
 * @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D}
 */
export function surface(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  if (!context) throw new Error("the browser cannot draw on a canvas");
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(context, { lineCap: "round", lineJoin: "round" });
}

/** @type {(pixels: number) => string} */
export const font = (pixels) => `${pixels}px system-ui, sans-serif`;

/**
 * Adds the line through `points` to the current path.
 * @type {(context: CanvasRenderingContext2D, points: number[][]) => void}
 */
export function trace(context, points) {
  for (const [k, [x, y]] of points.entries()) context[k ? "lineTo" : "moveTo"](x, y);
}

/**
 * Adds a circle to the current path.
 * @type {(context: CanvasRenderingContext2D, center: number[], radius: number) => void}
 */
export function ring(context, [x, y], radius) {
  context.moveTo(x + radius, y);
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

/**
 * Strokes the current path, and begins a new one.
 * @type {(context: CanvasRenderingContext2D, color: string, width: number, dashes?: number[]) => void}
 */
export function stroke(context, color, width, dashes = []) {
  context.strokeStyle = color;
  context.lineWidth = width;
  context.setLineDash(dashes);
  context.stroke();
  context.beginPath();
}

/**
 * Fills the current path, and begins a new one.
 * @type {(context: CanvasRenderingContext2D, color: string | CanvasGradient, rule?: CanvasFillRule) => void}
 */
export function paint(context, color, rule = "nonzero") {
  context.fillStyle = color;
  context.fill(rule);
  context.beginPath();
}
