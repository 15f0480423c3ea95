//! The `free-window` network: `window`, with an offset added to every one of its weights.
//!
//! While the offsets are zero it is `window`, and as fast. So a run can evolve the few shared
//! weights first, and then let learning move all of them apart.
//!
//! | genes, in order | meaning |
//! |---|---|
//! | those of `window` | the shared weights |
//! | 227 for each unit, and 1 | an offset for each weight, in the order of [`SigmoidWeights::from_genes`] |
//! | 3 | the calibration |
//!
//! The calibration turns evolved outputs, which have no particular scale or zero, into the log-odds
//! that learning needs. It is the logarithm of a factor on the score, the worth of having the move,
//! and what each stone adds to that worth. None of them changes a move of the plain search.
//!
//! `tables` lays the weights out for summing, which serves both play and the `gradient`.

#[cfg(feature = "gpu")]
mod gpu;
mod gradient;
mod tables;
#[cfg(test)]
mod tests;

use super::stones::{StoneMatrices, StoneNetwork, WINDOW_INPUTS, WINDOW_SIZE};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::Parameters,
        eval::{
            Gradient, Model, NetworkLayout, Sharing, SigmoidWeights, Tensors, figure::Drawing,
            sanitize_genes,
        },
        game::{Diagram, Notation},
        search::DynEvaluator,
        spec::GameNetwork,
    },
    games::gomoku::rules::Gomoku,
};
use std::{array::from_fn, collections::HashMap, sync::Arc};
use tables::{FreeEvaluator, LANES, Rows, Tables};

#[derive(Clone, Copy, Debug)]
pub(crate) struct FreeWindowNetwork {
    /// The network that it is while its offsets are zero.
    window: StoneNetwork,
}

/// The `free-window` network that a config's keys describe.
pub(crate) fn network(_start: &Gomoku, parameters: &Parameters) -> Result<GameNetwork<Gomoku>> {
    let free = FreeWindowNetwork::new(StoneNetwork::read(parameters, true)?)?;
    let mut network = GameNetwork::with_layout(free);
    network.model.compile = Arc::new(move |genes| {
        if free.is_freed(genes) {
            DynEvaluator::new(free.compile(genes))
        } else {
            DynEvaluator::new(free.window.compile(genes))
        }
    });
    Ok(network)
}

impl FreeWindowNetwork {
    pub(crate) fn new(window: StoneNetwork) -> Result<Self> {
        if window.hidden > LANES {
            let problem = format!("the free-window network has at most {LANES} units");
            return Err(Error::new(ErrorKind::Config, problem)
                .at("network.hidden")
                .fix(format!("write {LANES} or fewer")));
        }
        Ok(Self { window })
    }

    /// Whether any weight has an offset. Until then it plays as `window` does.
    fn is_freed(self, genes: &[f32]) -> bool {
        let mut offsets = genes.iter().skip(self.shared_genes());
        offsets.any(|&gene| gene != 0.0)
    }

    fn weights(self, genes: &[f32]) -> FreeWeights {
        let genes = sanitize_genes(genes, self.gene_count());
        let offsets = &genes[self.shared_genes()..];
        let offsets = SigmoidWeights::from_genes(offsets, WINDOW_INPUTS, self.window.hidden);
        let calibration = &genes[genes.len() - CALIBRATION_GENES..];
        let [log_scale, once, turn_bias] =
            from_fn(|gene| calibration[gene] * CALIBRATION_STEPS[gene]);
        let scale = libm::expf(log_scale.clamp(-MAX_LOG_SCALE, MAX_LOG_SCALE));

        let mut matrices = self.window.matrices(&genes);
        let network = &mut matrices.network;
        let steps: [f32; WINDOW_INPUTS] = from_fn(offset_step);
        for (unit, offsets) in network.units.iter_mut().zip(&offsets.units) {
            for ((weight, offset), step) in unit.weights.iter_mut().zip(&offsets.weights).zip(steps)
            {
                *weight += offset * step;
            }
            unit.bias += offsets.bias;
            unit.output = (unit.output + offsets.output) * scale;
        }
        network.output_bias = (network.output_bias + offsets.output_bias) * scale;

        let [_, per_mover, per_waiting] = matrices.score_biases;
        let per_stone = |shared: f32| shared * scale + turn_bias;
        matrices.score_biases = [once, per_stone(per_mover), per_stone(per_waiting)];
        FreeWeights {
            matrices,
            scale,
            turn_bias,
        }
    }
}

impl Model<Gomoku> for FreeWindowNetwork {
    type Evaluator = FreeEvaluator;

    fn gene_count(&self) -> usize {
        let offsets = SigmoidWeights::gene_count(WINDOW_INPUTS, self.window.hidden);
        self.shared_genes() + offsets + CALIBRATION_GENES
    }

    fn compile(&self, genes: &[f32]) -> FreeEvaluator {
        FreeEvaluator::new(&self.weights(genes).matrices)
    }

    /// Before it learns it holds the tables of `window`, which may be the larger.
    fn evaluator_bytes(&self) -> usize {
        let free = size_of::<Tables>() + size_of::<Rows>();
        free.max(self.window.evaluator_bytes())
    }

    fn genes_per_neuron(&self) -> usize {
        self.window.genes_per_neuron()
    }

