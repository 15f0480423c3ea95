//! Othello moves such as `f5` and `pass`, with row 1 at the top, and positions of 64 symbols.

use super::{Move, Othello};
use crate::Result;
use crate::core::game::notation::{read_square, write_square};
use crate::core::game::{Diagram, Game, Look, Notation, Outcome, Side, grid, refusal::refuse};

impl Notation for Othello {
    fn side_names(&self) -> [&'static str; 2] {
        ["Black", "White"]
    }

    fn write_move(&self, mv: Move) -> String {
        if mv == Move::PASS {
            "pass".to_owned()
        } else {
            write_square(mv.0 % 8, mv.0 / 8)
        }
    }

    fn read_move<'a>(&self, text: &'a str) -> Result<(Move, &'a str)> {
        let (mv, rest) = match strip_pass(text) {
            Some(rest) => (Move::PASS, rest),
            None => {
                let ((column, row), rest) = read_square(text, 8)?;
                (Move(row * 8 + column), rest)
            }
        };
        if self.is_candidate(mv) {
            return Ok((mv, rest));
        }

        let taken = self.discs(Side::First) | self.discs(Side::Second);
        let mover = self.side_names()[self.side_to_move().index()];
        let problem = match mv.square() {
            None => format!("{mover} has a move, and so may not pass"),
            Some(square) if taken >> square & 1 == 1 => format!("{} is taken", self.write_move(mv)),
            Some(_) => format!("{} turns no disc for {mover}", self.write_move(mv)),
        };
        Err(refuse(self, problem))
    }

    fn read_position(&self, text: &str) -> Result<Self> {
        // A line of Edax's `.obf` files goes on after a semicolon, with scored moves.
        let position = text.split(';').next().unwrap_or(text);
        let (discs, side) = grid::read(position, 8)?;
        Ok(Self::new(discs, side))
    }

    fn diagram(&self) -> Diagram {
        grid::diagram(Look::Discs, 8, Side::BOTH.map(|side| self.discs(side)))
    }

    fn path(&self, mv: Move) -> Vec<usize> {
        mv.square().into_iter().collect()
    }

    fn end_reason(&self) -> Option<String> {
        let [black, white] = Side::BOTH.map(|side| self.discs(side).count_ones());
        match self.outcome()? {
            Outcome::Draw => Some(format!("each side has {black} discs")),
            Outcome::Win(_) => (black + white < 64).then(|| "neither side can move".to_owned()),
        }
    }

    /// Game records often leave out a forced pass.
    fn implied_move(&self, upcoming: &str) -> Option<Move> {
        (self.must_pass() && strip_pass(upcoming).is_none()).then_some(Move::PASS)
    }
}

impl Othello {
    /// The position as [`Notation::read_position`] reads it.
    pub(crate) fn write_position(&self) -> String {
        const SYMBOLS: [char; 2] = ['X', 'O'];
        let cells = self.diagram().cells.into_iter();
        let squares: String = cells
            .map(|cell| cell.map_or('-', |disc| SYMBOLS[disc.side.index()]))
            .collect();
        format!("{squares} {}", SYMBOLS[self.side_to_move().index()])
    }
}

/// The text after a leading pass, if there is one. Other programs shorten a pass to the width of a
/// square.
fn strip_pass(text: &str) -> Option<&str> {
    ["pass", "pa", "ps", "--"]
        .into_iter()
        .find_map(|word| text.strip_prefix(word))
}
