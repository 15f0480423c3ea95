// The form that chooses a game, its terms and its players.

import { byId, enable, onPress, onSubmit, setText } from "../page.js";
import { formatTime } from "./clocks.js";
import { board } from "./picking.js";
import { send } from "./server.js";
import { PERSON, SWAP2_ROLES, onUpdate, shownPly, state, update } from "./state.js";

const SIDES = [0, 1];
/** The label of a person who has no name. */
const NAMELESS = "Human";
/** The clocks on offer: the seconds that a side starts with, and those that each move adds. */
const CLOCKS = [[60, 1], [180, 2], [300, 3], [600, 5], [900, 10], [1800, 20]];
/** The level to which a player goes when there is no clock to think by. */
const USUAL_LEVEL = 3;
const BY_THE_CLOCK = "as long as its clock allows";

const select = (/** @type {string} */ id) => /** @type {HTMLSelectElement} */ (byId(id));
/** What the form was last filled from. The user's own choices stay until that changes. */
let filledFrom = "";

export const chosenGame = () => select("game").value;
const chosenClock = () => select("clock").value || null;

/** @returns {import("./state.js").Choice[]} */
function choices() {
  return SIDES.map((side) => ({
    player: select(`player-${side}`).value,
    level: Number(select(`level-${side}`).value) || null,
  }));
}

/**
 * A person's entry in a side's menu, with the name that a record gave that side.
 * @param {string} kind
 * @param {number} side
 */
function personsLabel(kind, side) {
  const { player, label } = state.game.seats[side];
  const hasName = kind === state.game.game && player === PERSON && ![NAMELESS, "unnamed"].includes(label);
  return hasName ? `${label} (human)` : NAMELESS;
}

/**
 * Offers the levels if the player has any, and says how it will play.
 * @param {number} side
 * @param {import("./state.js").Choice} choice
 */
function fillLevels(side, { player, level: wanted }) {
  const { levels, fixed_strengths } = state.game;
  const level = wanted ?? (chosenClock() ? null : USUAL_LEVEL);
  const menu = select(`level-${side}`);
  const fixed = player === PERSON ? "" : new Map(Object.entries(fixed_strengths)).get(player);
  const options = levels.map((words, index) => new Option(`${index + 1} · ${words}`, String(index + 1)));
  if (chosenClock()) options.push(new Option(`Best · ${BY_THE_CLOCK}`, "null"));

  // A menu that is shut keeps its level for the next player.
  menu.disabled = fixed !== undefined;
  menu.replaceChildren(...(menu.disabled ? [new Option("–", String(level))] : options));
  menu.value = String(level);
  setText(`strength-${side}`, fixed === "" ? "" : `${player}: ${fixed ?? (level ? levels[level - 1] : BY_THE_CLOCK)}.`);
}

/**
 * @param {string} kind
 * @param {import("./state.js").Choice[]} seats
 */
function fill(kind, seats) {
  const { game } = state;
  const machines = game.players[kind];
  const offer = game.games.find(({ name }) => name === kind);
  select("game").value = kind;
  select("opening").disabled = !offer?.has_swap2;
  if (!offer?.has_swap2) select("opening").value = "free";
  const sides = select("opening").value === "swap2" ? SWAP2_ROLES : (offer?.sides ?? []);
  seats.forEach(({ player, level }, side) => {
    const menu = select(`player-${side}`);
    byId(`side-${side}`).textContent = sides[side];
    menu.replaceChildren(new Option(personsLabel(kind, side), PERSON), ...machines.map((name) => new Option(name, name)));
    menu.value = [PERSON, ...machines].includes(player) ? player : machines[0];
    fillLevels(side, { player: menu.value, level });
  });
  showButtons();
}

/** @param {number[]} clock */
function clockOption([base, increment]) {
  return new Option(`${formatTime(base)} + ${increment} s`, `${base}s+${increment}s`);
}

/**
 * Offers the usual clocks, and chooses the game's own, which may be another.
 * @param {number[] | null} own
 */
function fillClocks(own) {
  const isUsual = !own || CLOCKS.some((clock) => clock.join() === own.join());
  select("clock").replaceChildren(new Option("None", ""), ...[...CLOCKS, ...(isUsual ? [] : [own])].map(clockOption));
  select("clock").value = own ? clockOption(own).value : "";
}

function showButtons() {
  enable("new", state.isConnected);
  enable("continue", state.isConnected && chosenGame() === state.game.game);
}

/** Brings a game that has just been set up into view, and hands it the keyboard. */
export function goToBoard() {
  scrollTo(0, 0);
  board.focus();
}

byId("setup").onchange = ({ target }) => {
  if (target instanceof HTMLSelectElement) fill(chosenGame(), choices());
};
onPress("swap", () => fill(chosenGame(), choices().reverse()));
onPress("continue", async () => {
  if (await send("continue", { ply: shownPly(), seats: choices(), clock: chosenClock() })) goToBoard();
});
onSubmit("setup", async () => {
  const terms = { clock: chosenClock(), opening_rule: select("opening").value };
  if (!(await send("new", { game: chosenGame(), seats: choices(), ...terms }))) return;
  update({ isFlipped: false });
  goToBoard();
});

onUpdate(() => {
  const { game } = state;
  const clock = game.clock && [game.clock.base, game.clock.increment];
  const offers = [game.games, game.players, game.fixed_strengths];
  const source = JSON.stringify([offers, game.game, game.seats, clock, game.opening_rule]);
  if (source !== filledFrom) {
    select("game").replaceChildren(...game.games.map(({ name, label }) => new Option(label, name)));
    select("opening").value = game.opening_rule;
    fillClocks(clock);
    fill(game.game, game.seats);
  }
  filledFrom = source;
  showButtons();
});
