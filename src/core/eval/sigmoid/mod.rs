//! A sigmoid network for any game that can show its board as inputs of -1, 0 and 1.
//!
//! [`SigmoidWeights`] is its definition, and `layer` the fast form that plays.

mod layer;

pub(crate) use layer::{ESTIMATE_ERROR, Layer};

use super::{
    Evaluator, Example, Gradient, GradientSums, Model, NetworkLayout, Score, SigmoidWeights,
    cross_entropy,
};
use crate::core::game::{Game, Side};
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
