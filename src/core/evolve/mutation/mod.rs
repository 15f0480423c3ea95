//! Ways to vary a child.

pub(super) mod gaussian;
pub(super) mod self_adaptive;

use crate::core::random::Stream;

/// Varies a child. Each genome carries a step size, which a mutation may use and change.
pub trait Mutation: Send + Sync {
    /// Mutates a child whose parents' mean step size was `sigma`, and returns the child's own.
    fn mutate(&self, genes: &mut [f32], sigma: f64, generation: u32, stream: &mut Stream) -> f64;

    /// The step size with which every genome starts.
    fn first_sigma(&self) -> f64 {
        1.0
    }
}
