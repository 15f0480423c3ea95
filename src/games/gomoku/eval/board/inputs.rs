//! How the cells of the board map to the network's inputs.

use crate::games::gomoku::rules::Cell;

/// The only size of board that the network plays on.
pub(crate) const SIZE: usize = 15;
pub(crate) const INPUTS: usize = SIZE * SIZE;

/// The input for a cell. Inputs run row by row from a1.
#[inline(always)]
pub(crate) fn input(cell: Cell) -> usize {
    cell.row() * SIZE + cell.column()
}
