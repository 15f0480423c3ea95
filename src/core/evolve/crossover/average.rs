//! Each gene is the mean of the parents'.

use super::Crossover;
use crate::core::random::Stream;

pub(crate) struct Average;

impl Crossover for Average {
    fn cross(&self, child: &mut [f32], other: &[f32], _stream: &mut Stream) {
        child
            .iter_mut()
            .zip(other)
            .for_each(|(gene, other)| *gene = (*gene + other) / 2.0);
    }
}
