//! When a search must stop.

use super::settings::Limit;
use std::time::Instant;

/// The clock is read once in this many nodes.
const NODES_PER_CHECK: u64 = 128;

/// Says whether a search on a clock must end before its time is up.
pub(crate) type Hurry = &'static (dyn Fn() -> bool + Sync);

/// A limit on time, on nodes, or on both.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    deadline: Option<Instant>,
    hurry: Option<Hurry>,
    max_nodes: u64,
    /// The node count at which the limits are next looked at.
    next_check: u64,
    is_spent: bool,
}

impl Budget {
    pub(super) const UNLIMITED: Self = Self {
        deadline: None,
        hurry: None,
        max_nodes: u64::MAX,
        next_check: 0,
        is_spent: false,
    };

    pub(super) fn new(limit: Limit) -> Self {
        match limit {
            Limit::Time(time) => Self {
                deadline: Instant::now().checked_add(time),
                ..Self::UNLIMITED
            },
            Limit::Nodes(nodes) => Self::UNLIMITED.until(nodes),
            Limit::Level(level) => Self::UNLIMITED.until(level.nodes()),
            Limit::Depth(_) => Self::UNLIMITED,
        }
    }

    /// This budget, whose deadline `hurry` can bring forward.
    pub(super) fn hurried_by(self, hurry: Option<Hurry>) -> Self {
        Self { hurry, ..self }
    }

    /// Whether to stop, now that this many nodes are searched. Once true it stays true.
    #[inline(always)]
    pub(super) fn check(&mut self, nodes: u64) -> bool {
        if nodes >= self.next_check && !self.is_spent {
            self.next_check = (nodes + NODES_PER_CHECK).min(self.max_nodes);
            self.is_spent = nodes >= self.max_nodes || self.is_past_deadline();
        }
        self.is_spent
    }

    #[inline(always)]
    fn is_past_deadline(&self) -> bool {
        self.deadline.is_some_and(|deadline| {
            Instant::now() >= deadline || self.hurry.is_some_and(|hurry| hurry())
        })
    }

    /// This budget, ending after this many nodes in all at the latest.
    pub(super) fn until(self, nodes: u64) -> Self {
        Self {
            max_nodes: self.max_nodes.min(nodes),
            next_check: 0,
            ..self
        }
    }

    #[inline(always)]
    pub(super) fn is_spent(&self) -> bool {
        self.is_spent
    }
}
