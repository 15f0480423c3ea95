//! Any of the fittest few, with equal chance.

use super::Select;
use crate::core::random::Stream;
use rand::RngExt;

pub(crate) struct Truncation {
    pub parents: usize,
}

impl Select for Truncation {
    fn select(&self, count: usize, stream: &mut Stream) -> usize {
        stream.random_range(0..self.parents.min(count))
    }
}
