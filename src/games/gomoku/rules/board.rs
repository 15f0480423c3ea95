//! The stones, kept line by line in all four directions.

use super::{Cell, LINES, Line};
use crate::core::game::Side;

/// Every stone is stored four times, once in each line through it, so that a shape in any direction
/// is found in one word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Board([Line; LINES]);

impl Board {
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
        cell.crossings()
            .map(|(line, place)| (self.line(line).with(place, side), place))
    }
}