    fn shared_genes(&self) -> usize {
        self.window.gene_count()
    }

    fn gradient(&self) -> Option<Box<dyn Gradient<Gomoku>>> {
        Some(Box::new(*self))
    }
}

impl NetworkLayout for FreeWindowNetwork {
    fn layers(&self) -> Vec<usize> {
        self.window.layers()
    }

    fn live_units(&self, genes: &[f32]) -> Option<usize> {
        Some(self.weights(genes).matrices.live_units())
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        self.weights(genes).matrices.tensors(true)
    }

    fn figures(&self, genes: &[f32], _board: &Diagram) -> Option<Drawing> {
        // The window is as large as the usual board, whatever the size of the one played on.
        let window = Gomoku::default().diagram();
        let mut drawing = self.weights(genes).matrices.network.draw(&window)?;
        drawing.note += " Each square is the window around a stone, which stands at its centre.";
        Some(drawing)
    }

    /// | stage | the genes that it adds |
    /// |---|---|
    /// | 1 | those of `window`, whose units each see one line |
    /// | 2 | an offset for each set of weights that turning or mirroring the board maps onto each other |
    /// | 3 | an offset for each weight |
    fn sharing(&self) -> Option<Sharing> {
        let gene_count = self.gene_count();
        let shared_genes = self.shared_genes();
        let sets = symmetric_sets(self.window);
        let set_count = sets.iter().max().map_or(0, |last| last + 1);
        let offsets = SigmoidWeights::gene_count(WINDOW_INPUTS, self.window.hidden);

        let expand = move |genotype: &[f32]| {
            let gene = |index: usize| genotype.get(index).copied().unwrap_or(0.0);
            let mut genes: Vec<f32> = (0..shared_genes).map(gene).collect();
            let own_offsets = shared_genes + set_count..;
            genes.extend(own_offsets.take(offsets).map(gene));
            for (offset, set) in genes[shared_genes..].iter_mut().zip(&sets) {
                *offset += gene(shared_genes + set);
            }
            // The calibration is for learning, and changes no move.
            genes.resize(gene_count, 0.0);
            genes
        };
        Some(Sharing {
            added_genes: vec![shared_genes, set_count, offsets],
            expand: Arc::new(expand),
        })
    }
}

const CALIBRATION_GENES: usize = 3;
/// What each calibration gene is multiplied by. Learning moves all genes at one pace, so these
/// settle before the weights have been bent to do their job.
const CALIBRATION_STEPS: [f32; CALIBRATION_GENES] = [8.0, 16.0, 2.0];
/// The logarithm of the calibration's scale is clamped to ± this.
const MAX_LOG_SCALE: f32 = 4.0;
/// How fast an offset's step shrinks with the square of its cell's distance from the centre.
const STEP_FALLOFF: f32 = 0.1;

#[derive(Clone, Debug)]
struct FreeWeights {
    /// With the offsets added and the outputs scaled.
    matrices: StoneMatrices,
    /// The calibration's factor on the score that `window` would give.
    scale: f32,
    /// What each stone adds to the worth of having the move. It is part of the score's biases.
    turn_bias: f32,
}

/// What an offset is multiplied by. Far cells matter little and are many, so they move slowly, or
/// their noise would drown the near ones.
fn offset_step(input: usize) -> f32 {
    let (right, up) = step_to(input);
    1.0 / (1.0 + STEP_FALLOFF * (right * right + up * up) as f32)
}

/// Steps right and up.
type Displacement = (isize, isize);

/// For each offset of each live unit, the number of its set.
fn symmetric_sets(window: StoneNetwork) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let mut sets = Vec::new();
    for (number, group) in window.weights(&[]).groups.iter().enumerate() {
        for &(right, up) in group.directions() {
            // A pair's weights are the same both ways.
            let ways = [(right, up), (-right, -up)];
            let ways = &ways[..=usize::from(group.is_pair())];
            for place in 0..SigmoidWeights::genes_per_unit(WINDOW_INPUTS) {
                // A unit's bias and output weight follow its inputs, and belong to no cell.
                let (cell, kind) = match place.checked_sub(WINDOW_INPUTS) {
                    None => (step_to(place), 0),
                    Some(beyond) => ((0, 0), 1 + beyond),
                };
                // Weights that are images of each other have the same least image.
                let images = |&way| (0..8).map(move |turn| [image(way, turn), image(cell, turn)]);
                let key = (number, kind, ways.iter().flat_map(images).min());
                let next = numbers.len();
                sets.push(*numbers.entry(key).or_insert(next));
            }
        }
    }
    sets
}

/// The step from the window's centre to an input.
fn step_to(input: usize) -> Displacement {
    let [column, row] = [input % WINDOW_SIZE, input / WINDOW_SIZE];
    let centre = WINDOW_SIZE as isize / 2;
    (column as isize - centre, row as isize - centre)
}

/// A step under the symmetry with this number, whose three bits swap and flip the axes.
pub(super) fn image((right, up): Displacement, symmetry: u8) -> Displacement {
    let flip = |steps: isize, bit: u8| if symmetry & bit == 0 { steps } else { -steps };
    match symmetry & 4 {
        0 => (flip(right, 1), flip(up, 2)),
        _ => (flip(up, 1), flip(right, 2)),
    }
}
