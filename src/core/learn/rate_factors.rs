//! What each gene multiplies the learning rate by.

use std::ops::Range;

/// The factors of all genes, as runs of equal ones. A network has only a few.
#[derive(Debug)]
pub(crate) struct RateFactors {
    runs: Vec<(Range<usize>, f32)>,
}

impl RateFactors {
    pub(crate) fn new(gene_count: usize, factor_of: impl Fn(usize) -> f32) -> Self {
        let mut runs: Vec<(Range<usize>, f32)> = Vec::new();
        for gene in 0..gene_count {
            let factor = factor_of(gene);
            match runs.last_mut() {
                Some((genes, last)) if *last == factor => genes.end += 1,
                _ => runs.push((gene..gene + 1, factor)),
            }
        }
        Self { runs }
    }

    pub(super) fn runs(&self) -> impl Iterator<Item = (Range<usize>, f32)> {
        self.runs.iter().cloned()
    }

    #[inline]
    pub(super) fn of(&self, gene: usize) -> f32 {
        let run = self.runs.partition_point(|(genes, _)| genes.end <= gene);
        self.runs.get(run).map_or(1.0, |&(_, factor)| factor)
    }
}
