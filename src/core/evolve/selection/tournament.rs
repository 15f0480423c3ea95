//! Tournament selection: the fittest of a few genomes drawn at random.

use super::Selection;
use crate::{
    Result,
    core::{parameters::Parameters, random::Stream},
};

pub(crate) struct Tournament {
    pub size: usize,
}

pub(crate) fn build(parameters: &Parameters) -> Result<Box<dyn Selection>> {
    let size = parameters.count("selection.tournament_size")?;
    Ok(Box::new(Tournament { size }))
}

impl Selection for Tournament {
    fn select(&self, count: usize, stream: &mut Stream) -> usize {
        let ranks = (0..self.size).map(|_| stream.below(count));
        ranks.min().unwrap_or(0)
    }
}
