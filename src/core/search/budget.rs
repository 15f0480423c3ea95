//! When a search must stop.

use super::settings::Limit;
use crate::core::parallel::lock;
use std::{
    sync::{Arc, Mutex},
    time::Instant,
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
}

impl Budget {
    pub(super) const UNLIMITED: Self = Self {
        deadline: None,
        stopper: None,
        max_nodes: u64::MAX,
        next_check: 0,
        is_spent: false,
    };

    pub(super) fn new(limit: Limit, stopper: Option<Stopper>) -> Self {
        let (deadline, max_nodes) = match limit {
            Limit::Time(time) => (Instant::now().checked_add(time), u64::MAX),
            Limit::Nodes(_) | Limit::Level(_) => (None, limit.expected_nodes()),
            Limit::Depth(_) => (None, u64::MAX),
        };
        Self {
            deadline,
            stopper,
            max_nodes,
            ..Self::UNLIMITED
        }
    }

    /// Whether to stop, now that this many nodes are searched. Once true it stays true.
    #[inline(always)]
    pub(super) fn check(&mut self, nodes: u64) -> bool {
        if nodes >= self.next_check && !self.is_spent {
            self.next_check = (nodes + NODES_PER_CHECK).min(self.max_nodes);
            let is_stopped = self.stopper.as_ref().is_some_and(Stopper::is_due);
            self.is_spent = nodes >= self.max_nodes || is_stopped || is_past(self.deadline);
        }
        self.is_spent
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
