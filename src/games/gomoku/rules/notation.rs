//! Gomoku moves as text: `h8`, with row 1 at the bottom.

use super::{Cell, Gomoku};
use crate::{
    Error, Result,
    core::game::{Diagram, Game, Look, Notation, Outcome, Piece, Side, notation::read_square},
};

impl Notation for Gomoku {
    fn side_names(&self) -> [&'static str; 2] {
        ["Black", "White"]
    }

    fn write_move(&self, cell: Cell) -> String {
        cell.to_string()
    }

    fn read_move<'a>(&self, text: &'a str) -> Result<(Cell, &'a str)> {
        let ((column, row), rest) = read_square(text, self.size() as u8)?;
        let cell = Cell::at(column.into(), row.into());
        self.check(cell)?;
        Ok((cell, rest))
    }

    fn read_position(&self, _text: &str) -> Result<Self> {
        Err(Error::argument("gomoku has no position notation")
            .fix("give the moves, as in --moves h8i9"))
    }

    fn diagram(&self) -> Diagram {
        let size = self.size();
        let piece = |index: usize| {
            // A diagram begins at the top row.
            let cell = Cell::at(index % size, size - 1 - index / size);
            self.stone(cell).map(Piece::plain)
        };
        Diagram {
            look: Look::Stones,
            size,
            cells: (0..size * size).map(piece).collect(),
        }
    }

    fn path(&self, cell: Cell) -> Vec<usize> {
        vec![(self.size() - 1 - cell.row()) * self.size() + cell.column()]
    }

    fn forbidden_cells(&self) -> Vec<usize> {
        let is_forbidden = |&cell: &Cell| {
            self.outcome().is_none()
                && self.stone(cell).is_none()
                && !self.allows(cell, self.side_to_move())
        };
        let forbidden = self.cells().filter(is_forbidden);
        forbidden.flat_map(|cell| self.path(cell)).collect()
    }

    fn end_reason(&self) -> Option<String> {
        let reason = match self.empty_count() {
            0 => "the board is full, and nobody has five in a row",
            _ => "renju forbids Black every empty cell",
        };
        (self.outcome() == Some(Outcome::Draw)).then(|| reason.to_owned())
    }

    fn winning_line(&self) -> Vec<usize> {
        let five = Side::BOTH.into_iter().find_map(|side| self.five_of(side));
        five.into_iter()
            .flatten()
            .flat_map(|cell| self.path(cell))
            .collect()
    }
}
