// The form that chooses a game and its players.

import { byId, enable, onPress, onSubmit } from "../page.js";
import { board } from "./picking.js";
import { send } from "./server.js";
import { PERSON, onUpdate, shownPly, state, update } from "./state.js";

const SIDES = [0, 1];
const LEVELS = ["1 · Beginner", "2 · Casual", "3 · Club", "4 · Strong", "5 · Strongest"];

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
 * @param {string} kind
 * @param {import("./state.js").Choice[]} seats
 */
function fill(kind, seats) {
  const { game } = state;
  const players = [PERSON, ...game.players[kind]];
  const sides = game.games.find(({ name }) => name === kind)?.sides ?? [];
  select("game").value = kind;
  seats.forEach(({ player, level }, side) => {
    const playerMenu = select(`player-${side}`);
    const levelMenu = select(`level-${side}`);
    byId(`side-${side}`).textContent = sides[side];
    playerMenu.replaceChildren(...players.map((name) => new Option(name === PERSON ? "You" : name, name)));
    playerMenu.value = players.includes(player) ? player : players[1];
    levelMenu.replaceChildren(...LEVELS.map((name, index) => new Option(name, String(index + 1))));
    levelMenu.value = String(level);
    levelMenu.disabled = [PERSON, "random"].includes(player);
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
  if (target instanceof HTMLSelectElement && !target.id.startsWith("level")) fill(chosenGame(), choices());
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
  const source = JSON.stringify([game.games, game.players, game.game, game.seats]);
  if (source !== filledFrom) {
    select("game").replaceChildren(...game.games.map(({ name, label }) => new Option(label, name)));
    fill(game.game, game.seats);
  }
  filledFrom = source;
  showButtons();
});
