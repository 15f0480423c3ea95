// The form that chooses a game and its players.

import { byId, enable, onPress, onSubmit, setText } from "../page.js";
import { board } from "./picking.js";
import { send } from "./server.js";
import { PERSON, onUpdate, shownPly, state, update } from "./state.js";

const SIDES = [0, 1];
/** The label of a person who has no name. */
const NAMELESS = "Human";

const select = (/** @type {string} */ id) => /** @type {HTMLSelectElement} */ (byId(id));
/** What the form was last filled from. The user's own choices stay until that changes. */
let filledFrom = "";

export const chosenGame = () => select("game").value;

/** @returns {import("./state.js").Choice[]} */
function choices() {
  return SIDES.map((side) => ({
    player: select(`player-${side}`).value,
    level: Number(select(`level-${side}`).value),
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
function fillLevels(side, { player, level }) {
  const { levels, fixed_strengths } = state.game;
  const menu = select(`level-${side}`);
  const fixed = player === PERSON ? "" : new Map(Object.entries(fixed_strengths)).get(player);
  const options = levels.map((words, index) => new Option(`${index + 1} · ${words}`, String(index + 1)));

  // A menu that is shut keeps its level for the next player.
  menu.disabled = fixed !== undefined;
  menu.replaceChildren(...(menu.disabled ? [new Option("–", String(level))] : options));
  menu.value = String(level);
  setText(`strength-${side}`, fixed === "" ? "" : `${player}: ${fixed ?? levels[level - 1]}.`);
}

/**
 * @param {string} kind
 * @param {import("./state.js").Choice[]} seats
 */
function fill(kind, seats) {
  const { game } = state;
  const machines = game.players[kind];
  const sides = game.games.find(({ name }) => name === kind)?.sides ?? [];
  select("game").value = kind;
  seats.forEach(({ player, level }, side) => {
    const menu = select(`player-${side}`);
    byId(`side-${side}`).textContent = sides[side];
    menu.replaceChildren(new Option(personsLabel(kind, side), PERSON), ...machines.map((name) => new Option(name, name)));
    menu.value = [PERSON, ...machines].includes(player) ? player : machines[0];
    fillLevels(side, { player: menu.value, level });
  });
  showButtons();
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
  if (await send("continue", { ply: shownPly(), seats: choices() })) goToBoard();
});
onSubmit("setup", async () => {
  if (!(await send("new", { game: chosenGame(), seats: choices() }))) return;
  update({ isFlipped: false });
  goToBoard();
});

onUpdate(() => {
  const { game } = state;
  const source = JSON.stringify([game.games, game.players, game.fixed_strengths, game.game, game.seats]);
  if (source !== filledFrom) {
    select("game").replaceChildren(...game.games.map(({ name, label }) => new Option(label, name)));
    fill(game.game, game.seats);
  }
  filledFrom = source;
  showButtons();
});
