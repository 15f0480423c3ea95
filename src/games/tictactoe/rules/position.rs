//! The rules of tic-tac-toe.

use crate::core::game::{Game, Notation, Outcome, Side, bits::squares};
use crate::core::random::mix;

/// The rows, the columns and the diagonals. Each octal digit is one row of the board.
pub(crate) const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
/// All nine cells.
const BOARD: u16 = 0o777;

/// A tic-tac-toe position; the default is the empty board, X to move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TicTacToe {
    /// Each side's cells. Their number tells whose turn it is.
    pub(super) marks: [u16; 2],
}

/// A mark on one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(pub(super) u8);

impl Move {
    /// The cell's bit in [`TicTacToe::marks`].
    pub(crate) fn cell(self) -> usize {
        self.0.into()
    }
}

impl TicTacToe {
    /// A side's marks: bit 0 is a1, bit 2 is c1 and bit 8 is c3.
    pub(crate) fn marks(&self, side: Side) -> u16 {
        self.marks[side.index()]
    }

    /// Whether a side has three in a row.
    pub(super) fn has_line(&self, side: Side) -> bool {
        LINES.iter().any(|line| line & !self.marks(side) == 0)
    }

    fn taken(&self) -> u16 {
        self.marks[0] | self.marks[1]
    }

    /// The empty cells, or none once the game is over.
    fn playable(&self) -> u16 {
        if self.outcome().is_some() {
            0
        } else {
            BOARD & !self.taken()
        }
    }
}

impl Game for TicTacToe {
    type Move = Move;
    type Undo = ();

    fn side_to_move(&self) -> Side {
        Side::BOTH[self.taken().count_ones() as usize % 2]
    }

    fn outcome(&self) -> Option<Outcome> {
        let last = !self.side_to_move();
        if self.has_line(last) {
            Some(Outcome::Win(last))
        } else if self.taken() == BOARD {
            Some(Outcome::Draw)
        } else {
            None
        }
    }

    fn legal_moves(&self, moves: &mut Vec<Move>) {
        moves.extend(squares(self.playable().into()).map(Move));
    }

    fn play_unchecked(&mut self, mv: Move) {
        self.marks[self.side_to_move().index()] |= 1 << mv.0;
    }

    fn undo(&mut self, mv: Move, (): ()) {
        self.marks = self.marks.map(|marks| marks & !(1 << mv.0));
    }

    fn key(&self) -> u64 {
        mix(u64::from(self.marks[0]) << 9 | u64::from(self.marks[1]))
    }

    fn symmetric_key(&self) -> u64 {
        self.diagram().symmetric_key(Side::First)
    }

    fn remaining_plies(&self) -> Option<usize> {
        Some(self.move_count())
    }

    fn move_count(&self) -> usize {
        self.playable().count_ones() as usize
    }

    fn is_candidate(&self, mv: Move) -> bool {
        self.playable() >> mv.0 & 1 == 1
    }

    fn move_slot(mv: Move) -> usize {
        mv.cell()
    }
}
