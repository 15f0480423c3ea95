//! A sigmoid network for any game that can show its board as inputs of -1, 0 and 1.
//!
//! [`SigmoidWeights`] is its definition, and `Layer` the fast form that plays.
//!
//! The hidden weights are scaled to integers. A hidden sum can then be updated as pieces come and
//! go, and is exact in whatever order they did so.
//!
//! To rank many moves there is a cheaper estimate. A move adds one weight w to a unit's sum s, and
//! e^-(s + w) = e^-s × e^-w. The second factor is stored with the weight, so a position needs only
//! one exponential for each unit, and a move needs none.

use super::{
    Evaluator, Example, Gradient, GradientSums, Model, NetworkLayout, Score, SigmoidWeights,
    cross_entropy,
    kernel::{TO_EXPONENT, clamp_magnitude, exp2, round, scale_to_fit, weighted_sigmoid},
};
use crate::core::{
    game::{Game, Side},
    inlined, simd,
};
use std::{marker::PhantomData, sync::Arc};

const MAX_HIDDEN_UNITS: usize = 256;
/// A view of more inputs could not give its length as a feature.
const MOST_INPUTS: usize = u16::MAX as usize / 2;

/// A game whose positions can be fed to a [`SigmoidNetwork`].
///
/// ```
/// use evoku::eval::Inputs;
/// use evoku::game::{Side, othello::Othello};
///
/// let mut inputs = [0; Othello::INPUTS];
/// Othello::default().inputs(Side::First, |square, value| inputs[square] = value);
/// // Black starts with a disc on e4, and White with one on d4.
/// assert_eq!((inputs[28], inputs[27]), (1, -1));
/// ```
pub trait Inputs: Game {
    /// The number of inputs.
    const INPUTS: usize;

    /// Calls `set` with the index and value of each input that is not 0, as `side` sees the
    /// position: typically 1 for its own pieces and -1 for the opponent's.
    fn inputs(&self, side: Side, set: impl FnMut(usize, i8));
}

/// One layer of sigmoid units and a linear output, every weight free. It sees the board from the
/// side for which the search is run.
///
/// ```
/// use evoku::eval::{Evaluator, Model, SigmoidNetwork};
/// use evoku::game::{Notation, Side, tictactoe::TicTacToe};
///
/// // One unit that looks at the centre, which is input 4. Gene 10 is its output weight.
/// let mut genes = [0.0; 12];
/// genes[4] = 1.0;
/// genes[10] = 1.0;
/// let mut evaluator = SigmoidNetwork::<TicTacToe>::new(1).compile(&genes);
///
/// let mut start = TicTacToe::default();
/// let (centre, corner) = (start.read_move("b2")?.0, start.read_move("a1")?.0);
/// evaluator.reset(&start, Side::First);
/// assert!(evaluator.score_after(&mut start, centre) > evaluator.score_after(&mut start, corner));
/// # Ok::<(), evoku::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SigmoidNetwork<G> {
    hidden: usize,
    game: PhantomData<G>,
}

/// A [`SigmoidNetwork`] with its weights.
#[derive(Clone, Debug)]
pub struct SigmoidEvaluator {
    layer: Arc<Layer>,
    /// Room for the hidden sums, which every score computes afresh.
    sums: Vec<i32>,
    /// The side for which the search is run.
    root: Side,
}

impl<G: Inputs> SigmoidNetwork<G> {
    /// A network with this many hidden units, clamped to between 1 and 256.
    pub fn new(hidden: usize) -> Self {
        Self {
            hidden: hidden.clamp(1, MAX_HIDDEN_UNITS),
            game: PhantomData,
        }
    }

    fn weights(&self, genes: &[f32]) -> SigmoidWeights {
        SigmoidWeights::from_genes(genes, G::INPUTS, self.hidden)
    }
}

impl<G: Inputs> Model<G> for SigmoidNetwork<G> {
    type Evaluator = SigmoidEvaluator;

