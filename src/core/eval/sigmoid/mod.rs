//! A sigmoid network for any game that can show its board as inputs of -1, 0 and 1.
//!
//! `weights` is its definition as plain matrices, and `layer` the fast form that plays.

mod layer;
mod weights;

pub(crate) use layer::{ESTIMATE_ERROR, Layer};
pub(crate) use weights::SigmoidWeights;

use super::{
    Evaluator, Example, Gradient, GradientSums, Model, NetworkLayout, Score, Tensors,
    cross_entropy, figure::Drawing,
};
use crate::core::game::{Diagram, Game, Side};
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

    fn live_units(&self, genes: &[f32]) -> Option<usize> {
        Some(self.weights(genes).live_units())
    }

    fn are_tensors_the_genes(&self) -> bool {
        true
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        self.weights(genes).tensors()
    }

    fn figures(&self, genes: &[f32], board: &Diagram) -> Option<Drawing> {
        self.weights(genes).draw(board)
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
                let output = Self::forward(genes, view, &mut activations);
                let (view_loss, error) = cross_entropy(output, target);
                Self::backward(genes, view, &activations, error, sums);
                loss += view_loss;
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

impl<G: Inputs> SigmoidNetwork<G> {
    /// The inputs of a view, with their values.
    fn inputs_of(view: &[u16]) -> impl Iterator<Item = (usize, f32)> {
        let pairs = view.as_chunks().0.iter();
        let inputs = pairs.map(|&[input, value]| (usize::from(input), f32::from(value as i8)));
        inputs.filter(|&(input, _)| input < G::INPUTS)
    }

    /// Returns the output, and leaves each hidden unit's in `activations`.
    fn forward(genes: &[f32], view: &[u16], activations: &mut [f32]) -> f32 {
        let mut output = genes[genes.len() - 1];
        let units = genes.chunks_exact(SigmoidWeights::genes_per_unit(G::INPUTS));
        for (unit, activation) in units.zip(activations) {
            // A unit's genes are its input weights, its bias and its output weight.
            let mut sum = unit[G::INPUTS];
            for (input, value) in Self::inputs_of(view) {
                sum += unit[input] * value;
            }
            *activation = 1.0 / (1.0 + libm::expf(-sum));
            output += unit[G::INPUTS + 1] * *activation;
        }
        output
    }

    /// Adds each gene's share of `error`, the loss's derivative with respect to the output.
    fn backward(genes: &[f32], view: &[u16], activations: &[f32], error: f32, sums: &mut [f32]) {
        sums[genes.len() - 1] += error;
        let length = SigmoidWeights::genes_per_unit(G::INPUTS);
        let units = genes
            .chunks_exact(length)
            .zip(sums.chunks_exact_mut(length));
        for ((unit, sums), &activation) in units.zip(activations) {
            sums[G::INPUTS + 1] += error * activation;
            let slope = activation * (1.0 - activation);
            let unit_error = error * unit[G::INPUTS + 1] * slope;
            sums[G::INPUTS] += unit_error;
            for (input, value) in Self::inputs_of(view) {
                sums[input] += unit_error * value;
            }
        }
    }
}
