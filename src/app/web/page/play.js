// The playing page. The server holds the game and lists the legal moves; this only shows and asks.

import { BoardView } from "./board.js";
import { byId, call, showSeats, sleep } from "./page.js";

/** @typedef {{move: string, path: number[]}} Step */
/** @typedef {{player: string, level: number}} Choice */
/**
 * @typedef {object} Game
 * @property {number} revision
 * @property {string} game
 * @property {string} title
 * @property {{name: string, label: string, sides: string[]}[]} games Those that the server can play.
 * @property {Record<string, string[]>} players
 * @property {(Choice & {label: string})[]} seats
 * @property {import("./board.js").Board} board
 * @property {number} turn
 * @property {string | null} result
 * @property {number[] | null} counts
 * @property {string[]} moves
 * @property {Step[]} legal
 * @property {(Step & {value: number})[]} heat
 * @property {boolean} can_undo
 * @property {boolean} paused
 * @property {string | null} trouble
 */

const PERSON = "human";
const SIDES = [0, 1];
const LEVELS = ["1 · Beginner", "2 · Casual", "3 · Club", "4 · Strong", "5 · Strongest"];
/** @type {Record<string, string>} */
const KEYS = { u: "undo", h: "hint", p: "pause", m: "heat", f: "flip" };

const select = (/** @type {string} */ id) => /** @type {HTMLSelectElement} */ (byId(id));
const button = (/** @type {string} */ id) => /** @type {HTMLButtonElement} */ (byId(id));
const isOn = (/** @type {string} */ option) => sessionStorage.getItem(option) === "true";

/** @type {Game} */
let game;
/** @type {number[]} The cells clicked so far for a move of several. */
let picked = [];
/** @type {Step | null} */
let hint = null;
let notice = "";
let isSending = false;
let isHinting = false;
const board = new BoardView(byId("board"), pick);

function isMyTurn() {
  return !game.result && game.seats[game.turn].player === PERSON;
}

/** @param {number[]} cells */
function movesFrom(cells) {
  return isMyTurn() ? game.legal.filter(({ path }) => cells.every((cell, index) => path[index] === cell)) : [];
}

/** @param {number} cell */
function pick(cell) {
  if (!isMyTurn() || isSending) return;
  picked = [[...picked, cell], [cell]].find((cells) => movesFrom(cells).length) ?? [];
  const whole = picked.length ? movesFrom(picked).find(({ path }) => path.length === picked.length) : undefined;
  notice = picked.length ? "" : "No legal move goes there.";
  if (whole) send("move", { move: whole.move, revision: game.revision });
  show();
}

/**
 * @param {string} path
 * @param {object} body
 */
async function send(path, body) {
  if (isSending) return;
  isSending = true;
  try {
    accept(await call(path, body));
  } catch (error) {
    isSending = false;
    complain(error);
  }
}

/** @param {unknown} error */
function complain(error) {
  picked = [];
  notice = error instanceof Error && !(error instanceof TypeError) ? error.message : "The server does not answer.";
  if (game) show();
}

/**
 * @param {Game} next
 * @param {boolean} isFresh Whether it comes from a server that may have been restarted.
 */
function accept(next, isFresh = false) {
  if (!isFresh && next.revision <= game.revision) return;
  const isNewTable = isFresh || JSON.stringify([game.game, game.seats]) !== JSON.stringify([next.game, next.seats]);
  [game, picked, hint, notice, isSending] = [next, [], null, "", false];
  if (isFresh) select("game").replaceChildren(...game.games.map(({ name, label }) => new Option(label, name)));
  if (isNewTable) fillForm(game.game, game.seats);
  show();
}

function status() {
  const side = game.board.sides[game.turn];
  const pass = game.moves.at(-1) === "pass" ? `${game.board.sides[1 - game.turn]} had to pass. ` : "";
  if (game.result) return `${game.result}.`;
  if (notice || game.trouble) return notice || game.trouble;
  if (!isMyTurn()) return game.paused ? "Paused." : `${pass}${side} is thinking…`;
  if (isHinting) return "Looking for a hint…";
  return hint ? `Try ${hint.move}.` : `${pass}${side} to move.`;
}

