//! The board as the manager describes it: own and opposing stones, of no stated colour.

use crate::{
    Error, Result,
    core::{error::excerpt, game::Side},
    games::gomoku::rules::{Cell, Gomoku, Point},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Own,
    Opponent,
}

#[derive(Clone)]
pub(super) struct Stones {
    size: u8,
    /// In the order in which they came.
    placed: Vec<(Cell, Owner)>,
}

impl Stones {
    pub(super) fn none(size: u8) -> Self {
        Self {
            size,
            placed: Vec::new(),
        }
    }

    /// Reads the lines of `BOARD`.
    pub(super) fn read(size: u8, lines: &[String]) -> Result<Self> {
        lines.iter().try_fold(Self::none(size), |stones, line| {
            match line
                .rsplit_once(',')
                .filter(|(point, _)| point.contains(','))
                .map(|(point, field)| (point, field.trim()))
            {
                Some((point, "1")) => stones.with(point, Owner::Own),
                Some((point, "2")) => stones.with(point, Owner::Opponent),
                _ => {
                    Err(Error::notation(format!("`{line}` is not a stone"))
                        .fix("write x,y,1 or x,y,2"))
                }
            }
        })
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

    pub(super) fn with(mut self, point: &str, owner: Owner) -> Result<Self> {
        let (cell, None) = self.find(point)? else {
            return Err(Error::notation(format!("{} is taken", excerpt(point))));
        };
        self.push(cell, owner);
        Ok(self)
    }

    pub(super) fn without(mut self, point: &str) -> Result<Self> {
        let index = self
            .find(point)?
            .1
            .ok_or_else(|| Error::notation(format!("{} is empty", excerpt(point))))?;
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

    fn find(&self, text: &str) -> Result<(Cell, Option<usize>)> {
        let bad = || Error::notation(format!("`{}` is not a cell", excerpt(text))).fix("write x,y");
        let cell = Point::parse(text).ok_or_else(bad)?.cell(self.size.into())?;
        Ok((
            cell,
            self.placed.iter().position(|&(taken, _)| taken == cell),
        ))
    }

    /// The position with the brain to move. Where the counts fit no game, Black's stone came first.
    pub(super) fn position(&self, empty: &Gomoku) -> Result<Gomoku> {
        let own = self
            .placed
            .iter()
            .filter(|&&(_, owner)| owner == Owner::Own)
            .count();
        let side = match (self.placed.len() - own).checked_sub(own) {
            Some(0) => Side::First,
            Some(1) => Side::Second,
            _ if matches!(self.placed.first(), Some((_, Owner::Own))) => Side::First,
            _ => Side::Second,
        };
        let coloured =
            |&(cell, owner): &(Cell, Owner)| (cell, if owner == Owner::Own { side } else { !side });
        empty.with_stones(&self.placed.iter().map(coloured).collect::<Vec<_>>(), side)
    }
}