    fn gene_count(&self) -> usize {
        SigmoidWeights::gene_count(G::INPUTS, self.hidden)
    }

    fn evaluator_bytes(&self) -> usize {
        Layer::bytes(self.gene_count())
    }

    fn compile(&self, genes: &[f32]) -> SigmoidEvaluator {
        SigmoidEvaluator {
            layer: Arc::new(Layer::new(&self.weights(genes))),
            sums: Vec::new(),
            root: Side::First,
        }
    }

    fn genes_per_neuron(&self) -> usize {
        SigmoidWeights::genes_per_unit(G::INPUTS)
    }

    fn gradient(&self) -> Option<Box<dyn Gradient<G>>> {
        (G::INPUTS <= MOST_INPUTS).then(|| Box::new(self.clone()) as _)
    }
}

impl<G: Inputs> NetworkLayout for SigmoidNetwork<G> {
    fn layers(&self) -> Vec<usize> {
        vec![G::INPUTS, self.hidden, 1]
    }

    fn plain_weights(&self, genes: &[f32]) -> Option<SigmoidWeights> {
        Some(self.weights(genes))
    }
}

impl<G: Inputs> Evaluator<G> for SigmoidEvaluator {
    fn score(&mut self, position: &G) -> Score {
        self.layer.clear(&mut self.sums);
        position.inputs(self.root, |input, value| {
            if input < G::INPUTS {
                self.layer.add(&mut self.sums, input, value.into());
            }
        });

        let output = self.layer.output(&self.sums);
        if position.side_to_move() == self.root {
            output
        } else {
            -output
        }
    }

    fn reset(&mut self, _position: &G, root: Side) {
        self.root = root;
    }

    fn unit(&self) -> f64 {
        self.layer.unit.into()
    }
}

/// The network sees the board from the side for which a search is run, whoever is to move. So each
/// position is learned twice: as the side to move sees it, and as the waiting side does, with the
/// opposite target.
///
/// A position's features are the length of the first view, and then both views. A view is a list of
/// pairs: an input that is not zero, and its value.
impl<G: Inputs> Gradient<G> for SigmoidNetwork<G> {
    fn encode(&self, position: &G, _best: G::Move, features: &mut Vec<u16>) {
        let view = |side| {
            let mut pairs = Vec::new();
            position.inputs(side, |input, value| {
                if input < G::INPUTS && pairs.len() < 2 * MOST_INPUTS {
                    pairs.extend([input as u16, value as u16]);
                }
            });
            pairs
        };
        let own_view = view(position.side_to_move());
        features.push(own_view.len() as u16);
        features.extend(own_view);
        features.extend(view(!position.side_to_move()));
    }

