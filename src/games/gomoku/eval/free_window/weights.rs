//! What the genes of the `free-window` network mean.
//!
//! | genes, in order | meaning |
//! |---|---|
//! | those of `window` | the shared weights |
//! | 227 for each unit, and 1 | an offset for each weight, in the order of [`Network::from_genes`] |
//! | 3 | the [`Calibration`] |

use crate::{
    core::eval::{Network, model::sanitize_genes},
    games::gomoku::eval::{
        stones::{StoneMatrices, WINDOW_INPUTS, WINDOW_SIZE},
        window::WindowNetwork,
    },
};

pub(super) const CALIBRATION_GENES: usize = 3;
/// What each calibration gene is multiplied by. Learning moves all genes at one pace, so these
/// settle before the weights have been bent to do their job.
pub(super) const CALIBRATION_STEPS: [f32; CALIBRATION_GENES] = [8.0, 16.0, 2.0];
/// The logarithm of the calibration's scale is clamped to ± this.
pub(super) const MAX_LOG_SCALE: f32 = 4.0;
/// How fast an offset's step shrinks with the square of its cell's distance from the centre.
const STEP_FALLOFF: f32 = 0.1;

/// Turns evolved outputs, which have no particular scale or zero, into the log-odds that learning
/// needs. None of this changes a move of the plain search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Calibration {
    /// The factor on the score that `window` would give.
    pub scale: f32,
    /// The worth of having the move: the first value, plus the second for every stone. It is part
    /// of the score's biases.
    pub turn_bias: [f32; 2],
}

#[derive(Clone, Debug)]
pub(super) struct FreeWeights {
    /// With the offsets added and the outputs scaled.
    pub matrices: StoneMatrices,
    pub calibration: Calibration,
}

/// What an offset is multiplied by. Far cells matter little and are many, so they move slowly, or
/// their noise would drown the near ones.
pub(super) fn offset_step(input: usize) -> f32 {
    let centre = WINDOW_SIZE / 2;
    let rows = (input / WINDOW_SIZE).abs_diff(centre);
    let columns = (input % WINDOW_SIZE).abs_diff(centre);
    1.0 / (1.0 + STEP_FALLOFF * (rows * rows + columns * columns) as f32)
}

impl FreeWeights {
    /// What is added to the score: once, for each of the mover's stones, and for each of the others.
    pub(super) fn score_biases(&self) -> [f32; 3] {
        self.matrices.score_biases.unwrap_or_default()
    }

    /// The number of genes after the shared ones.
    pub(super) fn unshared_genes(hidden: usize) -> usize {
        Network::gene_count(WINDOW_INPUTS, hidden) + CALIBRATION_GENES
    }

    pub(super) fn from_genes(window: WindowNetwork, shared: &[f32], unshared: &[f32]) -> Self {
        let unshared = sanitize_genes(unshared, Self::unshared_genes(window.hidden));
        let (offsets, calibration) = unshared.split_at(unshared.len() - CALIBRATION_GENES);
        let offsets = Network::from_genes(offsets, WINDOW_INPUTS, window.hidden);

        let value = |index: usize| calibration[index] * CALIBRATION_STEPS[index];
        let calibration = Calibration {
            scale: libm::expf(value(0).clamp(-MAX_LOG_SCALE, MAX_LOG_SCALE)),
            turn_bias: [value(1), value(2)],
        };

        let mut matrices = window.matrices(shared);
        let network = &mut matrices.network;
        let steps = ndarray::Array1::from_shape_fn(WINDOW_INPUTS, offset_step);
        network.hidden_weights += &(offsets.hidden_weights * steps);
        network.hidden_biases += &offsets.hidden_biases;
        network.output_weights += &offsets.output_weights;
        network.output_bias += offsets.output_bias;
        network.output_weights *= calibration.scale;
        network.output_bias *= calibration.scale;

        let [once, for_each_stone] = calibration.turn_bias;
        let [_, per_mover, per_waiting] = matrices.score_biases.unwrap_or_default();
        let per_stone = |shared: f32| shared * calibration.scale + for_each_stone;
        matrices.score_biases = Some([once, per_stone(per_mover), per_stone(per_waiting)]);
        Self {
            matrices,
            calibration,
        }
    }
}
