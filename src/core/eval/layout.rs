//! A built-in network laid out as named arrays, for people and other programs to read.

use super::{figure::Drawing, sharing::Sharing};
use crate::core::game::Diagram;
use ndarray::{ArrayD, arr1};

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
