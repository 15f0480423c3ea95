// The review of a game that has ended: its mistakes and blunders, each explained.

import { byId, call, enable, make, onPress, setText, sleep } from "../page.js";
import { jumpTo } from "./moves.js";
import { accept, complain } from "./server.js";
import { onUpdate, state, update } from "./state.js";

const PROGRESS_MILLISECONDS = 400;

let isReviewing = false;
/** The marked moves that are listed, as text. The list is left alone while they stay the same. */
let listed = "";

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
  try {
    await call("review", {});
    const hadFocus = document.activeElement === byId("review");
    accept(await call("game"));
    // The button has gone, so the keyboard goes on from what took its place.
    const hasLostFocus = hadFocus || document.activeElement === document.body;
    if (hasLostFocus) (byId("marked").querySelector("button") ?? byId("moves")).focus({ preventScroll: true });
    byId("reviewing").scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (game === state.game) complain(error);
  }
  isReviewing = false;
  update({});
}

/** @param {import("./state.js").ReviewedMove} judged */
function makeItem({ ply, side, mark, explanation, best, has_better }) {
  const { board, moves } = state.game;
  const better = has_better ? `; better ${best.move}` : "";
  const text = `${ply}. ${board.sides[side]} ${moves[ply - 1]}: ${mark}, ${explanation}${better}`;
  const button = make("button", "", text);
  button.onclick = () => jumpTo(ply - 1);
  return make("li", "", button);
}

/** @param {import("./state.js").ReviewedMove[]} moves */
function note(moves) {
  const { dealt } = state.game;
  const sentences = [moves.some(({ mark }) => mark) ? "Choose a move to see it on the board." : "No move is marked."];
  if (dealt === 1) sentences.push("The first move was dealt, and is not judged.");
  if (dealt > 1) sentences.push(`The first ${dealt} moves were dealt, and are not judged.`);
  if (moves.every(({ standing }) => standing.win_chance === null)) {
    sentences.push("Only moves that bear on a forced result are marked.");
  }
  return sentences.join(" ");
}

/** @param {import("./state.js").ReviewedMove[]} moves */
function list(moves) {
  const marked = moves.filter(({ mark }) => mark);
  const text = JSON.stringify([state.connection, state.game.number, marked]);
  if (text !== listed) byId("marked").replaceChildren(...marked.map(makeItem));
  listed = text;
}

onPress("review", askForReview);

onUpdate(() => {
  const { game } = state;
  const { review } = game;
  const hasEnded = Boolean(game.result ?? game.recorded_result) && game.moves.length > 0;
  byId("reviewing").hidden = !hasEnded && !review;
  byId("review").hidden = review !== null;
  enable("review", state.isConnected && !isReviewing);
  if (!isReviewing) setText("review", "Review the game");
  setText("review-note", review ? note(review.review) : "");
  list(review?.review ?? []);
});
