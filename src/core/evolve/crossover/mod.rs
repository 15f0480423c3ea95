//! Ways to make one child from two parents.

mod average;
mod blocks;
mod two_point;

pub(crate) use average::Average;
pub(crate) use blocks::Blocks;
pub(crate) use two_point::TwoPoint;

use crate::core::random::Stream;

pub(crate) trait Crossover: Send + Sync {
    /// Mixes `other` into `child`, which starts as a copy of the first parent.
    fn cross(&self, child: &mut [f32], other: &[f32], stream: &mut Stream);
}
