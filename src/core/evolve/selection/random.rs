//! No selection at all: a control, which shows what selection adds.

use super::Selection;
use crate::{
    Result,
    core::{parameters::Parameters, random::Stream},
};

struct Random;

pub(crate) fn build(_parameters: &Parameters) -> Result<Box<dyn Selection>> {
    Ok(Box::new(Random))
}

impl Selection for Random {
    fn select(&self, count: usize, stream: &mut Stream) -> usize {
        stream.below(count)
    }

    fn uses_fitness(&self) -> bool {
        false
    }
}
