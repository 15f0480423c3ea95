//! Islands: parts of a population that play and breed apart, and so can explore different ideas.
//!
//! They lie in a ring. At a migration, copies of each island's fittest genomes move to the next.

use crate::{Result, core::parameters::Parameters};
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub(super) struct Islands {
    pub count: usize,
    /// How many genomes leave each island at a migration.
    pub migrants: usize,
    /// The generations from one migration to the next.
    pub every: u32,
}

impl Islands {
    /// A population that is not split.
    pub(super) const ONE: Self = Self {
        count: 1,
        migrants: 0,
        every: 1,
    };

    pub(super) fn new(parameters: &Parameters) -> Result<Self> {
        let count = parameters.count("islands.count")?;
        if count == 1 {
            return Ok(Self::ONE);
        }
        Ok(Self {
            count,
            migrants: parameters.count("islands.migrants")?,
            every: parameters.count("islands.every")? as u32,
        })
    }

    /// The genomes of each island that has any.
    pub(super) fn members(self, population_size: usize) -> impl Iterator<Item = Range<usize>> {
        split_evenly(0..population_size, self.count)
    }

    /// The island from which this one's migrants come.
    pub(super) fn source_of(self, island: usize) -> usize {
        (island + self.count - 1) % self.count
    }

    /// How many genomes reach each island after a generation, of which the first is 0.
    pub(super) fn migrants_after(self, generation: u32) -> usize {
        let is_due = (u64::from(generation) + 1).is_multiple_of(self.every.into());
        if is_due { self.migrants } else { 0 }
    }
}

/// Cuts a range into at most so many parts, whose lengths differ by at most one. None is empty.
pub(crate) fn split_evenly(
    whole: Range<usize>,
    parts: usize,
) -> impl Iterator<Item = Range<usize>> {
    let parts = parts.min(whole.len());
    let boundary = move |part: usize| whole.start + part * (whole.end - whole.start) / parts;
    (0..parts).map(move |part| boundary(part)..boundary(part + 1))
}
