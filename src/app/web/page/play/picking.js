// The board: shows the position, and turns the cells that are chosen into a move.

import { BoardView, squareName } from "../board.js";
import { byId, call, onPress, showSeats } from "../page.js";
import { heatMap } from "./heat.js";
import { play } from "./moves.js";
import { asSentence, complain } from "./server.js";
import {
  PERSON, SWAP2_ROLES, isMyTurn, markedMove, nextCells, onUpdate, putDown, routesFrom, shownPosition, state, update,
} from "./state.js";

/**
 * A cell narrower than this many pixels is easy to miss, and so must be chosen twice.
 * @type {Record<string, number>}
 */
const SMALL_CELL = { key: 0, mouse: 24, pen: 24, touch: 32 };

export const board = new BoardView(byId("board"), pick);

/**
 * @param {number} cell
 * @param {string} pointer
 */
function pick(cell, pointer) {
  if (!isMyTurn() || state.isSending) return;

  // The cell continues the move in hand if it can, and otherwise begins another.
  const picked = [[...state.picked, cell], [cell]].find((cells) => routesFrom(cells).length);
  if (!picked) {
    explain(cell);
    return;
  }

  const whole = routesFrom(picked).find(({ path }) => path.length === picked.length);
  const isSmall = board.cells[cell].getBoundingClientRect().width < SMALL_CELL[pointer];
  if (!whole) {
    update({ picked, unconfirmed: null, notice: "" });
  } else if (isSmall && cell !== state.unconfirmed) {
    update({ picked: picked.slice(0, -1), unconfirmed: cell, notice: "" });
  } else {
    play(whole.move);
  }
}

/**
 * Shows the rules' reason why this cell cannot be chosen.
 * @param {number} cell
 */
async function explain(cell) {
  if (cell === state.picked.at(-1)) {
    putDown();
    return;
  }

  const { game, earlier } = state;
  const position = shownPosition();
  const isOwnPiece = withPieceMoved(position.board).cells[cell].toLowerCase() === "xo"[position.turn];
  const picked = isOwnPiece ? [] : state.picked;
  update({ picked, unconfirmed: null });
  try {
    const { reason } = await call("explain", { path: [...picked, cell], ply: earlier?.ply });
    if (reason && game === state.game && picked === state.picked) update({ notice: asSentence(reason) });
  } catch (error) {
    complain(error);
  }
}

/**
 * The board with the piece in hand on its latest landing square, which frees its start to land on.
 * @param {import("../board.js").Board} position
 */
function withPieceMoved(position) {
  const { picked } = state;
  if (picked.length < 2) return position;
  const cells = [...position.cells];
  cells[picked[0]] = ".";
  cells[picked[picked.length - 1]] = position.cells[picked[0]];
  return { ...position, cells: cells.join("") };
}

onPress("confirm", () => {
  if (state.unconfirmed !== null) board.cells[state.unconfirmed].click();
});

onUpdate(() => {
  const { game, earlier, picked, unconfirmed, hint } = state;
  const position = shownPosition();
  const [isFirstPerson, isSecondPerson] = game.seats.map(({ player }) => player === PERSON);
  const sitsOpposite = game.board.look === "men" && isSecondPerson && !isFirstPerson;
  const marked = markedMove();

  board.show(withPieceMoved(position.board), sitsOpposite !== state.isFlipped, {
    classes: {
      playable: nextCells(),
      picked,
      unconfirmed: unconfirmed === null ? [] : [unconfirmed],
      hinted: (hint ?? (marked?.has_better ? marked.best : null))?.path ?? [],
    },
    heat: state.showsHeat && !picked.length ? heatMap(position.heat) : undefined,
    trail: picked,
  });

  const turn = earlier?.turn ?? (game.result ? null : game.acting);
  const sides = game.opening_task ? SWAP2_ROLES : game.board.sides;
  showSeats({ ...game.board, sides }, game.seats.map(({ label }) => label), turn, position.counts);
  for (const side of [0, 1]) byId(`seat-${side}`).classList.toggle("colourless", game.opening_task !== null);
  byId("confirm").hidden = unconfirmed === null;
  if (unconfirmed !== null) byId("confirm").textContent = `Play ${squareName(game.board, unconfirmed)}`;
});
