//! The board: its cells, the numbering of the lines that run through them, and its stones.

use super::line::{Line, Places};
use crate::core::{
    game::{Side, notation::write_square, squares},
    inlined,
};
use std::fmt;

pub(crate) const MIN_SIZE: u8 = 5;
pub(crate) const MAX_SIZE: u8 = 20;

/// Room for the 20 rows, 20 columns and 2 × 39 diagonals of the largest board.
pub(crate) const LINES: usize = 128;

// The number of the first line in each direction. Rows begin at 0.
const COLUMNS: usize = 20;
pub(crate) const DIAGONALS: usize = 40;
const ANTIDIAGONALS: usize = 79;
/// The diagonal through a1, on which the column equals the row.
const MAIN_DIAGONAL: usize = DIAGONALS + MAX_SIZE as usize - 1;

/// A place for a stone, and so a move.
///
/// ```
/// use evoku::game::gomoku::Cell;
///
/// assert_eq!(Cell::new(7, 0).unwrap().to_string(), "h1");
/// assert_eq!(Cell::new(20, 0), None);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u16);

impl Cell {
    /// The size of a table indexed by [`Cell::slot`].
    pub(crate) const SLOTS: usize = 1024;

    /// The cell in this column and row, from zero at a1, if the largest board has it.
    pub fn new(column: u8, row: u8) -> Option<Self> {
        (column < MAX_SIZE && row < MAX_SIZE).then(|| Self::at(column.into(), row.into()))
    }

    /// The cell in a column and row that are known to be on the board. Each takes five bits.
    #[inline(always)]
    pub(crate) const fn at(column: usize, row: usize) -> Self {
        Self((row << 5 | column) as u16)
    }

    /// The cell at a place on a line; the inverse of [`Cell::crossings`].
    #[inline(always)]
    pub(crate) fn on_line(line: usize, place: usize) -> Self {
        match line {
            ..COLUMNS => Self::at(place, line),
            COLUMNS..DIAGONALS => Self::at(line - COLUMNS, place),
            DIAGONALS..ANTIDIAGONALS => Self::at(place, place + MAIN_DIAGONAL - line),
            _ => Self::at(place, line - ANTIDIAGONALS - place),
        }
    }

    /// The column, from zero at the left.
    #[inline(always)]
    pub const fn column(self) -> usize {
        (self.0 & 31) as usize
    }

    /// The row, from zero at the bottom.
    #[inline(always)]
    pub const fn row(self) -> usize {
        (self.0 >> 5 & 31) as usize
    }

    /// A number for indexing tables: `32 * row + column`.
    #[inline(always)]
    pub(crate) fn slot(self) -> usize {
        usize::from(self.0) % Self::SLOTS
    }

    /// Of the eight cells that begin here, those whose bits are set in `marks`, followed by filler.
    #[inline(always)]
    pub(super) fn marked_after(self, marks: u8) -> [Self; 8] {
        // For each byte, the positions of its set bits in rising order.
        static OFFSETS: [[u16; 8]; 256] = {
            let (mut table, mut index) = ([[0; 8]; 256], 0);
            while index < 256 * 8 {
                let marks = index / 8;
                let offset = index % 8;
                if marks >> offset & 1 == 1 {
                    let earlier_marks = marks & ((1usize << offset) - 1);
                    table[marks][earlier_marks.count_ones() as usize] = offset as u16;
                }
                index += 1;
            }
            table
        };
        inlined::map(OFFSETS[usize::from(marks)], |offset| Self(self.0 + offset))
    }

    /// How much the slot grows with each step along the lines of [`Cell::crossings`].
    pub(crate) const STEPS: [isize; 4] = [1, 32, 33, -31];

    /// The row, column, diagonal and antidiagonal through the cell, each as a line number and the
    /// place of the cell on that line.
    #[inline(always)]
    pub(crate) const fn crossings(self) -> [(usize, usize); 4] {
        let column = self.column();
        let row = self.row();
        [
            (row, column),
            (COLUMNS + column, row),
            (MAIN_DIAGONAL + column - row, column),
            ((ANTIDIAGONALS + column + row) % LINES, column),
        ]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&write_square(self.column() as u8, self.row() as u8))
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A set of cells, as a bit for each column of each row.
#[derive(Clone)]
pub(super) struct CellSet([u32; 32]);

impl CellSet {
    pub(super) const EMPTY: Self = Self([0; 32]);

