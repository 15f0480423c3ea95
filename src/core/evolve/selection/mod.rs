//! Ways to choose a parent.

pub(super) mod random;
pub(super) mod tournament;
pub(super) mod truncation;

use crate::core::random::Stream;

/// Chooses a parent by its rank.
pub trait Selection: Send + Sync {
    /// A rank below `count`, where 0 is the fittest.
    fn select(&self, count: usize, stream: &mut Stream) -> usize;

    /// Whether fitness has a say. If not, it chooses neither the elites nor the mean either.
    fn uses_fitness(&self) -> bool {
        true
    }
}
