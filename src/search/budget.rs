//! When a search must stop.

use super::Limit;
use std::time::{Duration, Instant};

/// The clock is read once in this many nodes.
const NODES_PER_CHECK: u64 = 128;

/// A cautious speed, from which a clock's table and its share for threat search are sized.
pub(super) const NODES_PER_SECOND: f64 = 2e6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    deadline: Option<Instant>,
    most_nodes: u64,
    next_check: u64,
    is_spent: bool,
}

impl Budget {
    pub(super) fn new(limit: Limit) -> Self {
        let (deadline, most_nodes) = match limit {
            Limit::Time(time) => (Instant::now().checked_add(time), u64::MAX),
            Limit::Nodes(nodes) => (None, nodes),
            Limit::Depth(_) => (None, u64::MAX),
        };
        Self { deadline, most_nodes, next_check: 0, is_spent: false }
    }

    /// Whether to stop, now that this many nodes are searched. Once true it stays true.
    #[inline(always)]
    pub(super) fn check(&mut self, nodes: u64) -> bool {
        if nodes >= self.next_check && !self.is_spent {
            self.next_check = (nodes + NODES_PER_CHECK).min(self.most_nodes);
            self.is_spent =
                nodes >= self.most_nodes || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        }
        self.is_spent
    }

    /// Whether `more` nodes fit in, at the speed from which budgets are sized.
    pub(super) fn has_room(&self, nodes: u64, more: u64) -> bool {
        let time = Duration::from_secs_f64(more as f64 / NODES_PER_SECOND);
        nodes + more <= self.most_nodes && self.deadline.is_none_or(|deadline| Instant::now() + time <= deadline)
    }

    #[inline(always)]
    pub(super) fn is_spent(&self) -> bool {
        self.is_spent
    }
}
