//! Ways to vary a child.

mod gaussian;
mod self_adaptive;

pub(crate) use gaussian::Gaussian;
pub(crate) use self_adaptive::SelfAdaptive;

use crate::core::random::Stream;

pub(crate) trait Mutate: Send + Sync {
    /// The step size with which every genome starts.
    fn first_sigma(&self) -> f64;

    /// Mutates a child whose parents' step size was `inherited`, and returns the child's own.
    fn mutate(
        &self,
        genes: &mut [f32],
        inherited: f64,
        generation: u32,
        stream: &mut Stream,
    ) -> f64;
}
