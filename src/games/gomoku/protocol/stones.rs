//! The board as the manager describes it: own and opposing stones, of no stated colour.

use crate::{
    Error, Result,
    core::{error::excerpt, game::Side},
    games::gomoku::rules::{Cell, Gomoku, Point},
};

/// Whose a stone is, from the brain's point of view.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Owner {
    Own,
    Opponent,
}

#[derive(Clone)]
pub(super) struct Stones {
    pub size: u8,
    /// The stones in the order in which they came.
    pub placed: Vec<(Cell, Owner)>,
}

impl Stones {
    pub(super) fn empty(size: u8) -> Self {
        let placed = Vec::new();
        Self { size, placed }
    }

    /// Reads the lines of `BOARD`: `x,y,1` for an own stone and `x,y,2` for an opposing one.
    pub(super) fn read(size: u8, lines: &[String]) -> Result<Self> {
        lines.iter().try_fold(Self::empty(size), |stones, line| {
            let (point, owner) = line.rsplit_once(',').unwrap_or_default();
            match (point.contains(','), owner.trim()) {
                (true, "1") => stones.with(point, Owner::Own),
                (true, "2") => stones.with(point, Owner::Opponent),
                _ => {
                    Err(Error::notation(format!("`{line}` is not a stone"))
                        .fix("write x,y,1 or x,y,2"))
                }
            }
        })
    }

    /// Reads the lines of `SWAP2BOARD`, whose stones alternate between these owners.
    pub(super) fn read_opening(size: u8, points: &[String], owners: [Owner; 2]) -> Result<Self> {
        let mut stones = points.iter().zip(owners.into_iter().cycle());
        stones.try_fold(Self::empty(size), |stones, (point, owner)| {
            stones.with(point, owner)
        })
    }

    /// Adds a stone at `point`, which is written `x,y`.
    pub(super) fn with(mut self, point: &str, owner: Owner) -> Result<Self> {
        let (cell, None) = self.find(point)? else {
            return Err(Error::notation(format!("{} is taken", excerpt(point))));
        };
        self.placed.push((cell, owner));
        Ok(self)
    }

    /// Removes the stone at `point`, which is written `x,y`.
    pub(super) fn without(mut self, point: &str) -> Result<Self> {
        let (_, Some(index)) = self.find(point)? else {
            return Err(Error::notation(format!("{} is empty", excerpt(point))));
        };
        self.placed.remove(index);
        Ok(self)
    }

    /// The cell that is written `x,y`, and the index of its stone if it has one.
    fn find(&self, text: &str) -> Result<(Cell, Option<usize>)> {
        let Some(point) = Point::parse(text) else {
            let error = Error::notation(format!("`{}` is not a cell", excerpt(text)));
            return Err(error.fix("write x,y"));
        };
        let cell = point.cell(self.size.into())?;
        let index = self.placed.iter().position(|&(taken, _)| taken == cell);
        Ok((cell, index))
    }

    /// The position with the brain to move.
    pub(super) fn position(&self, empty: &Gomoku) -> Result<Gomoku> {
        let own_side = self.own_side();
        let stones = self.placed.iter().map(|&(cell, owner)| match owner {
            Owner::Own => (cell, own_side),
            Owner::Opponent => (cell, !own_side),
        });
        empty.with_stones(&Vec::from_iter(stones), own_side)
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
