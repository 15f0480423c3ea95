//! Tic-tac-toe: three in a row on a 3×3 board, small enough to search to the end.
//!
//! ```
//! use evoku::game::{Game, Outcome, Side, play_moves, tictactoe::TicTacToe};
//!
//! let mut position = TicTacToe::default();
//! play_moves(&mut position, "a1 b1 b2 c1 c3")?;
//! assert_eq!(position.outcome(), Some(Outcome::Win(Side::First)));
//! # Ok::<(), evoku::Error>(())
//! ```

use crate::{
    Error, Result,
    core::{
        game::{
            Diagram, Game, Look, Notation, Outcome, Side,
            notation::{read_bit, read_grid, refuse, write_square},
            squares,
        },
        random::mix,
    },
};

/// The rows, the columns and the diagonals. Each octal digit is one row of the board.
pub(crate) const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
/// All nine cells.
const BOARD: u16 = 0o777;

/// A tic-tac-toe position; the default is the empty board, X to move.
///
/// A move is written as `b2`, with row 1 at the top, and a position as its rows and the side to move.
///
/// ```
/// use evoku::game::{Notation, tictactoe::TicTacToe};
///
/// let won = TicTacToe::default().read_position("XXX OO- --- O")?;
/// assert_eq!(won.winning_line(), [0, 1, 2]);
/// # Ok::<(), evoku::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TicTacToe {
    /// Each side's cells. Their number tells whose turn it is.
    marks: [u16; 2],
}

/// A mark on one cell, as the cell's bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(u8);

impl TicTacToe {
    /// A side's marks: bit 0 is a1, bit 2 is c1 and bit 8 is c3.
    pub(crate) fn marks(&self, side: Side) -> u16 {
        self.marks[side.index()]
    }

    /// Whether a side has three in a row.
    fn has_line(&self, side: Side) -> bool {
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
        mv.0.into()
    }
}

impl Notation for TicTacToe {
    fn write_move(&self, mv: Move) -> String {
        write_square(mv.0 % 3, mv.0 / 3)
    }

    fn read_move<'a>(&self, text: &'a str) -> Result<(Move, &'a str)> {
        let (bit, rest) = read_bit(text, 3)?;
        let mv = Move(bit);
        if self.is_candidate(mv) {
            return Ok((mv, rest));
        }
        Err(refuse(self, format!("{} is taken", self.write_move(mv))))
    }

    fn read_position(&self, text: &str) -> Result<Self> {
        let (marks, side) = read_grid(text, 3)?;
        let position = Self {
            marks: marks.map(|marks| marks as u16),
        };

        // Only positions that a game can reach are accepted.
        let name = self.side_names()[side.index()];
        let [crosses, noughts] = marks.map(u64::count_ones);
        if crosses != noughts + u32::from(side == Side::Second) {
            return Err(Error::notation(format!(
                "{name} cannot be to move after {crosses} X and {noughts} O"
            ))
            .fix("X moves when the counts are equal, and O when X has one more"));
        }
        if position.has_line(side) {
            return Err(Error::notation(format!(
                "{name} has three in a row, yet the other side has moved since"
            ))
            .fix("give the position in which the game ended, or an earlier one"));
        }
        Ok(position)
    }

    fn diagram(&self) -> Diagram {
        Diagram::of_bitboards(Look::Marks, 3, self.marks.map(u64::from), 0)
    }

    fn path(&self, mv: Move) -> Vec<usize> {
        vec![mv.0.into()]
    }

    fn end_reason(&self) -> Option<String> {
        let is_drawn = self.outcome() == Some(Outcome::Draw);
        is_drawn.then(|| "the board is full, and nobody has three in a row".to_owned())
    }

    fn winning_line(&self) -> Vec<usize> {
        let marks = self.marks(!self.side_to_move());
        let lines = LINES.into_iter().filter(|line| line & !marks == 0);
        let cells = lines.fold(0, |cells, line| cells | line);
        squares(cells.into()).map(usize::from).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::game::{moves_of, play_moves};
    use std::collections::HashSet;

    /// Calls `each` on every node of the game tree.
    fn visit(position: &TicTacToe, each: &mut impl FnMut(&TicTacToe)) {
        each(position);
        for mv in moves_of(position) {
            let mut next = position.clone();
            next.play_unchecked(mv);
            visit(&next, each);
        }
    }

    #[test]
    fn games_and_positions_are_as_many_as_published() {
        let mut keys = HashSet::new();
        // Wins for X, wins for O, and draws.
        let mut results = [0; 3];
        visit(&TicTacToe::default(), &mut |position| {
            keys.insert(position.key());
            match position.outcome() {
                Some(Outcome::Win(side)) => results[side.index()] += 1,
                Some(Outcome::Draw) => results[2] += 1,
                None => {}
            }
        });
        assert_eq!(keys.len(), 5478);
        assert_eq!(results, [131_184, 77_904, 46_080]);
    }

    #[test]
    fn exactly_the_reachable_positions_can_be_read() {
        let board = |number: usize| {
            (0..9)
                .map(|cell| ['-', 'X', 'O'][number / 3usize.pow(cell) % 3])
                .collect::<String>()
        };
        let texts = (0..3usize.pow(9))
            .flat_map(|number| ["X", "O"].map(|side| format!("{} {side}", board(number))));
        let readable = texts.filter(|text| TicTacToe::default().read_position(text).is_ok());
        assert_eq!(readable.count(), 5478);
    }

    #[test]
    fn row_one_is_at_the_top() {
        let mut position = TicTacToe::default();
        play_moves(&mut position, "c1 a3").unwrap();
        assert_eq!(position, position.read_position("--X---O-- X").unwrap());
        assert_eq!(position.marks(Side::First), 0b100);

        let message = position.read_move("c1").unwrap_err().to_string();
        assert!(message.starts_with("c1 is taken"));
    }
}
