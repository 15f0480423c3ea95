// The review of a game that has ended: its mistakes and blunders, each with a better move.

import { byId, call, enable, make, onPress, setText, sleep } from "../page.js";
import { jumpTo } from "./moves.js";
import { complain } from "./server.js";
import { onUpdate, state, update } from "./state.js";

const PROGRESS_MILLISECONDS = 400;

let isReviewing = false;
/** The review whose marked moves are listed. */
let listed = /** @type {import("./state.js").Review | null} */ (null);

async function showProgress() {
  for (let reviewed = 0; isReviewing; await sleep(PROGRESS_MILLISECONDS)) {
    setText("review", `Reviewing: ${reviewed} of ${state.game.moves.length} moves`);
    ({ reviewed } = await call("review/progress").catch(() => ({ reviewed })));
  }
}

async function askForReview() {
  const { game } = state;
  isReviewing = true;
  update({ notice: "" });
  showProgress();
  const review = await call("review", {}).catch((error) => {
    if (game === state.game) complain(error);
  });
  isReviewing = false;

  const hadFocus = document.activeElement === byId("review");
  update(review?.revision === state.game.revision ? { review } : {});
  // The button has gone, so the keyboard goes on from what took its place.
  if (hadFocus && state.review) (byId("marked").querySelector("button") ?? byId("moves")).focus();
}

/** @param {import("./state.js").ReviewedMove} judged */
function makeItem({ ply, side, mark, best, loss, standing }) {
  const { board, moves } = state.game;
  const cost = standing.win_chance === null ? "" : ` (−${Math.round(loss * 100)}%)`;
  const text = `${ply}. ${board.sides[side]} ${moves[ply - 1]}: ${mark}${cost}; better ${best.move}`;
  const button = make("button", "", text);
  button.onclick = () => jumpTo(ply - 1);
  return make("li", "", button);
}

/** @param {import("./state.js").Review | null} review */
function list(review) {
  const moves = review?.review ?? [];
  const marked = moves.filter(({ mark }) => mark);
  const hasChance = moves.some(({ standing }) => standing.win_chance !== null);
  const advice = marked.length ? "Choose a move to see the better one." : "No move is marked.";
  const limit = hasChance ? "" : " Only moves that change a forced result are marked.";
  byId("marked").replaceChildren(...marked.map(makeItem));
  setText("review-note", review ? advice + limit : "");
  listed = review;
}

onPress("review", askForReview);

onUpdate(() => {
  const { game, review } = state;
  const hasEnded = Boolean(game.result ?? game.recorded_result) && game.moves.length > 0;
  byId("review").hidden = !hasEnded || review !== null;
  enable("review", state.isConnected && !isReviewing);
  if (!isReviewing) setText("review", "Review the game");
  if (review !== listed) list(review);
});
