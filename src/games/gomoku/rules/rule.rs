//! The three sets of rules.

use crate::core::game::Side;
use serde::{Deserialize, Serialize};
use std::fmt;

/// What counts as a win, and what Black may not play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Rule {
    /// Five or more in a row win.
    #[default]
    Freestyle,
    /// Exactly five win.
    Standard,
    /// Black needs exactly five and may not play an overline, a double four or a double three.
    Renju,
}

impl Rule {
    /// Whether six or more in a row fail to win for `side`.
    #[inline(always)]
    pub(crate) fn needs_exactly_five(self, side: Side) -> bool {
        self == Self::Standard || self.restricts(side)
    }

    /// Whether `side` has forbidden moves.
    #[inline(always)]
    pub(crate) fn restricts(self, side: Side) -> bool {
        self == Self::Renju && side == Side::First
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Freestyle => "freestyle",
            Self::Standard => "standard",
            Self::Renju => "renju",
        })
    }
}
