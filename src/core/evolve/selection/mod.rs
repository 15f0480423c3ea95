//! Ways to choose a parent.

pub(super) mod random;
pub(super) mod roulette;
pub(super) mod tournament;
pub(super) mod truncation;

use crate::core::random::Stream;

/// Chooses a parent by its rank, or by its fitness.
pub trait Selection: Send + Sync {
    /// A rank below `count`, where 0 is the fittest.
    fn select(&self, count: usize, stream: &mut Stream) -> usize;

    /// The same, for a selection that needs more than the order. `fitness` has a value for each
    /// rank, the highest first.
    fn select_by_fitness(&self, fitness: &[f64], stream: &mut Stream) -> usize {
        self.select(fitness.len(), stream)
    }

    /// Whether fitness has a say. If not, it chooses neither the elites nor the mean either.
    fn uses_fitness(&self) -> bool {
        true
    }
}
