// The title, and the line under the board that says what is going on.

import { squareName } from "../board.js";
import { byId, setText } from "../page.js";
import { asSentence } from "./server.js";
import { SWAP2_ROLES, isPersonsTurn, markedMove, mustPass, nextCells, onUpdate, reviewedMove, shownPosition, state } from "./state.js";

/** A pass leaves the board as it was, so it is told until both sides have moved on. */
function recentPass() {
  const { moves, turn, board } = state.game;
  const mover = board.sides[turn];
  const other = board.sides[1 - turn];
  if (moves.at(-1) === "pass") return `${other} had no move, and passed. `;
  if (moves.at(-2) === "pass") return `${mover} had no move, and passed; ${other} played ${moves.at(-1)}. `;
  return "";
}

/** What has happened that the board does not show. */
const news = () => (state.game.recent_choice ? `${state.game.recent_choice} ` : recentPass());

/** What a person can do next. */
function prompt() {
  const { game, picked, unconfirmed, hint } = state;
  const name = (/** @type {number} */ cell) => squareName(game.board, cell);
  if (unconfirmed !== null) return `Choose ${name(unconfirmed)} again to play it.`;
  if (picked.length) {
    const soFar = picked.length > 1 ? `So far ${picked.map(name).join(":")}` : `From ${name(picked[0])}`;
    return `${soFar}. Land on ${nextCells().map(name).join(" or ")}.`;
  }
  if (state.isHinting) return "Looking for a hint…";
  if (hint) return `Try ${hint.move}.`;

  const { board, turn } = shownPosition();
  const forbidden = board.forbidden.length ? " Crossed cells are forbidden." : "";
  const task = game.opening_task ? `${SWAP2_ROLES[game.acting]}: ${game.opening_task}` : `${board.sides[turn]} to move.`;
  const paused = game.paused && game.clock && !game.analysing ? " The clocks are paused." : "";
  return `${news()}${task}${forbidden}${paused}`;
}

/** @param {number} ply */
function describeMove(ply) {
  const { moves, dealt } = state.game;
  const remark = ply <= dealt ? "it was dealt" : reviewedMove(ply)?.explanation;
  return `Move ${ply} of ${moves.length}: ${moves[ply - 1]}.${remark ? ` ${asSentence(remark)}` : ""}`;
}

/** @returns {string[]} The text, and the class that styles it. */
function status() {
  const { game, earlier, notice } = state;
  const side = (game.opening_task ? SWAP2_ROLES : game.board.sides)[game.acting];
  if (notice) return [notice, "notice"];
  if (state.picked.length || state.unconfirmed !== null) return [prompt(), ""];
  const marked = markedMove();
  if (marked) {
    const played = `${game.board.sides[marked.side]} played ${game.moves[marked.ply - 1]}`;
    const better = marked.has_better ? ` Better was ${marked.best.move}.` : "";
    return [`Here ${played}, a ${marked.mark} (${marked.explanation}).${better}`, ""];
  }
  if (earlier) {
    const place = earlier.ply ? describeMove(earlier.ply) : "The start.";
    return [`${place} Press » to return to the last move.`, ""];
  }
  if (game.result) return [game.reason ? `${game.result}: ${game.reason}.` : `${game.result}.`, "over"];
  if (!state.isConnected) return ["The game has stopped with the server.", "notice"];
  if (game.trouble) return [asSentence(game.trouble), "notice"];

  const isIdle = !state.hint && !state.isHinting;
  if (game.recorded_result && isIdle) return [`The record ends here. ${asSentence(game.recorded_result)}`, "over"];

  const isPerson = isPersonsTurn();
  if (game.paused && !isPerson) return [`Paused. Resume lets ${side} move.`, ""];
  if (mustPass()) return [`${side} has no move, and must pass.`, "pass"];
  const text = isPerson ? prompt() : `${news()}${side} is thinking…`;
  return [text, recentPass() && isIdle ? "pass" : ""];
}

onUpdate(() => {
  const [text, className] = status();
  setText("title", state.game.title);
  setText("status", text);
  byId("status").className = className;
});
