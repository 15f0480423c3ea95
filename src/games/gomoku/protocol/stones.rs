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

impl Owner {
    fn other(self) -> Self {
        match self {
            Self::Own => Self::Opponent,
            Self::Opponent => Self::Own,
        }
    }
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
            let no_stone =
                || Error::notation(format!("`{line}` is not a stone")).fix("write x,y,1 or x,y,2");
            let (point, owner) = split_owner(line).ok_or_else(no_stone)?;
            stones.with(point, owner)
        })
    }

    /// Reads the lines of `SWAP2BOARD`. The stones alternate, and the last is the opponent's.
    /// Some managers add the owners, as in `BOARD`, which says nothing more.
    pub(super) fn read_opening(size: u8, lines: &[String]) -> Result<Self> {
        let mut stones = Self::empty(size);
        for line in lines {
            let point = split_owner(line).map_or(line.as_str(), |(point, _)| point);
            let owner = stones.next_owner();
            stones = stones.with(point, owner)?;
        }
        Ok(stones.ending_with(Owner::Opponent))
    }

    /// Adds stones on these empty cells, for each owner in turn.
    pub(super) fn followed_by(mut self, cells: &[Cell]) -> Self {
        for &cell in cells {
            self.placed.push((cell, self.next_owner()));
        }
        self
    }

    fn next_owner(&self) -> Owner {
        self.placed.last().map_or(Owner::Own, |last| last.1.other())
    }

    /// Whether the owners took turns.
    pub(super) fn alternate(&self) -> bool {
        self.placed.windows(2).all(|pair| pair[0].1 != pair[1].1)
    }

    /// If the stones alternate, has the owners change sides where that makes the last one `last`'s.
    pub(super) fn ending_with(mut self, last: Owner) -> Self {
        if self.alternate() && self.next_owner() == last {
            for (_, owner) in &mut self.placed {
                *owner = owner.other();
            }
        }
        self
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
        self.first(self.placed.len(), self.own_side(), empty)
    }

    /// A start, and moves that lead from there to that position. The moves are the last stones, as
    /// far back as they alternate.
    pub(super) fn game(&self, empty: &Gomoku) -> Result<(Gomoku, Vec<Cell>)> {
        let mut count = self.placed.len();
        let mut mover = Owner::Own;
        while count > 0 && self.placed[count - 1].1 != mover {
            count -= 1;
            mover = mover.other();
        }
        let start = self.first(count, self.side_of(mover), empty)?;
        let moves = self.placed[count..].iter().map(|&(cell, _)| cell);
        Ok((start, moves.collect()))
    }

    /// The position of the first `count` stones.
    fn first(&self, count: usize, side_to_move: Side, empty: &Gomoku) -> Result<Gomoku> {
        let stones = self.placed[..count].iter();
        let stones = stones.map(|&(cell, owner)| (cell, self.side_of(owner)));
        empty.with_stones(&Vec::from_iter(stones), side_to_move)
    }

    fn side_of(&self, owner: Owner) -> Side {
        match owner {
            Owner::Own => self.own_side(),
            Owner::Opponent => !self.own_side(),
        }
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

/// The `x,y` and the owner of a line `x,y,1` or `x,y,2`.
fn split_owner(line: &str) -> Option<(&str, Owner)> {
    let (point, owner) = line.rsplit_once(',')?;
    match (point.contains(','), owner.trim()) {
        (true, "1") => Some((point, Owner::Own)),
        (true, "2") => Some((point, Owner::Opponent)),
        _ => None,
    }
}
