//! One-point crossover: the genes after a random cut come from the second parent.

use super::Crossover;
use crate::{
    Result,
    core::{parameters::Parameters, random::Stream},
};

pub(crate) struct OnePoint;

pub(crate) fn build(_parameters: &Parameters) -> Result<Box<dyn Crossover>> {
    Ok(Box::new(OnePoint))
}

impl Crossover for OnePoint {
    fn cross(&self, child: &mut [f32], other: &[f32], stream: &mut Stream) {
        // The cut lies between two genes, so each parent gives at least one.
        let cut = 1 + stream.below(child.len().saturating_sub(1));
        for (gene, other) in child.iter_mut().zip(other).skip(cut) {
            *gene = *other;
        }
    }
}
