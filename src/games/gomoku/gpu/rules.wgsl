// The board and its tactics, as in `rules/`. All the lanes of a workgroup share one position.
//
// Lines and cells have the CPU's numbers. A line is two words, one for each side, with a bit for
// each place; a wall has its bit in both.

const MAX_SIZE = 20u;
const MAX_CELLS = MAX_SIZE * MAX_SIZE;
const COLUMNS = 20u;
const DIAGONALS = 40u;
const MAIN_DIAGONAL = 59u;
const ANTIDIAGONALS = 79u;
const LINES = 118u;
// Place 0 is this bit, so that the cells around any place stay inside the word.
const MARGIN = 5u;
// No cell, and more than any.
const NONE = 0xffffu;
const BLACK = 0u;

override IS_RENJU: bool;

var<workgroup> lines: array<vec2<u32>, LINES>;
// The cells that have been played, in order: the game's, and then those of the search's line.
var<workgroup> stones: array<u32, MAX_CELLS>;

// A cell on a line.
struct Crossing {
    line: u32,
    bit: u32,
}

// The directions are the row, the column, the diagonal and the antidiagonal.
fn crossing(cell: u32, direction: u32) -> Crossing {
    let column = cell % 32u;
    let row = cell / 32u;
    let straight = select(row, COLUMNS + column, direction == 1u);
    let slanted = select(MAIN_DIAGONAL + column - row, ANTIDIAGONALS + column + row, direction == 3u);
    let place = select(column, row, direction == 1u);
    return Crossing(select(straight, slanted, direction >= 2u), place + MARGIN);
}

fn direction_of(line: u32) -> u32 {
    return u32(line >= COLUMNS) + u32(line >= DIAGONALS) + u32(line >= ANTIDIAGONALS);
}

fn cell_at(line: u32, bit: u32) -> u32 {
    let place = bit - MARGIN;
    let straight = select(32u * line + place, 32u * place + line - COLUMNS, line >= COLUMNS);
    let row = select(place + MAIN_DIAGONAL - line, line - ANTIDIAGONALS - place, line >= ANTIDIAGONALS);
    return select(straight, 32u * row + place, line >= DIAGONALS);
}

// The cells of the board, numbered row by row with no gaps.
fn nth_cell(number: u32) -> u32 {
    return 32u * (number / job.size) + number % job.size;
}

fn empty_line(line: u32) -> vec2<u32> {
    let size = i32(job.size);
    var first = 0;
    var end = select(0, size, line % COLUMNS < job.size);
    if line >= DIAGONALS {
        // The column at which the line would have row 0, or for an antidiagonal the top row.
        first = i32(line) - select(i32(MAIN_DIAGONAL), i32(ANTIDIAGONALS) + size - 1, line >= ANTIDIAGONALS);
        end = first + size;
    }
    let cells = (1u << u32(clamp(end, 0, size))) - (1u << u32(clamp(first, 0, size)));
    return vec2(~(cells << MARGIN));
}

// What a stone adds to a line.
fn stone_bits(bit: u32, side: u32) -> vec2<u32> {
    return vec2(1u - side, side) << vec2(bit);
}

// Puts a stone on its line in one direction, or takes it off.
fn toggle(cell: u32, side: u32, direction: u32) {
    let at = crossing(cell, direction);
    lines[at.line] ^= stone_bits(at.bit, side);
}

// The line with the words of `side` and of its opponent, in that order.
fn seen_by(line: vec2<u32>, side: u32) -> vec2<u32> {
    return select(line, line.yx, side == 1u);
}

fn own_stones(line: vec2<u32>) -> u32 {
    return line.x & ~line.y;
}

fn occupied(line: vec2<u32>) -> u32 {
    return line.x ^ line.y;
}

fn empties(line: vec2<u32>) -> u32 {
    return ~(line.x | line.y);
}

// The places within four of one.
fn near(bit: u32) -> u32 {
    return 511u << (bit - 4u);
}

// The four cells from a bit on, as a byte: four bits of the first word, then four of the second.
fn four_cells(line: vec2<u32>, bit: u32) -> u32 {
    return ((line.x >> bit) & 15u) | (((line.y >> bit) & 15u) << 4u);
}

// The five-cell windows that a side can still fill, by how many of its stones they hold. Each is
// marked at its first cell.
struct Windows {
    empty: u32,
    with_three: u32,
    with_four: u32,
    with_five: u32,
}

// Only windows that begin at one of `starts` count.
fn windows(unseen: vec2<u32>, side: u32, starts: u32) -> Windows {
    let line = seen_by(unseen, side);
    let own = own_stones(line);
    let blocked = line.y | (line.y >> 1u);
    var open = starts & ~(blocked | (blocked >> 2u) | (line.y >> 4u));
    if ((job.needs_exactly_five >> side) & 1u) == 1u {
        open &= ~((own << 1u) | (own >> 5u));
    }

    // Two full adders count the stones of every window at once.
    let front = full_adder(own, own >> 1u, own >> 2u);
    let total = full_adder(front.x, own >> 3u, own >> 4u);
    let odd = total.x;
    let twos = front.y ^ total.y;
    let fours = front.y & total.y;
    return Windows(empties(line), open & odd & twos, open & fours & ~odd, open & fours & odd);
}

// The ones and the twos of three bits' sum.
fn full_adder(a: u32, b: u32, c: u32) -> vec2<u32> {
    return vec2(a ^ b ^ c, (a & b) | (c & (a ^ b)));
}

// The empty places in the windows that begin at `starts`.
fn gaps(found: Windows, starts: u32) -> u32 {
    let two = starts | (starts << 1u);
    return (two | (two << 2u) | (starts << 4u)) & found.empty;
}

// The places that leave two places which each complete a five: those that share a window of three
// stones with two different partners, at any of four distances and on either side.
fn double_makers(found: Windows) -> u32 {
    let one = found.with_three;
    let two = one | (one << 1u);
    let distances = vec4(1u, 2u, 3u, 4u);
    let empty = vec4(found.empty);
    let lower = vec4(two | (two << 2u), two | (one << 2u), two, one) & empty & (empty >> distances);
    let upper = lower << distances;

    let once = lower | upper;
    let twice = lower & upper;
    let across = (once.x & once.y) | (once.z & once.w) | ((once.x | once.y) & (once.z | once.w));
    return twice.x | twice.y | twice.z | twice.w | across;
}
