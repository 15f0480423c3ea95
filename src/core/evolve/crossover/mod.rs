//! Ways to make one child from two parents.

pub(super) mod average;
pub(super) mod blocks;
pub(super) mod none;
pub(super) mod one_point;
pub(super) mod two_point;

use crate::core::random::Stream;

/// Makes one child from two parents.
pub trait Crossover: Send + Sync {
    /// Mixes `other` into `child`, which starts as a copy of the first parent. Both have the same
    /// length.
    fn cross(&self, child: &mut [f32], other: &[f32], stream: &mut Stream);

    /// Whether `other` has a say. If not, a child has one parent, and inherits from it alone.
    fn uses_other_parent(&self) -> bool {
        true
    }
}
