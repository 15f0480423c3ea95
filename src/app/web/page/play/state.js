// All that the playing page knows.

/** @typedef {{move: string, path: number[], paths: number[][]}} Step */
/** @typedef {{move: string, path: number[], value: number, urgency: string | null}} RankedStep */
/** @typedef {{player: string, level: number | null}} Choice With no level, it thinks by the clock. */
/** @typedef {{score: number, win_chance: number | null}} Standing What a position is worth to the first side. */

/**
 * @typedef {object} ReviewedMove
 * @property {number} ply
 * @property {number} side
 * @property {Step} best
 * @property {boolean} has_better Whether `best` is another move than the one played.
 * @property {string | null} explanation What the move does, in words.
 * @property {string | null} mark
 * @property {Standing} standing After the move.
 */

/** @typedef {{judge: string, nodes: number, review: ReviewedMove[]}} Review */

/**
 * @typedef {object} Position
 * @property {import("../board.js").Board} board
 * @property {number} turn
 * @property {number[] | null} counts
 * @property {RankedStep[]} heat
 * @property {Step[]} legal
 */

/**
 * @typedef {object} Clock Times are in seconds.
 * @property {number} base
 * @property {number} increment
 * @property {number[]} left
 * @property {number | null} running The side whose clock runs.
 */

/**
 * @typedef {object} GameFields
 * @property {number} revision
 * @property {number} number It changes whenever another game is put on the board.
 * @property {string} game
 * @property {string} title
 * @property {{name: string, label: string, sides: string[], has_swap2: boolean}[]} games Those that the server can play.
 * @property {Record<string, string[]>} players
 * @property {string[]} levels How each is weakened, from level 1 on.
 * @property {Record<string, string>} fixed_strengths How those players play for which no level can be chosen.
 * @property {(Choice & {label: string})[]} seats
 * @property {string | null} result
 * @property {string | null} reason Why the game has ended.
 * @property {string | null} recorded_result A record's word on a game that did not end on the board.
 * @property {string[]} moves
 * @property {number} dealt How many of the first moves were dealt as an opening.
 * @property {Review | null} review The review of these moves, once it has been asked for.
 * @property {boolean} can_undo
 * @property {{label: string, moves: number} | null} previous The game to go back to.
 * @property {number} kept How many games can be gone back to, one after another.
 * @property {boolean} paused
 * @property {boolean} analysing Whether the game waits while people move for both sides.
 * @property {Clock | null} clock
 * @property {string} opening_rule
 * @property {string | null} opening_task What comes next, until Swap2 has settled the colours.
 * @property {string[]} choices Those of Swap2 that are open now.
 * @property {string | null} recent_choice The last of them, in words.
 * @property {number} acting The side whose player must act. In Swap2's opening it need not be `turn`.
 * @property {string | null} trouble
 */

/** @typedef {Position & GameFields} Game */

export const PERSON = "human";

export const state = {
  /** It is missing until the server first answers, and nothing is drawn before. */
  game: /** @type {Game} */ (/** @type {unknown} */ (undefined)),
  /** An earlier position that is shown in place of the latest. */
  earlier: /** @type {(Position & {ply: number}) | null} */ (null),
  /** The cells chosen so far for a move of several. */
  picked: /** @type {number[]} */ ([]),
  /** A small cell that has been chosen once, and is played when it is chosen again. */
  unconfirmed: /** @type {number | null} */ (null),
  hint: /** @type {Step | null} */ (null),
  /** Why the user's last request was refused. */
  notice: "",
  isSending: false,
  isHinting: false,
  isConnected: true,
  /** Counts the times that the server has been found, each of which may be another server. */
  connection: 0,
  // These two outlast a reload.
  showsHeat: sessionStorage.getItem("heat") === "true",
  isFlipped: sessionStorage.getItem("flip") === "true",
};

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onUpdate(listener) {
  listeners.push(listener);
}

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  Object.assign(state, changes);
  sessionStorage.setItem("heat", String(state.showsHeat));
  sessionStorage.setItem("flip", String(state.isFlipped));
  if (state.game) listeners.forEach((listener) => listener());
}

/** Drops a move that is half made. */
export function putDown() {
  update({ picked: [], unconfirmed: null, notice: "" });
}

export const shownPosition = () => state.earlier ?? state.game;
export const shownPly = () => state.earlier?.ply ?? state.game.moves.length;

/**
 * The review's word on a move, which is missing for one that was dealt.
 * @param {number} number Counted from one.
 */
export const reviewedMove = (number) => state.game.review?.review.find(({ ply }) => ply === number);

/** The review's word on the move that follows the position shown, if that move is marked. */
export function markedMove() {
  const judged = reviewedMove(shownPly() + 1);
  return judged?.mark ? judged : null;
}

/** Whether the side to move has no choice but to pass, which the server then plays. */
export const mustPass = () => state.game.legal[0]?.path.length === 0;

/** Whether a person may act for the side whose turn it is in the latest position. */
export const isPersonsTurn = () => state.game.analysing || state.game.seats[state.game.acting].player === PERSON;

/** Whether a person can move on the board that is shown. */
export function isMyTurn() {
  const { game, earlier, isConnected } = state;
  if (earlier) return isConnected && game.analysing;
  const isOver = game.analysing ? !game.legal.length : game.result;
  return isConnected && !isOver && !mustPass() && !game.choices.length && isPersonsTurn();
}

/** What Swap2's two players are called until they have their colours. */
export const SWAP2_ROLES = ["Opener", "Responder"];

/**
 * Every way to finish a move that begins on these cells.
 * @param {number[]} cells
 */
export function routesFrom(cells) {
  if (!isMyTurn()) return [];
  const routes = shownPosition().legal.flatMap(({ move, paths }) => paths.map((path) => ({ move, path })));
  return routes.filter(({ path }) => cells.every((cell, index) => path[index] === cell));
}

/** The cells that can be chosen next. */
export function nextCells() {
  return [...new Set(routesFrom(state.picked).map(({ path }) => path[state.picked.length]))];
}
