//! Each block of genes comes whole from either parent: uniform crossover for blocks of one gene,
//! per-neuron crossover for blocks of one neuron's.

use super::Crossover;
use crate::{
    Result,
    core::{parameters::Parameters, random::Stream},
};
use rand::RngExt;

pub(crate) struct Blocks {
    pub length: usize,
}

pub(crate) fn build_uniform(_parameters: &Parameters) -> Result<Box<dyn Crossover>> {
    Ok(Box::new(Blocks { length: 1 }))
}

pub(crate) fn build_per_neuron(parameters: &Parameters) -> Result<Box<dyn Crossover>> {
    let length = parameters.count("network.genes_per_neuron")?.max(1);
    Ok(Box::new(Blocks { length }))
}

impl Crossover for Blocks {
    fn cross(&self, child: &mut [f32], other: &[f32], stream: &mut Stream) {
        for (block, other) in child.chunks_mut(self.length).zip(other.chunks(self.length)) {
            if stream.random() {
                for (gene, other) in block.iter_mut().zip(other) {
                    *gene = *other;
                }
            }
        }
    }
}
