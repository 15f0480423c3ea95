//! Tic-tac-toe moves such as `b2`, with row 1 at the top, and positions such as `X---O---- X`.

use super::{LINES, Move, TicTacToe};
use crate::core::game::notation::{read_square, write_square};
use crate::core::game::{
    Diagram, Game, Look, Notation, Outcome, Side, grid, refusal::refuse, squares,
};
use crate::{Error, Result};

impl Notation for TicTacToe {
    fn side_names(&self) -> [&'static str; 2] {
        ["X", "O"]
    }

    fn write_move(&self, mv: Move) -> String {
        write_square(mv.0 % 3, mv.0 / 3)
    }

    fn read_move<'a>(&self, text: &'a str) -> Result<(Move, &'a str)> {
        let ((column, row), rest) = read_square(text, 3)?;
        let mv = Move(row * 3 + column);
        if self.is_candidate(mv) {
            return Ok((mv, rest));
        }
        Err(refuse(self, format!("{} is taken", self.write_move(mv))))
    }

    fn read_position(&self, text: &str) -> Result<Self> {
        let (marks, side) = grid::read(text, 3)?;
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
        grid::diagram(Look::Marks, 3, self.marks.map(u64::from))
    }

    fn path(&self, mv: Move) -> Vec<usize> {
        vec![mv.cell()]
    }

    fn end_reason(&self) -> Option<String> {
        let is_drawn = self.outcome() == Some(Outcome::Draw);
        is_drawn.then(|| "the board is full, and nobody has three in a row".to_owned())
    }

    fn winning_line(&self) -> Vec<usize> {
        let mut cells = 0;
        for line in LINES {
            if self.marks.iter().any(|marks| line & !marks == 0) {
                cells |= line;
            }
        }
        squares(cells.into()).map(usize::from).collect()
    }
}
