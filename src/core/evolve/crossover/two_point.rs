//! Two-point crossover: the genes between two random cuts come from the second parent.

use super::Crossover;
use crate::{
    Result,
    core::{parameters::Parameters, random::Stream},
};
use rand::RngExt;

pub(crate) struct TwoPoint;

pub(crate) fn build(_parameters: &Parameters) -> Result<Box<dyn Crossover>> {
    Ok(Box::new(TwoPoint))
}

impl Crossover for TwoPoint {
    fn cross(&self, child: &mut [f32], other: &[f32], stream: &mut Stream) {
        let length = child.len().min(other.len());
        let first_cut = stream.random_range(0..=length);
        let second_cut = stream.random_range(0..=length);
        let between = first_cut.min(second_cut)..first_cut.max(second_cut);
        child[between.clone()].copy_from_slice(&other[between]);
    }
}
