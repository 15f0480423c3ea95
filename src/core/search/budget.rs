//! When a search must stop.

use super::{settings::Limit, team::Member};
use crate::core::parallel::lock;
use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

/// The clock is read once in this many nodes.
const NODES_PER_CHECK: u64 = 128;

/// Ends one search from any thread. The search still returns its best move so far.
///
/// ```
/// use evoku::{catalog, game::gomoku::Gomoku, search::Settings};
/// use std::{thread, time::Duration};
///
/// let mut engine = catalog::engine("classic", &Gomoku::default())?;
/// let stopper = engine.stopper();
/// let search = thread::spawn(move || engine.go(&Settings::infinite(), |_| {}));
/// thread::sleep(Duration::from_millis(10));
/// stopper.stop();
/// assert!(search.join().unwrap().is_ok());
/// # Ok::<(), evoku::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Stopper(Arc<Mutex<Option<Instant>>>);

impl Stopper {
    /// Ends the search now, or as soon as it begins. After its end this does nothing.
    pub fn stop(&self) {
        self.stop_at(Instant::now());
    }

    /// Ends the search at this time, unless its own limit ends it sooner.
    pub fn stop_at(&self, deadline: Instant) {
        *lock(&self.0) = Some(deadline);
    }

    /// Whether the time that was set has come.
    pub(crate) fn is_due(&self) -> bool {
        is_past(*lock(&self.0))
    }
}

fn is_past(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}

/// A limit on time, on nodes, or on both.
#[derive(Clone)]
pub(super) struct Budget {
    deadline: Option<Instant>,
    stopper: Option<Stopper>,
    max_nodes: u64,
    /// The node count at which the limits are next looked at.
    next_check: u64,
    is_spent: bool,
    /// Set if other threads work on the same search.
    pub member: Option<Member>,
}

impl Budget {
    pub(super) const UNLIMITED: Self = Self {
        deadline: None,
        stopper: None,
        max_nodes: u64::MAX,
        next_check: 0,
        is_spent: false,
        member: None,
    };

    #[inline]
    pub(super) fn new(limit: Limit, stopper: Option<Stopper>) -> Self {
        let max_nodes = match limit {
            Limit::Nodes(_) | Limit::Level(_) => limit.expected_nodes(),
            Limit::Depth(_) | Limit::Time(_) | Limit::Clock(_) => u64::MAX,
        };
        let mut budget = Self {
            stopper,
            max_nodes,
            ..Self::UNLIMITED
        };
        budget.end_within(limit.allotment().map(|allotment| allotment.most));
        budget
    }

    /// Ends this long from now at the latest.
    #[inline]
    pub(super) fn end_within(&mut self, time: Option<Duration>) {
        if let Some(end) = time.and_then(|time| Instant::now().checked_add(time)) {
            self.deadline = Some(self.deadline.map_or(end, |deadline| deadline.min(end)));
        }
    }

    /// Whether to stop, now that this many nodes are searched. Once true it stays true.
    #[inline(always)]
    pub(super) fn check(&mut self, nodes: u64) -> bool {
        if nodes >= self.next_check && !self.is_spent {
            self.look_at_limits(nodes);
        }
        self.is_spent
    }

    #[cold]
    fn look_at_limits(&mut self, nodes: u64) {
        self.next_check = (nodes + NODES_PER_CHECK).min(self.max_nodes);
        self.is_spent = nodes >= self.max_nodes
            || self.is_due()
            || self
                .member
                .as_mut()
                .is_some_and(|member| member.must_stop(nodes));
    }

    /// Whether the time is up or the search is stopped, whatever the nodes.
    pub(super) fn is_due(&self) -> bool {
        self.stopper.as_ref().is_some_and(Stopper::is_due) || is_past(self.deadline)
    }

    pub(super) fn max_nodes(&self) -> u64 {
        self.max_nodes
    }

    /// This budget, with only a share of the time that is left.
    pub(super) fn with_share_of_time(&self, share: f32) -> Self {
        let left = |deadline: Instant| deadline.saturating_duration_since(Instant::now());
        let percent = (100.0 * share) as u32;
        let mut budget = self.clone();
        budget.end_within(self.deadline.map(|deadline| left(deadline) / 100 * percent));
        budget
    }

    /// This budget, ending after this many nodes in all at the latest.
    pub(super) fn until(&self, nodes: u64) -> Self {
        Self {
            max_nodes: self.max_nodes.min(nodes),
            next_check: 0,
            ..self.clone()
        }
    }

    #[inline(always)]
    pub(super) fn is_spent(&self) -> bool {
        self.is_spent
    }
}
