//! Five strengths to play against.

use std::fmt;

/// Each level's nodes a move, and its chance of a random move instead.
const LEVELS: [(u64, f64); 5] = [
    (50, 0.4),
    (300, 0.12),
    (3_000, 0.03),
    (25_000, 0.0),
    (400_000, 0.0),
];

/// A node budget for the full search, with some random moves low down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Level(u8);

impl Level {
    pub(crate) const USUAL: Self = Self(3);
    pub(crate) const HIGHEST: Self = Self(LEVELS.len() as u8);

    pub(crate) fn new(number: u8) -> Option<Self> {
        (1..=Self::HIGHEST.0)
            .contains(&number)
            .then_some(Self(number))
    }

    pub(crate) fn number(self) -> u8 {
        self.0
    }

    pub(super) fn nodes(self) -> u64 {
        LEVELS[usize::from(self.0) - 1].0
    }

    pub(crate) fn slip_chance(self) -> f64 {
        LEVELS[usize::from(self.0) - 1].1
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "level {}", self.0)
    }
}
