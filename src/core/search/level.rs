//! Five strengths to play against.

use std::fmt;

struct Strength {
    /// The nodes searched for each move.
    nodes: u64,
    /// The chance of playing a random move instead.
    slip_chance: f64,
}

const LEVELS: [Strength; 5] = [
    Strength {
        nodes: 50,
        slip_chance: 0.4,
    },
    Strength {
        nodes: 300,
        slip_chance: 0.12,
    },
    Strength {
        nodes: 3_000,
        slip_chance: 0.03,
    },
    Strength {
        nodes: 25_000,
        slip_chance: 0.0,
    },
    Strength {
        nodes: 400_000,
        slip_chance: 0.0,
    },
];

/// A node budget for the full search, with some random moves at the lower levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Level(u8);

impl Level {
    pub(crate) const USUAL: Self = Self(3);
    pub(crate) const HIGHEST: Self = Self(LEVELS.len() as u8);

    /// The level with this number, counted from 1.
    pub(crate) fn new(number: u8) -> Option<Self> {
        (1..=Self::HIGHEST.0)
            .contains(&number)
            .then_some(Self(number))
    }

    pub(crate) fn number(self) -> u8 {
        self.0
    }

    pub(super) fn nodes(self) -> u64 {
        LEVELS[usize::from(self.0) - 1].nodes
    }

    /// The chance that a move is random instead of searched.
    pub(crate) fn slip_chance(self) -> f64 {
        LEVELS[usize::from(self.0) - 1].slip_chance
    }

    /// How the level is weakened, in words.
    pub(crate) fn description(self) -> String {
        let search = format!("{} nodes a move", self.nodes());
        match self.slip_chance() {
            0.0 => format!("{search}, and no random moves"),
            chance => format!("{search}, and {:.0}% of moves at random", 100.0 * chance),
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "level {}", self.0)
    }
}
