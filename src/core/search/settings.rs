//! Which search a player uses, and its limits.

use super::level::Level;
use std::{fmt, time::Duration};

pub(crate) const MAX_DEPTH: u8 = 32;
pub(crate) const MAX_BEAM: usize = 400;
const DEFAULT_TABLE_BYTES: usize = 16 << 20;

/// What ends a search. A depth selects the plain search, and the others the full search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Depth(u8),
    Time(Duration),
    Nodes(u64),
    Level(Level),
}

/// A player's search settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub(crate) limit: Limit,
    /// How many of the best-ranked moves are tried at a node; 0 means all.
    pub(crate) beam: usize,
    /// Whether the plain search has threat search around it.
    pub(crate) threats: bool,
    /// The most bytes for the transposition table.
    pub(crate) memory: usize,
}

impl Settings {
    pub(crate) fn new(limit: Limit) -> Self {
        Self {
            limit,
            beam: 0,
            threats: false,
            memory: DEFAULT_TABLE_BYTES,
        }
    }

    /// The plain search that training uses, to a depth held within 1 to 32 plies.
    pub fn depth(plies: u8) -> Self {
        Self::new(Limit::Depth(plies.clamp(1, MAX_DEPTH)))
    }

    /// The full search, for this long a move. Its moves depend on the machine.
    pub fn move_time(time: Duration) -> Self {
        Self::new(Limit::Time(time))
    }

    /// The full search, for about this many positions a move. Its moves are reproducible.
    pub fn nodes(nodes: u64) -> Self {
        Self::new(Limit::Nodes(nodes))
    }

    /// Has the plain search try only this many of the best-ranked moves at a node; 0 means all.
    pub fn with_beam(self, beam: usize) -> Self {
        Self { beam, ..self }
    }

    /// Adds threat search to the plain search. The full search always has it.
    pub fn with_threats(self, threats: bool) -> Self {
        Self { threats, ..self }
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.limit {
            Limit::Time(time) => write!(f, "{time:?} a move"),
            Limit::Nodes(nodes) => write!(f, "{nodes} nodes a move"),
            Limit::Level(level) => level.fmt(f),
            Limit::Depth(depth) => {
                write!(f, "depth {depth}")?;
                if self.beam > 0 {
                    write!(f, ", beam {}", self.beam)?;
                }
                if self.threats {
                    f.write_str(", threats")?;
                }
                Ok(())
            }
        }
    }
}
