//! The fittest of a few genomes drawn at random.

use super::Select;
use crate::core::random::Stream;
use rand::RngExt;

pub(crate) struct Tournament {
    pub size: usize,
}

impl Select for Tournament {
    fn select(&self, count: usize, stream: &mut Stream) -> usize {
        (0..self.size)
            .map(|_| stream.random_range(0..count))
            .min()
            .unwrap_or(0)
    }
}
