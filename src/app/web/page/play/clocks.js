// The two clocks. The server keeps the time and calls a loss; between its answers, this counts down.

import { byId } from "../page.js";
import { onUpdate, state } from "./state.js";

const TICK_MILLISECONDS = 100;
/** A clock with fewer seconds than this is shown in red. */
const LOW = 10;

/** The clock as the server last told it, and when that was. */
let told = { clock: /** @type {import("./state.js").Clock | null} */ (null), at: 0 };
let timer = 0;

/**
 * Rounds up, so that 0:00 is a loss.
 * @param {number} seconds
 */
export function formatTime(seconds) {
  const whole = Math.ceil(Math.max(0, seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

function draw() {
  const { clock, at } = told;
  for (const side of [0, 1]) {
    const face = /** @type {HTMLElement} */ (byId(`seat-${side}`).lastElementChild);
    face.hidden = !clock;
    if (!clock) continue;

    const isRunning = clock.running === side;
    const left = clock.left[side] - (isRunning ? (performance.now() - at) / 1000 : 0);
    if (face.textContent !== formatTime(left)) face.textContent = formatTime(left);
    face.classList.toggle("running", isRunning);
    face.classList.toggle("low", left < LOW && (isRunning || left <= 0));
  }
}

onUpdate(() => {
  const { clock } = state.game;
  if (clock !== told.clock) told = { clock, at: performance.now() };
  clearInterval(timer);
  if (!state.isConnected) return;
  if (typeof clock?.running === "number") timer = setInterval(draw, TICK_MILLISECONDS);
  draw();
});
