//! The board as the manager describes it: own and opposing stones, of no stated colour.

use crate::{
    Error, Result,
    core::{error::excerpt, game::Side},
    games::gomoku::rules::{Cell, Gomoku, Point},
};

/// Whose a stone is, from the brain's point of view.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Own,
    Opponent,
}

#[derive(Clone)]
pub(super) struct Stones {
    size: u8,
    /// The stones in the order in which they came.
    placed: Vec<(Cell, Owner)>,
}

impl Stones {
    pub(super) fn empty(size: u8) -> Self {
        Self {
            size,
            placed: Vec::new(),
        }
    }

    /// Reads the lines of `BOARD`: `x,y,1` for an own stone and `x,y,2` for an opposing one.
    pub(super) fn read(size: u8, lines: &[String]) -> Result<Self> {
        let mut stones = Self::empty(size);
        for line in lines {
            let Some((point, owner)) = split_stone(line) else {
                let error = Error::notation(format!("`{line}` is not a stone"));
                return Err(error.fix("write x,y,1 or x,y,2"));
            };
            stones = stones.with(point, owner)?;
        }
        Ok(stones)
    }

    pub(super) fn size(&self) -> u8 {
        self.size
    }

    pub(super) fn last(&self) -> Option<Cell> {
        self.placed.last().map(|&(cell, _)| cell)
    }

    pub(super) fn push(&mut self, cell: Cell, owner: Owner) {
        self.placed.push((cell, owner));
    }

    /// Adds a stone at `point`, which is written `x,y`.
    pub(super) fn with(mut self, point: &str, owner: Owner) -> Result<Self> {
        let cell = self.parse_cell(point)?;
        if self.index_of(cell).is_some() {
            return Err(Error::notation(format!("{} is taken", excerpt(point))));
        }
        self.push(cell, owner);
        Ok(self)
    }

    /// Removes the stone at `point`, which is written `x,y`.
    pub(super) fn without(mut self, point: &str) -> Result<Self> {
        let cell = self.parse_cell(point)?;
        let Some(index) = self.index_of(cell) else {
            return Err(Error::notation(format!("{} is empty", excerpt(point))));
        };
        self.placed.remove(index);
        Ok(self)
    }

    /// The same stones, for a player who has changed colour.
    pub(super) fn swapped(mut self) -> Self {
        for (_, owner) in &mut self.placed {
            *owner = if *owner == Owner::Own {
                Owner::Opponent
            } else {
                Owner::Own
            };
        }
        self
    }

    fn parse_cell(&self, text: &str) -> Result<Cell> {
        let Some(point) = Point::parse(text) else {
            let error = Error::notation(format!("`{}` is not a cell", excerpt(text)));
            return Err(error.fix("write x,y"));
        };
        point.cell(self.size.into())
    }

    fn index_of(&self, cell: Cell) -> Option<usize> {
        self.placed.iter().position(|&(taken, _)| taken == cell)
    }

    /// The position with the brain to move.
    pub(super) fn position(&self, empty: &Gomoku) -> Result<Gomoku> {
        let own_side = self.own_side();
        let mut stones = Vec::new();
        for &(cell, owner) in &self.placed {
            let side = match owner {
                Owner::Own => own_side,
                Owner::Opponent => !own_side,
            };
            stones.push((cell, side));
        }
        empty.with_stones(&stones, own_side)
    }

    /// The brain's colour, given that it is to move. Black moves when the counts are equal, and
    /// White when it has one stone fewer. If the counts fit no game, the first stone is Black's.
    fn own_side(&self) -> Side {
        let owners = self.placed.iter().map(|&(_, owner)| owner);
        let own = owners.filter(|&owner| owner == Owner::Own).count();
        let opposing = self.placed.len() - own;
        let owns_first_stone = matches!(self.placed.first(), Some((_, Owner::Own)));

        match opposing.checked_sub(own) {
            Some(0) => Side::First,
            Some(1) => Side::Second,
            _ if owns_first_stone => Side::First,
            _ => Side::Second,
        }
    }
}

/// Splits a line of `BOARD` into its `x,y` and its owner.
fn split_stone(line: &str) -> Option<(&str, Owner)> {
    let (point, field) = line.rsplit_once(',')?;
    let owner = match field.trim() {
        "1" => Owner::Own,
        "2" => Owner::Opponent,
        _ => return None,
    };
    point.contains(',').then_some((point, owner))
}
