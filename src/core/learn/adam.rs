//! The Adam optimiser (Kingma and Ba, 2015).
//!
//! It keeps a running mean of each gene's gradient and of its square, and steps by
//! `rate × mean / √(mean square)`. Every gene thus moves at about the same pace, whether its
//! gradient is large or small, common or rare.

use crate::core::{
    eval::{GradientSums, kernel::add_slice},
    simd,
};
use bincode::{Decode, Encode};
use std::ops::Range;

/// The share of the old value that each running mean keeps at a step.
const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
/// Keeps the divisor away from zero.
const EPSILON: f32 = 1e-8;
/// The means of an unused gene would fade into subnormal floats, on which processors are a hundred
/// times slower. They are kept at zero or above this.
const NEGLIGIBLE: f32 = 1e-24;

/// The optimiser's state for one genome.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Adam {
    /// The steps taken, its ancestors' included.
    pub steps: u64,
    pub means: Vec<f32>,
    pub mean_squares: Vec<f32>,
}

impl Adam {
    pub(crate) fn new(gene_count: usize) -> Self {
        Self {
            steps: 0,
            means: vec![0.0; gene_count],
            mean_squares: vec![0.0; gene_count],
        }
    }

    /// Whether a state that was read from a file could be that of so many genes.
    pub(super) fn is_sound(&self, gene_count: usize) -> bool {
        let is_square = |value: &f32| (0.0..=f32::MAX).contains(value);
        [self.means.len(), self.mean_squares.len()] == [gene_count; 2]
            && self.means.iter().all(|mean| mean.is_finite())
            && self.mean_squares.iter().all(is_square)
    }

    /// The mean of the parents' states, unless there are none.
    pub(super) fn inherit(parents: &[&Self]) -> Option<Self> {
        let (&first, others) = parents.split_first()?;
        let mut child = first.clone();
        for parent in others {
            child.steps = child.steps.max(parent.steps);
            add_slice(&mut child.means, &parent.means);
            add_slice(&mut child.mean_squares, &parent.mean_squares);
        }
        let share = 1.0 / parents.len() as f32;
        for value in child.means.iter_mut().chain(&mut child.mean_squares) {
            *value *= share;
        }
        Some(child)
    }

    /// Moves the genes against the gradient of a batch of so many examples, and clears `sums`.
    pub(crate) fn step(
        &mut self,
        genes: &mut [f32],
        sums: &mut GradientSums,
        batch_size: usize,
        rate: f64,
        factors: &RateFactors,
    ) {
        self.steps = self.steps.saturating_add(1);
        // Both means start at zero, so they are too small at first. This makes up for it.
        let filled = |decay: f32| 1.0 - libm::pow(decay.into(), self.steps as f64);
        let rate = (rate * filled(SQUARE_DECAY).sqrt() / filled(MEAN_DECAY)) as f32;
        let scale = 1.0 / batch_size as f32;

        let values = &mut sums.padded[sums.first..];
        if std::mem::take(&mut sums.is_dense) {
            for (run, factor) in &factors.runs {
                let rate = rate * factor;
                simd::dispatch!({
                    // Slices of one length need no bounds checks, which lets the loop vectorise.
                    let genes = &mut genes[run.clone()];
                    let sums = &mut values[run.clone()];
                    let means = &mut self.means[run.clone()];
                    let mean_squares = &mut self.mean_squares[run.clone()];
                    for gene in 0..genes.len() {
                        let gradient = std::mem::take(&mut sums[gene]) * scale;
                        let (mean, mean_square) = (&mut means[gene], &mut mean_squares[gene]);
                        genes[gene] -= change(gradient, rate, mean, mean_square);
                    }
                });
            }
        } else {
            // Lazy Adam: a gene that the batch did not touch keeps its value and its means.
            for gene in sums.touched.iter().map(|&gene| gene as usize) {
                let gradient = std::mem::take(&mut values[gene]) * scale;
                let (mean, mean_square) = (&mut self.means[gene], &mut self.mean_squares[gene]);
                genes[gene] -= change(gradient, rate * factors.of(gene), mean, mean_square);
            }
        }
        for gene in sums.touched.drain(..) {
            sums.is_touched[gene as usize] = false;
        }
    }
}

/// Brings one gene's running means up to date, and returns what the gene is to lose.
#[inline(always)]
fn change(gradient: f32, rate: f32, mean: &mut f32, mean_square: &mut f32) -> f32 {
    let new_mean = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * gradient;
    *mean = if new_mean.abs() < NEGLIGIBLE {
        0.0
    } else {
        new_mean
    };
    let square = gradient * gradient + NEGLIGIBLE;
    *mean_square = SQUARE_DECAY * *mean_square + (1.0 - SQUARE_DECAY) * square;
    rate * *mean / (mean_square.sqrt() + EPSILON)
}

/// What each gene multiplies the learning rate by, as runs of equal factors. A network has only a few.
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

    #[inline]
    fn of(&self, gene: usize) -> f32 {
        let (Ok(run) | Err(run)) = self
            .runs
            .binary_search_by(|(genes, _)| genes.end.cmp(&(gene + 1)));
        self.runs.get(run).map_or(1.0, |&(_, factor)| factor)
    }
}
