// The heat map: the server's order of the moves, as marks for the board.

/** @type {Record<string, string>} */
const URGENCIES = { wins: ", wins at once", blocks: ", stops a win at once" };

/**
 * Values span orders of magnitude, so the colours show only their order.
 * @param {import("./state.js").RankedStep[]} moves The best first.
 */
export function heatMap(moves) {
  const urgent = moves.filter(({ urgency }) => urgency).length;
  /** @type {Map<number, import("../board.js").Heat>} */
  const heat = new Map();
  moves.forEach(({ move, path, value, urgency }, place) => {
    const cell = path.at(-1);
    if (cell === undefined || heat.has(cell)) return;
    const choice = `choice ${place + 1} of ${moves.length}`;
    heat.set(cell, {
      warmth: urgency ? 1 : 1 - Math.log(place - urgent + 1) / Math.log(moves.length - urgent + 1),
      urgency: urgency ?? "",
      note: `${move}: ${choice}${urgency ? URGENCIES[urgency] : ""}, value ${value.toPrecision(3)}`,
    });
  });
  return heat;
}
