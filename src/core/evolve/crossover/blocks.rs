//! Each block of genes comes whole from either parent: uniform crossover for blocks of one gene,
//! per-neuron crossover for blocks of one neuron's.

use super::Crossover;
use crate::core::random::Stream;
use rand::RngExt;

pub(crate) struct Blocks {
    pub length: usize,
}

impl Crossover for Blocks {
    fn cross(&self, child: &mut [f32], other: &[f32], stream: &mut Stream) {
        let length = self.length.max(1);
        for (block, other) in child.chunks_mut(length).zip(other.chunks(length)) {
            if stream.random() {
                block.copy_from_slice(other);
            }
        }
    }
}