    fn accumulate(&self, genes: &[f32], examples: &[Example<'_>], sums: &mut GradientSums) -> f32 {
        let gene_count = self.gene_count();
        let sums = sums.all();
        if genes.len() != gene_count || sums.len() != gene_count {
            return 0.0;
        }
        let mut activations = vec![0.0; self.hidden];
        let mut loss = 0.0;
        for example in examples {
            let views = example.features.split_first();
            let views = views.and_then(|(&length, rest)| rest.split_at_checked(length.into()));
            let Some((own, other)) = views else {
                continue;
            };
            for (view, target) in [(own, example.target), (other, 1.0 - example.target)] {
                loss += learn_view(genes, view, target, &mut activations, sums);
            }
        }
        loss
    }

    /// Scales the input weights so that no unit starts saturated.
    fn initialise(&self, genes: &mut [f32]) {
        let scale = 1.0 / (G::INPUTS as f32).sqrt();
        for unit in genes.chunks_exact_mut(SigmoidWeights::genes_per_unit(G::INPUTS)) {
            for weight in &mut unit[..G::INPUTS] {
                *weight *= scale;
            }
        }
    }
}

/// Adds the gradient of one view to `sums`, and returns its loss. `activations` is room for the
/// output of each hidden unit.
fn learn_view(
    genes: &[f32],
    view: &[u16],
    target: f32,
    activations: &mut [f32],
    sums: &mut [f32],
) -> f32 {
    // A unit's genes are its input weights, its bias and its output weight.
    let length = (genes.len() - 1) / activations.len();
    let bias = length - 2;
    let pairs = view.as_chunks().0.iter();
    let inputs = pairs.map(|&[input, value]| (usize::from(input), f32::from(value as i8)));
    let inputs = inputs.filter(|&(input, _)| input < bias);

    let mut output = genes[genes.len() - 1];
    for (unit, activation) in genes.chunks_exact(length).zip(&mut *activations) {
        let mut sum = unit[bias];
        for (input, value) in inputs.clone() {
            sum += unit[input] * value;
        }
        *activation = 1.0 / (1.0 + libm::expf(-sum));
        output += unit[bias + 1] * *activation;
    }

    let (loss, error) = cross_entropy(output, target);
    sums[genes.len() - 1] += error;
    let units = genes.chunks_exact(length).zip(&*activations);
    for (sums, (unit, activation)) in sums.chunks_exact_mut(length).zip(units) {
        sums[bias + 1] += error * activation;
        let slope = activation * (1.0 - activation);
        let unit_error = error * unit[bias + 1] * slope;
        sums[bias] += unit_error;
        for (input, value) in inputs.clone() {
            sums[input] += unit_error * value;
        }
    }
    loss
}

/// Spare entries after a unit's last weight, so that a run of up to this many inputs can be read
/// from any input, and no loop needs a scalar tail.
const PADDING: usize = 16;

/// Hidden sums are scaled to fit in this many bits.
const SUM_BITS: i32 = 28;
/// Outputs are scaled to fit in this many bits, which is within the range of [`round`].
const OUTPUT_BITS: i32 = 21;

/// An estimate is this close to the output: a few parts in 100,000 of the largest score.
pub(crate) const ESTIMATE_ERROR: Score = 128;
/// Estimates need every weight's exponent within ± this. A sum twice as large can then be clamped,
/// because its sigmoid stays saturated whichever weight is added.
const LARGEST_EXPONENT: f32 = 24.0;

/// The hidden layer and the output. The caller keeps the hidden sums, so a layer can be shared.
#[derive(Debug)]
pub(crate) struct Layer {
    units: Vec<HiddenUnit>,
    /// What one step of a hidden sum adds to the sigmoid's exponent.
    step: f32,
    output_bias: f32,
    /// The score that stands for an output of 1.
    pub unit: f32,
    /// Whether the weights are small enough for [`Layer::estimates_after`].
    pub can_estimate: bool,
}

#[derive(Debug)]
struct HiddenUnit {
    /// The scaled weight of each input, followed by the padding.
    weights: Vec<i32>,
    /// What adding 1, and adding -1, to each input multiplies the sigmoid's exponential by.
    factors: [Vec<f32>; 2],
    bias: i32,
    /// The output weight, in units of score.
    output: f32,
}

impl Layer {
    /// The memory of a layer with so many weights, each of which has an integer and two factors.
    pub(crate) fn bytes(weights: usize) -> usize {
        weights * (size_of::<i32>() + 2 * size_of::<f32>())
    }

    pub(crate) fn new(network: &SigmoidWeights) -> Self {
        simd::dispatch!(Self::compile(network))
    }

