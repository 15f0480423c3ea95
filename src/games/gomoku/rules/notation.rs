//! Gomoku moves as text: `h8`, with row 1 at the bottom, or `7,7` as other programs number them.

use super::{Cell, Gomoku, setup};
use crate::{
    Error, Result,
    core::game::{Diagram, Game, Look, Notation, Outcome, notation::read_square},
};
use std::fmt;

impl Notation for Gomoku {
    fn write_move(&self, cell: Cell) -> String {
        cell.to_string()
    }

    fn read_move<'a>(&self, text: &'a str) -> Result<(Cell, &'a str)> {
        let ((column, row), rest) = read_square(text, self.size() as u8)?;
        let cell = Cell::at(column.into(), row.into());
        self.check(cell)?;
        Ok((cell, rest))
    }

    fn diagram(&self) -> Diagram {
        let mut diagram = Diagram::new(Look::Stones, self.size());
        for (cell, side) in self.stones() {
            diagram.put(cell.column(), cell.row(), side);
        }
        diagram
    }

    fn path(&self, cell: Cell) -> Vec<usize> {
        vec![(self.size() - 1 - cell.row()) * self.size() + cell.column()]
    }

    fn read_position(&self, text: &str) -> Result<Self> {
        setup::read(text, self.size, self.rule)
    }

    fn forbidden_cells(&self) -> Vec<usize> {
        let forbidden = self.cells().filter(|&cell| self.foul(cell).is_some());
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
        let (_, cells) = self.five().unwrap_or_default();
        cells.into_iter().flat_map(|cell| self.path(cell)).collect()
    }
}

/// A column and a row from zero at the top left, which need not lie on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    pub x: i64,
    pub y: i64,
}

impl Point {
    /// The point of a cell on a board of this size.
    pub(crate) fn of(cell: Cell, size: usize) -> Self {
        Self {
            x: cell.column() as i64,
            y: size as i64 - 1 - cell.row() as i64,
        }
    }

    /// Reads `x,y`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (x, y) = text.split_once(',')?;
        Some(Self {
            x: x.trim().parse().ok()?,
            y: y.trim().parse().ok()?,
        })
    }

    /// The same point in a numbering whose origin lies `steps` further up and to the left.
    pub(crate) fn shifted(self, steps: i64) -> Self {
        Self {
            x: self.x.saturating_add(steps),
            y: self.y.saturating_add(steps),
        }
    }

    /// The cell at this point, or an error if it is off the board.
    pub(crate) fn cell(self, size: usize) -> Result<Cell> {
        self.shifted_cell(0, size)
    }

    /// The cell of the shifted point. An error quotes the point as it was written.
    pub(crate) fn shifted_cell(self, steps: i64, size: usize) -> Result<Cell> {
        let Self { x, y } = self.shifted(steps);
        let board = 0..size as i64;
        if board.contains(&x) && board.contains(&y) {
            return Ok(Cell::at(x as usize, size - 1 - y as usize));
        }

        let lowest = -steps;
        let highest = board.end - 1 - steps;
        let problem = format!("{self} is off the {size}x{size} board");
        Err(Error::notation(problem).fix(format!("write numbers from {lowest} to {highest}")))
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}
