//! The `Gradient` trait: what a network supplies so that its genomes can learn.

use crate::core::game::Game;
use std::ops::Range;

/// The bytes that a processor moves to and from memory at a time.
const CACHE_LINE: usize = 64;

/// One position to learn from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Example<'a> {
    /// What [`Gradient::encode`] made of the position.
    pub features: &'a [u16],
    /// The chance of winning that the side to move should be given, a draw counting half.
    pub target: f32,
}

impl<'a> Example<'a> {
    /// An example from its parts.
    pub fn new(features: &'a [u16], target: f32) -> Self {
        Self { features, target }
    }
}

/// The derivative of a network's loss with respect to its genes.
///
/// The loss is the cross-entropy between the target and the sigmoid of the network's output, so a
/// learned evaluator's output is the log-odds that the side to move wins. A network may add terms
/// of its own, such as one for its ranking of the moves.
///
/// To keep runs reproducible, add floats in a fixed order, and use neither fused multiply-add nor
/// the platform's `exp`.
///
/// ```
/// use evoku::eval::{Example, GradientSums, Model, SigmoidNetwork};
/// use evoku::game::{Notation, tictactoe::TicTacToe};
///
/// let model = SigmoidNetwork::<TicTacToe>::new(2);
/// let gradient = model.gradient().unwrap();
/// let start = TicTacToe::default();
/// let mut features = Vec::new();
/// gradient.encode(&start, start.read_move("b2")?.0, &mut features);
///
/// // One step against the gradient lowers the loss.
/// let drawn = [Example::new(&features, 0.5)];
/// let mut genes = vec![0.5; model.gene_count()];
/// let mut sums = GradientSums::new(genes.len());
/// let loss = gradient.accumulate(&genes, &drawn, &mut sums);
/// for (gene, slope) in genes.iter_mut().zip(sums.values()) {
///     *gene -= 0.1 * slope;
/// }
/// assert!(gradient.accumulate(&genes, &drawn, &mut sums) < loss);
/// # Ok::<(), evoku::Error>(())
/// ```
pub trait Gradient<G: Game>: Send + Sync + 'static {
    /// Appends all that [`Gradient::accumulate`] needs to know of an unfinished position in which
    /// the search chose `best`. It is called once for a position, which is then learned many times.
    fn encode(&self, position: &G, best: G::Move, features: &mut Vec<u16>);

    /// Adds the gradient of the examples' summed loss to `sums`, and returns that loss.
    fn accumulate(&self, genes: &[f32], examples: &[Example<'_>], sums: &mut GradientSums) -> f32;

    /// Reshapes the random genes with which a learning run starts, such as by scaling each layer.
    fn initialise(&self, _genes: &mut [f32]) {}

    /// What one gene multiplies the learning rate by, so that layers can learn at different rates.
    fn rate_factor(&self, _gene: usize) -> f32 {
        1.0
    }

    /// Brings the genes back within any limits of the network's own, after a step.
    fn constrain(&self, _genes: &mut [f32]) {}

    /// The dense first layers whose gradients `learning.whiten` corrects.
    fn input_layers(&self) -> Vec<InputLayer> {
        Vec::new()
    }
}

/// Where a dense layer lies among the genes: a row of weights for each input, one after another.
#[derive(Clone, Copy, Debug)]
pub struct InputLayer {
    /// The place of its first gene.
    pub start: usize,
    /// The number of rows.
    pub inputs: usize,
    /// The weights in a row.
    pub width: usize,
}

impl InputLayer {
    pub(crate) fn genes(self) -> Range<usize> {
        self.start..self.start + self.inputs * self.width
    }
}

/// The gradient of one batch: a sum for each gene.
///
/// A network of large tables touches few genes in a batch. If it adds through
/// [`GradientSums::add`] alone, a step costs only as much as the genes that it touched.
///
/// ```
/// let mut sums = evoku::eval::GradientSums::new(3);
/// sums.add(1, 0.5);
/// sums.add(1, 0.25);
/// assert_eq!(sums.values(), [0.0, 0.75, 0.0]);
/// ```
#[derive(Clone, Debug)]
pub struct GradientSums {
    /// The sums begin at `first`, on a cache line. Vector writes that straddle two are slow.
    pub(crate) padded: Vec<f32>,
    pub(crate) first: usize,
    /// The genes given to `add`, each once.
    pub(crate) touched: Vec<u32>,
    pub(crate) is_touched: Vec<bool>,
    /// Whether any gene may have changed.
    pub(crate) is_dense: bool,
}

impl GradientSums {
    /// Zeros for so many genes.
    pub fn new(gene_count: usize) -> Self {
        let most_padding = CACHE_LINE / size_of::<f32>() - 1;
        let mut padded = vec![0.0; gene_count + most_padding];
        let first = padded.as_ptr().align_offset(CACHE_LINE).min(most_padding);
        padded.truncate(first + gene_count);
        Self {
            padded,
            first,
            touched: Vec::new(),
            is_touched: vec![false; gene_count],
            is_dense: false,
        }
    }

    /// Adds to one gene's sum. An index past the last gene is ignored.
    #[inline(always)]
    pub fn add(&mut self, gene: usize, amount: f32) {
        let Some(is_touched) = self.is_touched.get_mut(gene) else {
            return;
        };
        if !std::mem::replace(is_touched, true) {
            self.touched.push(gene as u32);
        }
        self.padded[self.first + gene] += amount;
    }

    /// Every gene's sum, to add to.
    #[inline(always)]
    pub fn all(&mut self) -> &mut [f32] {
        self.is_dense = true;
        &mut self.padded[self.first..]
    }

    /// Adds the sums of `other`, and leaves it with zeros.
    pub(crate) fn take_from(&mut self, other: &mut Self) {
        let values = &mut other.padded[other.first..];
        for gene in other.touched.drain(..).map(|gene| gene as usize) {
            other.is_touched[gene] = false;
            self.add(gene, std::mem::take(&mut values[gene]));
        }
        if std::mem::take(&mut other.is_dense) {
            for (sum, value) in self.all().iter_mut().zip(values) {
                *sum += std::mem::take(value);
            }
        }
    }

    /// Every gene's sum so far.
    pub fn values(&self) -> &[f32] {
        &self.padded[self.first..]
    }
}

/// The cross-entropy between a chance and the sigmoid of `output`, and its derivative with respect
/// to `output`. Both are the same on every machine.
///
/// ```
/// // An output of 0 is an even chance. If the game was won, the output should rise.
/// let (loss, slope) = evoku::eval::cross_entropy(0.0, 1.0);
/// assert!((loss - 2f32.ln()).abs() < 1e-6);
/// assert_eq!(slope, -0.5);
/// ```
#[inline]
pub fn cross_entropy(output: f32, target: f32) -> (f32, f32) {
    // Written with e^-|x|, which cannot overflow.
    let small = libm::expf(-output.abs());
    let numerator = if output >= 0.0 { 1.0 } else { small };
    let chance = numerator / (1.0 + small);
    let loss = output.max(0.0) - output * target + libm::log1pf(small);
    (loss, chance - target)
}