    /// A knock-out tournament compiles a genome for every few games, so these loops are kept plain
    /// enough to vectorise.
    #[inline(always)]
    fn compile(network: &SigmoidWeights) -> Self {
        // The scales are as large as they can be when every input and every unit is at its extreme.
        let scale = scale_to_fit(network.largest_sum(1.0), SUM_BITS);
        let unit = scale_to_fit(network.largest_output(), OUTPUT_BITS);

        let mut units = Vec::with_capacity(network.units.len());
        let mut can_estimate = true;
        for plain in &network.units {
            let row = &plain.weights;
            let padded = row.len() + PADDING;
            let mut weights = vec![0; padded];
            for (scaled, weight) in weights.iter_mut().zip(row) {
                *scaled = (weight * scale) as i32;
            }

            let mut factors = [vec![1.0; padded], vec![1.0; padded]];
            for (factors, step) in factors.iter_mut().zip([TO_EXPONENT, -TO_EXPONENT]) {
                for (factor, weight) in factors.iter_mut().zip(row) {
                    *factor = exp2(weight * step);
                    can_estimate &= (weight * step).abs() <= LARGEST_EXPONENT;
                }
            }

            units.push(HiddenUnit {
                weights,
                factors,
                bias: (plain.bias * scale) as i32,
                output: plain.output * unit,
            });
        }

        Self {
            can_estimate,
            units,
            step: TO_EXPONENT / scale,
            output_bias: network.output_bias * unit,
            unit,
        }
    }

    /// Sets the hidden sums to those of an empty board.
    pub(crate) fn clear(&self, sums: &mut Vec<i32>) {
        sums.clear();
        sums.extend(self.units.iter().map(|unit| unit.bias));
    }

    /// Adds `sign` to one input.
    #[inline(always)]
    pub(crate) fn add(&self, sums: &mut [i32], input: usize, sign: i32) {
        for (sum, unit) in inlined::zip(&mut sums[..self.units.len()], &self.units) {
            *sum = sum.wrapping_add(sign * unit.weights[input]);
        }
    }

    /// The network's output for these hidden sums, in units of score.
    #[inline(always)]
    pub(crate) fn output(&self, sums: &[i32]) -> Score {
        let mut total = self.output_bias;
        for (unit, &sum) in inlined::zip(&self.units, &sums[..self.units.len()]) {
            total += weighted_sigmoid(unit.output, sum as f32 * self.step);
        }
        round(total)
    }

    /// Each unit's exponential, for [`Layer::estimates_after`].
    #[inline(always)]
    pub(crate) fn exponentials(&self, sums: &[i32], exponentials: &mut Vec<f32>) {
        exponentials.resize(sums.len(), 0.0);
        for (exponential, &sum) in inlined::zip(exponentials, sums) {
            let exponent = sum as f32 * self.step;
            *exponential = exp2(clamp_magnitude(exponent, 2.0 * LARGEST_EXPONENT));
        }
    }

    /// [`Layer::outputs_after`] to within [`ESTIMATE_ERROR`], with a product in place of each
    /// exponential.
    #[inline(always)]
    pub(crate) fn estimates_after<const N: usize>(
        &self,
        exponentials: &[f32],
        first: usize,
        sign: i32,
    ) -> [Score; N] {
        let mut totals = [self.output_bias; N];
        for (unit, exponential) in inlined::zip(&self.units, &exponentials[..self.units.len()]) {
            let factors = &unit.factors[usize::from(sign < 0)][first..first + N];
            for (total, factor) in inlined::zip(&mut totals, factors) {
                *total += unit.output / (1.0 + exponential * factor);
            }
        }
        inlined::map(totals, round)
    }

    /// What [`Layer::output`] would be after adding `sign` to each of `N` inputs from `first`.
    #[inline(always)]
    pub(crate) fn outputs_after<const N: usize>(
        &self,
        sums: &[i32],
        first: usize,
        sign: i32,
    ) -> [Score; N] {
        let mut totals = [self.output_bias; N];
        // Negating both the sum and the step saves a multiplication for every weight.
        let step = self.step * sign as f32;
        for (unit, &sum) in inlined::zip(&self.units, &sums[..self.units.len()]) {
            for (total, &weight) in inlined::zip(&mut totals, &unit.weights[first..first + N]) {
                let sum_after = weight.wrapping_add(sum * sign);
                *total += weighted_sigmoid(unit.output, sum_after as f32 * step);
            }
        }
        inlined::map(totals, round)
    }
}
