//! Opening rules, by which the players themselves make the first moves fair.
//!
//! Under Swap2 one player, the *opener*, places three stones. The other may then take either side,
//! or place two more stones and leave the choice to the opener. Whoever places stones must
//! therefore keep the game level.
//!
//! An answer at any turn is just the stones that it places. The second side is to move whenever a
//! player chooses, so to place one stone is to take that side, and to place none is to take the
//! first.

use crate::{
    Error, Result,
    core::{error::excerpt, game::Side},
};

/// How the players get their sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, bincode::Encode, bincode::Decode)]
pub(crate) enum OpeningRule {
    /// Each is given its side, and plays any legal move from the start.
    #[default]
    Free,
    Swap2,
}

impl OpeningRule {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "free" => Ok(Self::Free),
            "swap2" => Ok(Self::Swap2),
            _ => Err(
                Error::argument(format!("`{}` is no opening rule", excerpt(text)))
                    .fix("write free or swap2"),
            ),
        }
    }
}

/// How far a Swap2 opening has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Swap2 {
    /// The opener places three stones.
    Propose,
    /// The other player takes a side, or places two more stones.
    Respond,
    /// With five stones on the board, the opener takes a side.
    Choose,
    /// The game goes on as usual, with the opener on this side.
    Settled { opener: Side },
}

impl Swap2 {
    /// The turn that comes with so many stones on the board, if any does.
    pub(crate) fn at(stones: usize) -> Option<Self> {
        match stones {
            0 => Some(Self::Propose),
            3 => Some(Self::Respond),
            5 => Some(Self::Choose),
            _ => None,
        }
    }

    /// Whether it is the opener who must answer.
    pub(crate) fn is_openers(self) -> bool {
        matches!(self, Self::Propose | Self::Choose)
    }

    /// What follows an answer that places so many stones, if this turn has such an answer.
    pub(crate) fn after(self, placed: usize) -> Option<Self> {
        let settled = |opener| Some(Self::Settled { opener });
        match (self, placed) {
            (Self::Propose, 3) => Some(Self::Respond),
            (Self::Respond, 2) => Some(Self::Choose),
            (Self::Respond, 1) | (Self::Choose, 0) => settled(Side::First),
            (Self::Respond, 0) | (Self::Choose, 1) => settled(Side::Second),
            _ => None,
        }
    }
}
