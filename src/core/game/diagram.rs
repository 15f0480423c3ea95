//! A board as a plain grid, which terminals and pages can draw without knowing the game.

use super::{Side, squares};
use crate::core::random::mix;

/// Columns are lettered, so there can be no more than this.
const LARGEST_SIZE: usize = 26;

/// How a game's board and pieces look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Look {
    /// Stones on the crossings of a grid, black first, row 1 at the bottom.
    Stones,
    /// Discs in squares, black first, row 1 at the top.
    Discs,
    /// Men and kings on dark squares, white first, row 1 at the bottom.
    Men,
    /// Crosses and noughts, row 1 at the top.
    Marks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub side: Side,
    pub is_king: bool,
}

impl Piece {
    pub(crate) fn plain(side: Side) -> Self {
        Self {
            side,
            is_king: false,
        }
    }
}

/// A square board whose cells run row by row from the top left, as it is shown. A game whose board
/// is not square leaves some cells unused.
///
/// ```
/// use evoku::game::{Diagram, Look, Notation, Side, tictactoe::TicTacToe};
///
/// let mut diagram = Diagram::new(Look::Marks, 3);
/// diagram.put(1, 1, Side::First);
/// assert_eq!(diagram, TicTacToe::default().read_position("----X---- O")?.diagram());
/// # Ok::<(), evoku::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    pub(crate) look: Look,
    pub(crate) size: usize,
    pub(crate) cells: Vec<Option<Piece>>,
}

impl Diagram {
    /// An empty board with this many cells a side, held within 1 to 26.
    pub fn new(look: Look, size: usize) -> Self {
        let size = size.clamp(1, LARGEST_SIZE);
        Self {
            look,
            size,
            cells: vec![None; size * size],
        }
    }

    /// Shows each side's bitboard, whose bits run row by row from a1.
    pub(crate) fn of_bitboards(look: Look, size: usize, pieces: [u64; 2], kings: u64) -> Self {
        let mut diagram = Self::new(look, size);
        for side in Side::BOTH {
            for bit in squares(pieces[side.index()]).map(usize::from) {
                let cell = diagram.cell(bit % size, bit / size);
                let is_king = kings >> bit & 1 == 1;
                diagram.cells[cell] = Some(Piece { side, is_king });
            }
        }
        diagram
    }

    /// The cell in this column and row, both counted from zero at a1.
    ///
    /// ```
    /// # use evoku::game::{Diagram, Look};
    /// // Cells run from the top left, and the look says where a1 is.
    /// assert_eq!(Diagram::new(Look::Discs, 8).cell(0, 0), 0);
    /// assert_eq!(Diagram::new(Look::Men, 8).cell(0, 0), 56);
    /// ```
    pub fn cell(&self, column: usize, row: usize) -> usize {
        let last = self.size - 1;
        // Rows are numbered from the top or the bottom; either mapping is its own inverse.
        let row_from_top = self.row_number(row.min(last)) - 1;
        row_from_top * self.size + column.min(last)
    }

    /// Puts a piece in this column and row, both counted from zero at a1.
    pub fn put(&mut self, column: usize, row: usize, side: Side) {
        let cell = self.cell(column, row);
        self.cells[cell] = Some(Piece::plain(side));
    }

    /// A hash that is the same for the board's eight rotations and reflections. It knows a piece
    /// only by whether it is `side`'s.
    pub(crate) fn symmetric_key(&self, side: Side) -> u64 {
        let last = self.size - 1;
        let mut keys = [0; 8];
        for (cell, piece) in self.cells.iter().enumerate() {
            let Some(piece) = piece else { continue };
            let (x, y) = (cell % self.size, cell / self.size);
            let mirrored = [(x, y), (last - x, y), (x, last - y), (last - x, last - y)];
            let images = mirrored.into_iter().flat_map(|(x, y)| [(x, y), (y, x)]);
            for (key, (x, y)) in keys.iter_mut().zip(images) {
                let code = 2 * (y * self.size + x) + usize::from(piece.side == side);
                *key ^= mix(code as u64 + 1);
            }
        }
        keys.into_iter().fold(u64::MAX, u64::min)
    }

    /// The number written beside the row that is `row` rows from the top.
    pub(crate) fn row_number(&self, row: usize) -> usize {
        match self.look {
            Look::Stones | Look::Men => self.size - row,
            Look::Discs | Look::Marks => row + 1,
        }
    }
}
