//! One genome's learning, on its own, for `benches/learning.rs`.

use super::LineNetwork;
use crate::{
    Result,
    core::{
        eval::{Example, Gradient, GradientSums, Model},
        learn::{Adam, RateFactors},
    },
    games::gomoku::rules::Gomoku,
};

/// A `lines` genome that learns. It is here for the benchmark, and is not part of the library's
/// interface.
pub struct LinesLearner {
    /// The weights so far.
    pub genes: Vec<f32>,
    /// It also turns positions into the features of examples.
    pub gradient: Box<dyn Gradient<Gomoku>>,
    optimiser: Adam,
    rate_factors: RateFactors,
    sums: GradientSums,
}

impl LinesLearner {
    /// A genome as a learning run would start it, from genes that `draw` gives.
    pub fn new(channels: usize, draw: &mut dyn FnMut() -> f32) -> Result<Self> {
        let network = LineNetwork::new(channels)?;
        let gradient = Box::new(network);
        let mut genes: Vec<f32> = (0..network.gene_count()).map(|_| draw()).collect();
        gradient.initialise(&mut genes);
        Ok(Self {
            optimiser: Adam::new(genes.len()),
            rate_factors: RateFactors::new(genes.len(), |gene| gradient.rate_factor(gene)),
            sums: GradientSums::new(genes.len()),
            genes,
            gradient,
        })
    }

    /// Takes one step, as a child does in a run, and returns the batch's mean loss.
    pub fn step(&mut self, batch: &[Example<'_>], rate: f64) -> f32 {
        let sums = &mut self.sums;
        let loss = self.gradient.accumulate(&self.genes, batch, sums);
        self.optimiser
            .step(&mut self.genes, sums, batch.len(), rate, &self.rate_factors);
        self.gradient.constrain(&mut self.genes);
        loss / batch.len() as f32
    }
}
