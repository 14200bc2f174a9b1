// A small game: flick the white marble, and knock the others into the holes in as few shots as you can.

import { Scene, Simulation } from "ohajiki";

/** The board reaches this far from its middle, in metres. */
const HALF = 0.4;
const [RADIUS, HOLE] = [0.022, 0.07];
const START = [0, -0.25];
const CORNERS = [
  [-HALF, -HALF],
  [HALF, -HALF],
  [HALF, HALF],
  [-HALF, HALF],
];
const TARGETS = [0, 1, 2, 3, 4, 5].map((k) => [
  0.07 * Math.cos((k * Math.PI) / 3),
  0.07 * Math.sin((k * Math.PI) / 3),
]);

const board = new Scene({
  positions: [START, ...TARGETS],
  radii: RADIUS,
  restitution: 0.9,
  box: { min: CORNERS[0], max: CORNERS[2] },
  cloth: { rolling: 0.04 },
  pocket: CORNERS.map((center) => ({ center, radius: HOLE })),
});

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const score = /** @type {HTMLOutputElement} */ (document.querySelector("output"));

let game = new Simulation(board);
let shots = 0;
/**
 * The speed and the angle of the shot that is being aimed.
 * @type {[number, number] | undefined}
 */
let aim;

/** @type {(event: PointerEvent) => void} */
function aimFrom({ offsetX, offsetY }) {
  const [x, y] = game.positions;
  const right = x - ((2 * offsetX) / canvas.clientWidth - 1) * HALF;
  const up = y - (1 - (2 * offsetY) / canvas.clientHeight) * HALF;
  aim = [Math.min(3, 10 * Math.hypot(right, up)), (Math.atan2(up, right) * 180) / Math.PI];
}

canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  if (game.isAtRest) aimFrom(event);
});
canvas.addEventListener("pointermove", (event) => aim && aimFrom(event));
canvas.addEventListener("pointerup", () => {
  if (!aim) return;
  game.strike(...aim);
  [aim, shots] = [undefined, shots + 1];
});
document.querySelector("button")?.addEventListener("click", () => {
  [game, shots] = [new Simulation(board), 0];
});

/** Puts the white marble back, at the first free place along its line. */
function bringBack() {
  const { positions } = game;
  const isFree = (/** @type {number} */ x) =>
    TARGETS.every(
      (_, k) => Math.hypot(positions[2 * k + 2] - x, positions[2 * k + 3] - START[1]) > 2 * RADIUS,
    );
  const places = [0, 1, -1, 2, -2, 3, -3].map((k) => 4.1 * RADIUS * k);
  game.moveBall(0, [places.find(isFree) ?? 0, START[1]]);
}

/** @type {(x: number, y: number, radius: number, color: string) => void} */
function disk(x, y, radius, color) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = color;
  context.fill();
}

function draw() {
  const scale = canvas.width / (2 * HALF);
  context.setTransform(scale, 0, 0, -scale, canvas.width / 2, canvas.height / 2);
  disk(0, 0, 2 * HALF, "#1f8a5b");
  for (const [x, y] of CORNERS) disk(x, y, HOLE, "#0d0f12");
  if (aim) {
    // The shot is played on a copy, so the dots are where the marble will go.
    const trial = game.copy();
    trial.strike(...aim);
    const { positions } = trial.trajectory(trial.time + 0.5, { every: 0.02 });
    for (let k = 0; k < positions.length; k += 2 * game.ballCount)
      disk(positions[k], positions[k + 1], 0.003, "white");
    trial.dispose();
  }
  const { positions, pocketed } = game;
  for (const [ball, isDown] of pocketed.entries())
    if (!isDown)
      disk(
        positions[2 * ball],
        positions[2 * ball + 1],
        RADIUS,
        ball ? `hsl(${55 * ball} 90% 65%)` : "white",
      );
  const left = pocketed.slice(1).filter((isDown) => !isDown).length;
  score.value = `Shots: ${shots}. ${left ? `Marbles left: ${left}.` : "You have cleared the board!"}`;
}

let last = 0;
/** @type {(now: number) => void} */
function tick(now) {
  // However the time is cut into frames, each collision happens at its true instant.
  game.run(game.time + Math.min(now - last, 100) / 1000);
  last = now;
  if (game.isAtRest && game.pocketed[0]) bringBack();
  draw();
  requestAnimationFrame(tick);
}
requestAnimationFrame(tick);
