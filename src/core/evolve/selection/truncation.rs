//! Truncation selection: any of the fittest few, with equal chance.

use super::Selection;
use crate::{
    Result,
    core::{parameters::Parameters, random::Stream},
};

pub(crate) struct Truncation {
    pub parents: usize,
}

pub(crate) fn build(parameters: &Parameters) -> Result<Box<dyn Selection>> {
    let parents = parameters.count("selection.parents")?;
    Ok(Box::new(Truncation { parents }))
}

impl Selection for Truncation {
    fn select(&self, count: usize, stream: &mut Stream) -> usize {
        // At most the better half, or a small population would not be selected at all.
        stream.below(self.parents.min(count / 2))
    }
}
