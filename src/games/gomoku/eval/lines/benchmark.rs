//! One genome's learning, on its own, for `benches/learning.rs`.

use super::LineNetwork;
use crate::{
    Result,
    core::{
        eval::{Example, Gradient, GradientSums, Model},
        game::{Game, Side},
        learn::{Adam, RateFactors},
        random::{Purpose, Stream, Streams},
        search::{DynEvaluator, Settings},
    },
    games::gomoku::{eval::classic, rules::Gomoku},
};
use rand::seq::{IndexedRandom, SliceRandom};

const INITIAL_SIGMA: f64 = 0.5;
const OPENING_PLIES: usize = 4;

/// A `lines` genome with positions to learn from. It is here for the benchmark, and is not part of
/// the library's interface.
pub struct LinesLearner {
    /// The weights so far.
    pub genes: Vec<f32>,
    /// The features and the target of each position, in the order in which they are learned.
    pub positions: Vec<(Vec<u16>, f32)>,
    gradient: Box<dyn Gradient<Gomoku>>,
    optimiser: Adam,
    rate_factors: RateFactors,
    sums: GradientSums,
    /// The number of positions learned so far.
    learned: usize,
}

impl LinesLearner {
    /// A random genome, and so many shuffled positions from `classic`'s games against itself.
    pub fn new(channels: usize, position_count: usize) -> Result<Self> {
        let network = LineNetwork::new(channels)?;
        let gradient = network.boxed_gradient();
        let mut stream = Streams::new(1, 0, Purpose::Play).get(0);

        let random_gene = |_| (INITIAL_SIGMA * stream.normal()) as f32;
        let mut genes: Vec<f32> = (0..network.gene_count()).map(random_gene).collect();
        gradient.initialise(&mut genes);

        let mut positions = Vec::new();
        while positions.len() < position_count {
            positions.extend(play_game(&*gradient, &mut stream));
        }
        positions.shuffle(&mut stream);
        positions.truncate(position_count);

        Ok(Self {
            optimiser: Adam::new(genes.len()),
            rate_factors: RateFactors::new(genes.len(), |gene| gradient.rate_factor(gene)),
            sums: GradientSums::new(genes.len()),
            genes,
            positions,
            gradient,
            learned: 0,
        })
    }

    /// Takes one step on the next positions, as a child does in a run, and returns their mean loss.
    pub fn step(&mut self, batch_size: usize, rate: f64) -> f32 {
        let first = self.learned % self.positions.len().max(1);
        let next = self.positions[first..].iter().take(batch_size);
        let batch: Vec<_> = next
            .map(|(features, target)| Example::new(features, *target))
            .collect();
        self.learned += batch.len();

        let sums = &mut self.sums;
        let loss = self.gradient.accumulate(&self.genes, &batch, sums);
        self.optimiser
            .step(&mut self.genes, sums, batch_size, rate, &self.rate_factors);
        self.gradient.constrain(&mut self.genes);
        loss / batch_size as f32
    }
}

/// The features of each searched position of one game, with the result as the target.
fn play_game(gradient: &dyn Gradient<Gomoku>, stream: &mut Stream) -> Vec<(Vec<u16>, f32)> {
    let mut position = Gomoku::default();
    for _ in 0..OPENING_PLIES {
        let mut moves = Vec::new();
        position.opening_moves(&mut moves);
        if let Some(&cell) = moves.choose(stream) {
            position.play_unchecked(cell);
        }
    }

    let settings = Settings::depth(2).with_beam(8);
    let mut searcher = DynEvaluator::new(classic()).searcher(&position, Side::First);
    let mut encoded = Vec::new();
    while let Some(analysis) = searcher.search(&settings, None) {
        let mut features = Vec::new();
        gradient.encode(&position, analysis.best, &mut features);
        encoded.push((features, position.side_to_move()));
        position.play_unchecked(analysis.best);
        searcher.follow(analysis.best);
    }

    let sign = |side| position.outcome().map_or(0, |outcome| outcome.sign(side));
    let with_target = |(features, mover)| (features, (sign(mover) + 1) as f32 / 2.0);
    encoded.into_iter().map(with_target).collect()
}