/** Ranks span orders of magnitude, so the map shows their order. */
function heatMap() {
  const heat = new Map();
  game.heat.forEach(({ move, path, value }, place) => {
    const note = `${move}: ${value.toPrecision(3)}, choice ${place + 1} of ${game.heat.length}`;
    const warmth = 1 - Math.log(place + 1) / Math.log(game.heat.length + 1);
    if (!heat.has(path.at(-1))) heat.set(path.at(-1), { warmth, note });
  });
  return heat;
}

function show() {
  const [first, second] = game.seats.map(({ player }) => player === PERSON);
  const hasOwnEnd = game.board.look === "men" && second && !first;
  const next = movesFrom(picked).map(({ path }) => path[picked.length]);
  board.show(game.board, hasOwnEnd !== isOn("flip"), {
    classes: { playable: next, picked, hinted: hint?.path ?? [] },
    heat: isOn("heat") ? heatMap() : undefined,
  });
  showSeats(game.board, game.seats.map(({ label }) => label), game.result ? null : game.turn, game.counts);
  byId("title").textContent = game.title;
  byId("status").textContent = status();
  byId("status").className = game.result ? "over" : "";
  button("undo").disabled = !game.can_undo;
  button("hint").disabled = !isMyTurn() || isHinting;
  button("pause").disabled = game.result !== null || (first && second);
  button("pause").textContent = game.paused ? "Resume" : "Pause";
  button("heat").ariaPressed = String(isOn("heat"));
  const moves = byId("moves");
  moves.replaceChildren(...game.moves.map((move) => Object.assign(document.createElement("li"), { textContent: move })));
  moves.scrollTop = moves.scrollHeight;
}

/** @returns {Choice[]} */
function choices() {
  return SIDES.map((side) => ({ player: select(`player-${side}`).value, level: Number(select(`level-${side}`).value) }));
}

/**
 * @param {string} kind
 * @param {Choice[]} seats
 */
function fillForm(kind, seats) {
  const players = [PERSON, ...game.players[kind]];
  const sides = game.games.find(({ name }) => name === kind)?.sides ?? [];
  select("game").value = kind;
  seats.forEach(({ player, level }, side) => {
    byId(`side-${side}`).textContent = sides[side];
    select(`player-${side}`).replaceChildren(...players.map((name) => new Option(name === PERSON ? "You" : name, name)));
    select(`player-${side}`).value = players.includes(player) ? player : players[1];
    select(`level-${side}`).replaceChildren(...LEVELS.map((name, index) => new Option(name, String(index + 1))));
    select(`level-${side}`).value = String(level);
    select(`level-${side}`).disabled = [PERSON, "random"].includes(player);
  });
}

async function askForHint() {
  isHinting = true;
  show();
  try {
    const answer = await call("hint", {});
    if (answer.revision === game.revision) [hint, notice] = [answer.hint, ""];
  } catch (error) {
    complain(error);
  }
  isHinting = false;
  show();
}

function listen() {
  byId("setup").onchange = ({ target }) => {
    if (target instanceof HTMLElement && !target.id.startsWith("level")) fillForm(select("game").value, choices());
  };
  byId("setup").onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.removeItem("flip");
    send("new", { game: select("game").value, seats: choices() });
    byId("title").scrollIntoView({ block: "nearest" });
  };
  byId("swap").onclick = () => fillForm(select("game").value, choices().reverse());
  byId("undo").onclick = () => send("undo", {});
  byId("pause").onclick = () => send("pause", { paused: !game.paused });
  byId("hint").onclick = askForHint;
  for (const option of ["heat", "flip"]) {
    byId(option).onclick = () => {
      sessionStorage.setItem(option, String(!isOn(option)));
      show();
    };
  }
  document.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLSelectElement) return;
    if (event.key in KEYS) byId(KEYS[event.key]).click();
    if (event.key === "Escape") {
      picked = [];
      show();
    }
  };
}

/** Hears of every change, whoever made it. */
async function follow() {
  for (let isFresh = true; ; ) {
    try {
      accept(await call(isFresh ? "game" : `game?after=${game.revision}`), isFresh);
      if (isFresh) listen();
      isFresh = false;
    } catch (error) {
      complain(error);
      isFresh = true;
      await sleep(2000);
    }
  }
}

follow();
