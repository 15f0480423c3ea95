//! How a built-in network's weights are laid out: as named arrays for people and other programs to
//! read, and in the stages in which evolution frees them.

use super::figure::Drawing;
use crate::core::game::Diagram;
use ndarray::{ArrayD, arr1};
use std::sync::Arc;

/// Named arrays of weights, in the order in which they are exported.
pub(crate) type Tensors = Vec<(&'static str, ArrayD<f32>)>;

/// Describes a network to the commands that inspect, export and draw it.
pub(crate) trait NetworkLayout: Send + Sync {
    /// The width of each layer, from the inputs to the output.
    fn layers(&self) -> Vec<usize>;

    /// How many hidden units have an output that depends on the board and reaches the score, if
    /// the network has hidden units.
    fn live_units(&self, _genes: &[f32]) -> Option<usize> {
        None
    }

    /// The weights that the genes stand for. `docs/networks.md` says how they give a score.
    fn tensors(&self, genes: &[f32]) -> Tensors;

    /// Whether the tensors are those of a plain sigmoid network and hold every gene once, so that
    /// an import can turn them back into genes.
    fn are_tensors_the_genes(&self) -> bool {
        false
    }

    /// Figures that show what the genes have learned, for a game that is played on `board`.
    /// Without them, a report lists the tensors.
    fn figures(&self, _genes: &[f32], _board: &Diagram) -> Option<Drawing> {
        None
    }

    /// The stages in which evolution can free its weights, if it has any.
    fn sharing(&self) -> Option<Sharing> {
        None
    }
}

/// A tensor with one dimension.
pub(crate) fn vector(values: &[f32]) -> ArrayD<f32> {
    arr1(values).into_dyn()
}

/// Makes a network's genes from those that evolve. Any that are missing count as zero.
pub(crate) type Expand = dyn Fn(&[f32]) -> Vec<f32> + Send + Sync;

/// The stages in which a network's weights can be freed.
///
/// In the first stage many weights share each gene. Each later stage adds genes that tell them
/// further apart, and the last has a gene for every weight. An added gene changes nothing while it
/// is zero, so a population enters a stage as strong as it left the one before.
#[derive(Clone)]
pub(crate) struct Sharing {
    /// How many genes each stage adds.
    pub added_genes: Vec<usize>,
    pub expand: Arc<Expand>,
}
