//! Ways to choose a parent.

mod tournament;
mod truncation;

pub(crate) use tournament::Tournament;
pub(crate) use truncation::Truncation;

use crate::core::random::Stream;

pub(crate) trait Select: Send + Sync {
    /// A rank below `count`, where 0 is the fittest.
    fn select(&self, count: usize, stream: &mut Stream) -> usize;
}
