//! A game's own exact knowledge, such as a solver or endgame tables, as the full search asks for it.

use std::sync::atomic::{AtomicU64, Ordering};

const USUAL_MEMORY: usize = 16 << 20;

/// A proven result, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exact {
    /// By how much it wins: negative for a loss, and 0 for a draw.
    pub margin: i32,
    /// The game ends within this many plies.
    pub plies: usize,
}

/// A proven result, and the play that reaches it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution<M> {
    /// A draw or a loss means that no move does better.
    pub result: Exact,
    /// Whether the margin is that of best play. Otherwise another move may win by more.
    pub is_best: bool,
    /// At least one legal move. It may stop before the game does.
    pub line: Vec<M>,
}

/// What a solver may spend. All its threads share one.
pub struct Effort<'a> {
    /// The nodes for all threads together. A node stands for half a microsecond of one core, so a
    /// solver with far cheaper nodes counts several as one.
    pub nodes: u64,
    /// How many threads it may keep busy.
    pub threads: usize,
    /// The most bytes for its hash tables.
    pub memory: usize,
    /// The most bytes for endgame tables, which outlast the search.
    pub tables_memory: usize,
    /// Whether the search runs on a time. If not, one thread's answer must depend on the position
    /// and these fields alone.
    pub is_timed: bool,
    /// What [`Game::prepare_probes`](super::Game::prepare_probes) gave for this search.
    pub pieces: usize,
    spent: AtomicU64,
    is_due: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Effort<'a> {
    /// So many nodes on one thread. `is_due` says when the time is up or the work is stopped.
    pub fn new(nodes: u64, is_due: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self {
            nodes,
            threads: 1,
            memory: USUAL_MEMORY,
            tables_memory: usize::MAX,
            is_timed: false,
            pieces: 0,
            spent: AtomicU64::new(0),
            is_due,
        }
    }

    /// Counts some nodes, and says whether to give up. It reads the clock, and should be called
    /// about five times a millisecond.
    pub fn spend(&self, nodes: u64) -> bool {
        let before = self.spent.fetch_add(nodes, Ordering::Relaxed);
        before.saturating_add(nodes) >= self.nodes || self.is_due()
    }

    /// Whether the time is up or the work is stopped, whatever the nodes.
    pub fn is_due(&self) -> bool {
        (self.is_due)()
    }

    /// The nodes counted so far.
    pub fn spent(&self) -> u64 {
        self.spent.load(Ordering::Relaxed)
    }
}
