//! No crossover: a control, in which each child is a mutated copy of one parent.

use super::Crossover;
use crate::{
    Result,
    core::{parameters::Parameters, random::Stream},
};

struct NoCrossover;

pub(crate) fn build(_parameters: &Parameters) -> Result<Box<dyn Crossover>> {
    Ok(Box::new(NoCrossover))
}

impl Crossover for NoCrossover {
    fn cross(&self, _child: &mut [f32], _other: &[f32], _stream: &mut Stream) {}

    fn uses_other_parent(&self) -> bool {
        false
    }
}
