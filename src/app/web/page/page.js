// What both pages need: their elements, their server and the two seats.

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}

/**
 * Gets JSON or, with a body, posts it. A refusal becomes an error with the server's reason.
 * @param {string} path
 * @param {object} [body]
 */
export async function call(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, body ? post : {});
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/**
 * @param {import("./board.js").Board} board
 * @param {string[]} names
 * @param {number | null} turn
 * @param {number[] | null} counts
 */
export function showSeats(board, names, turn, counts) {
  names.forEach((name, side) => {
    const seat = byId(`seat-${side}`);
    const [piece, label, count] = seat.children;
    seat.className = `seat ${board.look}${side === turn ? " active" : ""}`;
    piece.className = `piece ${side ? "second" : "first"}`;
    label.textContent = seat.title = `${board.sides[side]}: ${name}`;
    count.textContent = counts ? String(counts[side]) : "";
  });
}
