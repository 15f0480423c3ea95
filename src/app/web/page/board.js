// Draws any of the boards as a grid of buttons. It knows no rule.

/**
 * @typedef {object} Board
 * @property {string} look
 * @property {number} size
 * @property {number[]} rows The number beside each row, from the top.
 * @property {string} cells Row by row: `.`, `x` for the first side and `o` for the second; kings are capitals.
 * @property {string[]} sides
 * @property {number[]} last
 * @property {number[]} winning
 */

/**
 * @typedef {object} Marks
 * @property {Record<string, number[]>} [classes] The cells that get each class.
 * @property {Map<number, {warmth: number, note: string}>} [heat]
 */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {number} column */
const letter = (column) => String.fromCharCode(97 + column);

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

export class BoardView {
  /**
   * @param {HTMLElement} root
   * @param {(cell: number) => void} onPick
   */
  constructor(root, onPick) {
    this.root = root;
    this.onPick = onPick;
    this.layout = "";
    /** @type {HTMLElement[]} */
    this.cells = [];
  }

  /**
   * @param {Board} board
   * @param {boolean} isFlipped
   * @param {Marks} marks
   */
  show(board, isFlipped, { classes = {}, heat } = {}) {
    const layout = [board.look, board.size, isFlipped].join();
    if (layout !== this.layout) this.build(board, isFlipped);
    this.layout = layout;
    const marked = Object.entries({ last: board.last, winning: board.winning, ...classes });
    this.cells.forEach((cell, index) => {
      const [symbol, warm] = [board.cells[index], heat?.get(index)];
      const side = ["x", "o"].indexOf(symbol.toLowerCase());
      const king = "XO".includes(symbol) ? " king" : "";
      const names = marked.filter(([, cells]) => cells.includes(index)).map(([name]) => name);
      cell.className = ["cell", ...names, warm ? "warm" : ""].join(" ");
      cell.children[0].className = side < 0 ? "" : `piece ${side ? "second" : "first"}${king}`;
      cell.style.setProperty("--warmth", String(warm?.warmth ?? 0));
      cell.title = warm?.note ?? "";
      const content = side < 0 ? "empty" : board.sides[side] + king;
      cell.ariaLabel = [cell.dataset.square, content, ...names].join(", ");
    });
  }

  /**
   * @param {Board} board
   * @param {boolean} isFlipped
   */
  build({ look, size, rows }, isFlipped) {
    /** @type {<T>(items: T[]) => T[]} */
    const asSeen = (items) => (isFlipped ? [...items].reverse() : items);
    this.cells = Array.from({ length: size * size }, (_, index) => {
      const [column, row] = [index % size, Math.floor(index / size)];
      const cell = make("button", "cell", make("i", ""));
      cell.dataset.square = letter(column) + rows[row];
      cell.dataset.shade = (column + row) % 2 ? "dark" : "light";
      cell.tabIndex = -1;
      cell.onclick = () => {
        this.focus(index);
        this.onPick(index);
      };
      cell.onkeydown = (event) => {
        if (!(event.key in ARROWS)) return;
        event.preventDefault();
        const [right, down] = ARROWS[event.key].map((step) => (isFlipped ? -step : step));
        const [x, y] = [column + right, row + down].map((place) => Math.max(0, Math.min(size - 1, place)));
        this.focus(y * size + x);
      };
      return cell;
    });
    this.cells[Math.floor(size / 2) * (size + 1)].tabIndex = 0;
    const grid = make("div", "grid", ...asSeen(this.cells));
    grid.role = "group";
    grid.ariaLabel = "Board; arrow keys move, Enter plays";
    const numbers = make("div", "numbers", ...asSeen(rows).map((row) => make("span", "", String(row))));
    const letters = make("div", "letters", ...asSeen(rows.map((_, column) => make("span", "", letter(column)))));
    numbers.ariaHidden = letters.ariaHidden = "true";
    this.root.className = look;
    this.root.style.setProperty("--size", String(size));
    this.root.replaceChildren(grid, numbers, letters);
  }

  /**
   * One cell at a time is a stop for the Tab key.
   * @param {number} index
   */
  focus(index) {
    this.cells.forEach((cell, other) => (cell.tabIndex = other === index ? 0 : -1));
    this.cells[index].focus({ preventScroll: true });
  }
}
