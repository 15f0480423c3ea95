// Draws any of the boards as a grid of buttons. It knows no rule.

import { make } from "./page.js";

/**
 * @typedef {object} Board
 * @property {string} look
 * @property {number} size
 * @property {number[]} rows The number beside each row, from the top.
 * @property {string} cells Row by row: `.`, `x` for the first side and `o` for the second; kings are capitals.
 * @property {string[]} sides
 * @property {number[]} last
 * @property {number[]} winning
 * @property {number[]} forbidden
 */

/**
 * @typedef {object} Heat
 * @property {number} warmth From 0 to 1.
 * @property {string} urgency `wins`, `blocks` or nothing.
 * @property {string} note
 */

/**
 * @typedef {object} Marks
 * @property {Record<string, number[]>} [classes] The cells that get each class.
 * @property {Map<number, Heat>} [heat]
 * @property {number[]} [trail] The cells that a line runs through.
 */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SVG = "http://www.w3.org/2000/svg";

/** @param {number} column */
export const letter = (column) => String.fromCharCode(97 + column);

/**
 * The name of a cell, such as h8.
 * @param {Board} board
 * @param {number} cell
 */
export function squareName({ size, rows }, cell) {
  return letter(cell % size) + rows[Math.floor(cell / size)];
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

export class BoardView {
  /**
   * @param {HTMLElement} root
   * @param {(cell: number, pointer: string) => void} onPick The pointer is `key`, `mouse`, `pen` or `touch`.
   */
  constructor(root, onPick) {
    this.root = root;
    this.onPick = onPick;
    this.layout = "";
    /** @type {HTMLElement[]} */
    this.cells = [];
    /** The one cell that is a stop for the Tab key. */
    this.cursor = 0;
    this.size = 0;
    this.isFlipped = false;
    this.trail = shape("polyline", {});
    this.ranks = shape("g", { class: "ranks" });
    // Not every browser's click says what made it.
    this.pointer = "mouse";
    root.onpointerdown = ({ pointerType }) => (this.pointer = pointerType);
  }

  /**
   * @param {Board} board
   * @param {boolean} isFlipped
   * @param {Marks} marks
   */
  show(board, isFlipped, { classes = {}, heat, trail = [] } = {}) {
    const layout = [board.look, board.size, isFlipped].join();
    if (layout !== this.layout) this.build(board, isFlipped);
    this.layout = layout;

    const { last, winning, forbidden } = board;
    const marked = Object.entries({ last, winning, forbidden, ...classes });
    this.cells.forEach((cell, index) => {
      const symbol = board.cells[index];
      const side = ["x", "o"].indexOf(symbol.toLowerCase());
      const king = "XO".includes(symbol) ? " king" : "";
      const warm = heat?.get(index);
      const names = marked.filter(([, cells]) => cells.includes(index)).map(([name]) => name);
      const content = side < 0 ? "empty" : board.sides[side] + king;

      cell.className = ["cell", ...names, ...(warm ? ["warm", warm.urgency] : [])].join(" ");
      cell.children[0].className = side < 0 ? "" : `piece ${side ? "second" : "first"}${king}`;
      cell.style.setProperty("--warmth", String(warm?.warmth ?? 0));
      cell.title = warm?.note ?? "";
      cell.ariaLabel = [cell.dataset.square, content, ...names].join(", ");
    });

    this.trail.setAttribute("points", trail.map((cell) => this.centre(cell)).join(" "));
  }

  /**
   * Numbers moves on the cells where they end. The cells stay as they are, so that a screen reader
   * has nothing to repeat.
   * @param {number[][]} paths The best first.
   */
  showRanks(paths) {
    const marks = paths.flatMap((path, index) => {
      if (!path.length) return [];
      const centres = path.map((cell) => this.centre(cell));
      const [x, y] = centres[centres.length - 1];
      const mark = shape("g", { class: index ? "rank" : "rank best" });
      const number = shape("text", { x, y });
      number.textContent = String(index + 1);
      mark.append(shape("path", { d: `M${centres.join(" ")}` }), shape("circle", { cx: x, cy: y, r: this.size > 8 ? 0.42 : 0.26 }), number);
      return [mark];
    });
    // The best is drawn last, and so on top.
    this.ranks.replaceChildren(...marks.reverse());
  }

  /**
   * Where a cell's centre is seen, in cells from the top left.
   * @param {number} cell
   */
  centre(cell) {
    const seen = this.isFlipped ? this.cells.length - 1 - cell : cell;
    return [(seen % this.size) + 0.5, Math.floor(seen / this.size) + 0.5];
  }

  /**
   * @param {Board} board
   * @param {boolean} isFlipped
   */
  build(board, isFlipped) {
    const { look, size, rows } = board;
    this.size = size;
    this.isFlipped = isFlipped;
    const hadFocus = this.root.contains(document.activeElement);
    if (this.cells.length !== size * size) this.cursor = Math.floor(size / 2) * (size + 1);
    this.cells = Array.from({ length: size * size }, (_, index) => this.makeCell(board, index, isFlipped));

    /** @type {<T>(items: T[]) => T[]} */
    const asSeen = (items) => (isFlipped ? [...items].reverse() : items);
    const grid = make("div", "grid", ...asSeen(this.cells));
    grid.role = "group";
    grid.ariaLabel = "Board; arrow keys move, Enter plays";
    const numbers = make("div", "numbers", ...asSeen(rows).map((row) => make("span", "", String(row))));
    const letters = make("div", "letters", ...asSeen(rows.map((_, column) => make("span", "", letter(column)))));
    const overlay = shape("svg", { viewBox: `0 0 ${size} ${size}` });
    overlay.append(this.ranks, this.trail);
    numbers.ariaHidden = letters.ariaHidden = overlay.ariaHidden = "true";

    this.root.className = look;
    this.root.style.setProperty("--size", String(size));
    this.root.replaceChildren(grid, numbers, letters, overlay);
    if (hadFocus) this.focus();
  }

  /**
   * @param {Board} board
   * @param {number} index
   * @param {boolean} isFlipped
   */
  makeCell(board, index, isFlipped) {
    const column = index % board.size;
    const row = Math.floor(index / board.size);
    const cell = make("button", "cell", make("i", ""));
    cell.dataset.square = squareName(board, index);
    cell.dataset.shade = (column + row) % 2 ? "dark" : "light";
    cell.tabIndex = index === this.cursor ? 0 : -1;
    cell.onclick = (event) => {
      this.focus(index);
      // `detail` counts clicks, and a key makes none.
      this.onPick(index, event.detail ? this.pointer : "key");
    };
    cell.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      const [right, down] = ARROWS[event.key].map((step) => (isFlipped ? -step : step));
      const [x, y] = [column + right, row + down].map((place) => Math.max(0, Math.min(board.size - 1, place)));
      this.focus(y * board.size + x);
    };
    return cell;
  }

  /** @param {number} index */
  focus(index = this.cursor) {
    this.cells[this.cursor].tabIndex = -1;
    this.cursor = index;
    this.cells[index].tabIndex = 0;
    this.cells[index].focus({ preventScroll: true });
  }
}
