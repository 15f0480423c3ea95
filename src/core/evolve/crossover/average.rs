//! Intermediate recombination: each gene is the mean of the parents'.

use super::Crossover;
use crate::{
    Result,
    core::{parameters::Parameters, random::Stream},
};

pub(crate) struct Average;

pub(crate) fn build(_parameters: &Parameters) -> Result<Box<dyn Crossover>> {
    Ok(Box::new(Average))
}

impl Crossover for Average {
    fn cross(&self, child: &mut [f32], other: &[f32], _stream: &mut Stream) {
        for (gene, other) in child.iter_mut().zip(other) {
            *gene = (*gene + other) / 2.0;
        }
    }
}