    /// Adds a cell and says whether it is new.
    #[inline(always)]
    pub(super) fn insert(&mut self, cell: Cell) -> bool {
        let before = self.0[cell.row()];
        self.0[cell.row()] |= 1 << cell.column();
        self.0[cell.row()] != before
    }

    #[inline(always)]
    pub(super) fn contains(&self, cell: Cell) -> bool {
        self.0[cell.row()] >> cell.column() & 1 != 0
    }

    /// Adds the cells at some places of a line.
    #[inline(always)]
    pub(super) fn insert_places(&mut self, line: usize, places: Places) {
        for place in places {
            self.insert(Cell::on_line(line, place));
        }
    }

    /// The cells, row by row from a1.
    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = Cell> {
        let rows = self.0.iter().take(MAX_SIZE.into()).enumerate();
        rows.flat_map(|(row, &columns)| {
            squares(columns.into()).map(move |column| Cell::at(column.into(), row))
        })
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::EMPTY;
        cells.into_iter().for_each(|cell| _ = set.insert(cell));
        set
    }
}

/// A set of line numbers, which iterates in rising order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LineSet([u64; 2]);

impl LineSet {
    pub(crate) const EMPTY: Self = Self([0; 2]);

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0[0] | self.0[1] == 0
    }

    #[inline(always)]
    pub(crate) fn contains(self, line: usize) -> bool {
        self.0[line / 64 % 2] >> (line % 64) & 1 != 0
    }

    /// Adds or removes a line, without a branch.
    #[inline(always)]
    pub(crate) fn set(&mut self, line: usize, is_member: bool) {
        let word = &mut self.0[line / 64 % 2];
        *word = *word & !(1 << (line % 64)) | u64::from(is_member) << (line % 64);
    }

    /// The lines that cross a board of this size.
    pub(crate) fn on_board(size: usize) -> Self {
        let run = |first: usize, count: usize| ((1u128 << count) - 1) << first;
        let diagonals = 2 * size - 1;
        let lines = run(0, size)
            | run(COLUMNS, size)
            | run(MAIN_DIAGONAL + 1 - size, diagonals)
            | run(ANTIDIAGONALS, diagonals);
        Self([lines as u64, (lines >> 64) as u64])
    }

    /// The four lines through a cell.
    #[inline(always)]
    pub(crate) fn through(cell: Cell) -> Self {
        static THROUGH: [[u64; 2]; Cell::SLOTS] = {
            let (mut sets, mut index) = ([[0; 2]; Cell::SLOTS], 0);
            while index < 4 * Cell::SLOTS {
                let line = Cell((index / 4) as u16).crossings()[index % 4].0 % LINES;
                sets[index / 4][line / 64] |= 1 << (line % 64);
                index += 1;
            }
            sets
        };
        Self(THROUGH[cell.slot()])
    }

    /// The union.
    #[inline(always)]
    pub(crate) fn with(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    /// The difference.
    #[inline(always)]
    pub(crate) fn without(self, other: Self) -> Self {
        Self([self.0[0] & !other.0[0], self.0[1] & !other.0[1]])
    }
}

impl Iterator for LineSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let bits = u128::from(self.0[1]) << 64 | u128::from(self.0[0]);
        let rest = bits & bits.checked_sub(1)?;
        self.0 = [rest as u64, (rest >> 64) as u64];
        Some(bits.trailing_zeros() as usize % LINES)
    }
}

/// Every stone is stored four times, once in each line through it, so that a shape in any direction
/// is found in one word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct LineBoard([Line; LINES]);

impl LineBoard {
    pub(super) fn empty(size: usize) -> Self {
        let mut board = Self([Line::WALLS; LINES]);
        for row in 0..size {
            for column in 0..size {
                board.clear(Cell::at(column, row));
            }
        }
        board
    }

    #[inline(always)]
    pub(super) fn line(&self, line: usize) -> Line {
        // The remainder changes no line number, but lets the compiler drop the bounds check.
        self.0[line % LINES]
    }

    #[inline(always)]
    pub(super) fn put(&mut self, cell: Cell, side: Side) {
        for (line, place) in cell.crossings() {
            self.0[line % LINES] = self.line(line).with(place, side);
        }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self, cell: Cell) {
        for (line, place) in cell.crossings() {
            self.0[line % LINES] = self.line(line).cleared(place);
        }
    }

    /// The four lines through an empty cell as they would be with a stone there, and its places.
    #[inline(always)]
    pub(super) fn lines_after(&self, cell: Cell, side: Side) -> [(Line, usize); 4] {
        inlined::map(cell.crossings(), |(line, place)| {
            (self.line(line).with(place, side), place)
        })
    }
}
