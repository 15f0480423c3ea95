// The list of moves, stepping through it, and adding to it.

import { byId, call, enable, make, onPress } from "../page.js";
import { complain, send } from "./server.js";
import { onUpdate, reviewedMove, shownPly, state, update } from "./state.js";

/** @type {Record<string, string>} */
const KEYS = {
  Home: "first",
  ArrowLeft: "back",
  ArrowUp: "back",
  ArrowRight: "forward",
  ArrowDown: "forward",
  End: "last",
};

const list = byId("moves");
/** The ply that has been asked for and is not shown yet. Quick steps count on from it. */
let wanted = /** @type {number | null} */ (null);
/** The moves that the list holds. */
let listed = /** @type {string[]} */ ([]);

/**
 * Shows the position after so many moves.
 * @param {number} ply
 */
export async function goTo(ply) {
  const last = state.game.moves.length;
  const target = Math.max(0, Math.min(last, ply));
  wanted = target;
  try {
    const earlier = target < last ? { ...(await call(`position?ply=${target}`)), ply: target } : null;
    if (wanted === target) update({ earlier, picked: [], unconfirmed: null, hint: null, notice: "" });
  } catch (error) {
    complain(error);
  }
  if (wanted === target) wanted = null;
}

/**
 * Like `goTo`, from a control that on a phone lies far below the board.
 * @param {number} ply
 */
export function jumpTo(ply) {
  byId("board").scrollIntoView({ block: "nearest" });
  goTo(ply);
}

/**
 * Plays a move on the board that is shown, and says whether it was played. The move that the game
 * went on with is only a step forward.
 * @param {string} move
 */
export async function play(move) {
  const { game, earlier } = state;
  if (!earlier || game.moves[earlier.ply] !== move.toLowerCase()) {
    return send("move", { move, revision: game.revision, ply: earlier?.ply });
  }
  await goTo(earlier.ply + 1);
  return true;
}

/** @type {Record<string, () => void>} */
const STEPS = {
  first: () => goTo(0),
  back: () => goTo((wanted ?? shownPly()) - 1),
  forward: () => goTo((wanted ?? shownPly()) + 1),
  last: () => goTo(Infinity),
};
for (const [id, step] of Object.entries(STEPS)) onPress(id, step);

byId("moves").onkeydown = (event) => {
  if (!(event.key in KEYS)) return;
  event.preventDefault();
  STEPS[KEYS[event.key]]();
};

/**
 * @param {string} move
 * @param {number} index
 */
function makeItem(move, index) {
  const item = make("li", "", move);
  item.onclick = () => jumpTo(index + 1);
  return item;
}

onUpdate(() => {
  const { moves } = state.game;
  if (moves !== listed) list.replaceChildren(...moves.map(makeItem));
  listed = moves;

  const ply = shownPly();
  const items = [...list.querySelectorAll("li")];
  const current = items[ply - 1];
  // `scrollIntoView` would move the whole page on a phone.
  if (!current?.ariaCurrent) list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
  items.forEach((item, index) => {
    item.ariaCurrent = item === current ? "step" : null;
    item.className = reviewedMove(index + 1)?.mark ?? "";
  });

  for (const id of ["first", "back"]) enable(id, state.isConnected && ply > 0);
  for (const id of ["forward", "last"]) enable(id, ply < moves.length);
});
