//! Roulette selection: a genome's chance of being a parent is in proportion to its fitness.

use super::Selection;
use crate::{
    Result,
    core::{parameters::Parameters, random::Stream},
};
use rand::distr::{Distribution, weighted::WeightedIndex};

pub(crate) struct Roulette;

pub(crate) fn build(_parameters: &Parameters) -> Result<Box<dyn Selection>> {
    Ok(Box::new(Roulette))
}

impl Selection for Roulette {
    /// With no fitness to go by, the wheel's slices are equal.
    fn select(&self, count: usize, stream: &mut Stream) -> usize {
        stream.below(count)
    }

    fn select_by_fitness(&self, fitness: &[f64], stream: &mut Stream) -> usize {
        // A slice cannot be negative, so fitness that is counts from the least.
        let floor = fitness.iter().copied().fold(0.0, f64::min);
        let slices = fitness.iter().map(|value| value - floor);
        match WeightedIndex::new(slices) {
            Ok(wheel) => wheel.sample(stream),
            Err(_) => self.select(fitness.len(), stream),
        }
    }
}
