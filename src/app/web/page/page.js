// What both pages need: their elements, their server and the two seats.

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Leaves equal text alone, so that a screen reader does not repeat it and a selection survives.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/**
 * Unlike `disabled`, this lets a button keep the keyboard's focus.
 * @param {string} id
 * @param {boolean} isEnabled
 */
export function enable(id, isEnabled) {
  byId(id).ariaDisabled = String(!isEnabled);
}

/**
 * @param {string} id
 * @param {() => void} action What the button does while it is enabled.
 */
export function onPress(id, action) {
  byId(id).onclick = () => {
    if (byId(id).ariaDisabled !== "true") action();
  };
}

/**
 * @param {string} id
 * @param {() => void} action
 */
export function onSubmit(id, action) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    action();
  };
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}

/** The server has answered, and its answer is no. */
export class Refusal extends Error {
  /**
   * @param {string} reason
   * @param {number} status
   */
  constructor(reason, status) {
    super(reason);
    this.status = status;
  }
}

/**
 * Gets JSON or, with a body, posts it. A file is posted as it is, and anything else as JSON.
 * @param {string} path
 * @param {object} [body]
 */
export async function call(path, body) {
  const isFile = body instanceof Blob;
  const post = {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  };
  const response = await fetch(`/api/${path}`, body ? post : {});
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error, response.status);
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
    label.textContent = name ? `${board.sides[side]}: ${name}` : board.sides[side];
    count.textContent = counts ? String(counts[side]) : "";
  });
}
