//! How a board is cut into blocks and regions.

use crate::games::gomoku::rules::Cell;

/// The most blocks on a board.
pub(super) const MOST_BLOCKS: usize = 7 * 7;

/// The blocks of one board, which are numbered row by row.
#[derive(Clone, Copy)]
pub(super) struct Blocks {
    size: usize,
    /// How many lie along a side. An odd number cuts every board alike from both ends.
    across: usize,
}

impl Blocks {
    pub(super) fn of(size: usize) -> Self {
        let across = if size <= 15 { 5 } else { 7 };
        Self { size, across }
    }

    #[inline(always)]
    pub(super) fn count(self) -> usize {
        self.across * self.across
    }

    /// The block in which the middle of a cell lies.
    #[inline(always)]
    pub(super) fn of_cell(self, cell: Cell) -> usize {
        let band = |place: usize| (2 * place + 1) * self.across / (2 * self.size);
        band(cell.row()) * self.across + band(cell.column())
    }

    /// Calls `visit` with the four blocks of each region.
    #[inline(always)]
    pub(super) fn for_each_region(self, mut visit: impl FnMut([usize; 4])) {
        for row in 0..self.across - 1 {
            for column in 0..self.across - 1 {
                let below = row * self.across + column;
                let above = below + self.across;
                visit([below, below + 1, above, above + 1]);
            }
        }
    }
}
