//! Which search a player uses, and its limits.

use super::level::Level;
use std::{fmt, time::Duration};

pub(crate) const MAX_DEPTH: u8 = 32;
pub(crate) const MAX_BEAM: usize = 400;
const DEFAULT_TABLE_BYTES: usize = 16 << 20;
/// A cautious speed, from which a clock's table and its share for threat search are sized.
const NODES_PER_SECOND: f64 = 2e6;

/// What ends a search. A depth selects the plain search, and the others the full search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Depth(u8),
    Time(Duration),
    Nodes(u64),
    Level(Level),
}

impl Limit {
    /// About how many nodes the full search will visit.
    pub(crate) fn expected_nodes(self) -> u64 {
        match self {
            Self::Time(time) => (time.as_secs_f64() * NODES_PER_SECOND) as u64,
            Self::Nodes(nodes) => nodes,
            Self::Level(level) => level.nodes(),
            Self::Depth(_) => 0,
        }
    }
}

/// A player's search settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub(crate) limit: Limit,
    /// How many of the best-ranked moves are tried at a node; 0 means all.
    pub(crate) beam: usize,
    /// Whether the full search drops late moves. Unless a beam says so, the game decides.
    pub(crate) prunes_late_moves: Option<bool>,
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
            prunes_late_moves: None,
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
    ///
    /// The full search needs no beam. If it is given one, 0 turns its late move pruning off and any
    /// other turns it on.
    pub fn with_beam(self, beam: usize) -> Self {
        Self {
            beam,
            prunes_late_moves: Some(beam > 0),
            ..self
        }
    }

    /// The same search with ten times the nodes or time. Two more plies take about as much longer.
    pub(crate) fn ten_times_as_long(self) -> Self {
        let limit = match self.limit {
            Limit::Depth(depth) => Limit::Depth((depth + 2).min(MAX_DEPTH)),
            Limit::Time(time) => Limit::Time(time.saturating_mul(10)),
            limit => Limit::Nodes(limit.expected_nodes().saturating_mul(10)),
        };
        Self { limit, ..self }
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
