//! A board as a plain grid, which terminals and pages can draw without knowing the game.

use super::Side;

/// How a game's board and pieces look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Look {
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

/// A square board whose cells run row by row from the top left, as it is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Diagram {
    pub look: Look,
    pub size: usize,
    pub cells: Vec<Option<Piece>>,
}

impl Diagram {
    /// The number written beside the row that is `row` rows from the top.
    pub(crate) fn row_number(&self, row: usize) -> usize {
        match self.look {
            Look::Stones | Look::Men => self.size - row,
            Look::Discs | Look::Marks => row + 1,
        }
    }
}
