// Keeps the page's game in step with the server's.

import { Refusal, call, setText, sleep } from "../page.js";
import { state, update } from "./state.js";

const RETRY_MILLISECONDS = 1000;
const STOPPED =
  "The server has stopped, so this game cannot be played, stepped through or downloaded. " +
  "Run “evoku play --web” again, and this page connects by itself.";

/**
 * The server words an error for a terminal, with its fix on a second line.
 * @param {string} message
 */
export function asSentence(message) {
  const sentence = message.replace(/\s*\n\s*fix: /, "; ").replace(/`([^`]*)`/g, "“$1”");
  // A square's name keeps its small letter.
  return `${sentence.replace(/^[a-z](?=[a-z]* )/, (initial) => initial.toUpperCase())}.`;
}

/** @param {unknown} error */
export function complain(error) {
  update({ notice: error instanceof Refusal ? asSentence(error.message) : "The server does not answer." });
}

/**
 * Asks for a change to the game, and says whether it was made.
 * @param {string} path
 * @param {object} body
 */
export async function send(path, body) {
  if (state.isSending) return false;
  state.isSending = true;
  try {
    accept(await call(path, body));
    return true;
  } catch (error) {
    complain(error);
    return false;
  } finally {
    state.isSending = false;
  }
}

/**
 * @param {import("./state.js").Game} game
 * @param {boolean} isFresh Whether it comes from a server that may have been restarted.
 */
export function accept(game, isFresh = false) {
  if (!isFresh && game.revision <= state.game.revision) return;

  // Someone who looks back at a game that goes on is left in peace.
  const goesOn =
    !isFresh &&
    game.number === state.game.number &&
    game.moves.length >= state.game.moves.length &&
    state.game.moves.every((move, ply) => move === game.moves[ply]);
  update({
    game,
    earlier: goesOn ? state.earlier : null,
    picked: [],
    unconfirmed: null,
    hint: null,
    notice: "",
    isSending: false,
    isConnected: true,
    connection: state.connection + Number(isFresh),
  });
}

/** Hears of every change, whoever made it. */
export async function follow() {
  for (;;) {
    const isFresh = !state.game || !state.isConnected;
    const game = await call(isFresh ? "game" : `game?after=${state.game.revision}`).catch(() => null);
    setText("connection", game ? "" : STOPPED);
    if (game) {
      accept(game, isFresh);
    } else {
      if (state.isConnected) update({ isConnected: false });
      await sleep(RETRY_MILLISECONDS);
    }
  }
}
