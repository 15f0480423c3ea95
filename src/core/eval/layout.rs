//! How a built-in network's weights are laid out: as named arrays for people and other programs to
//! read, and in the stages in which evolution frees them.

use super::{
    figure::Drawing,
    weights::{SigmoidWeights, Tensors},
};
use crate::core::game::Diagram;
use std::sync::Arc;

/// Describes a network to the commands that inspect, export and draw it.
pub(crate) trait NetworkLayout: Send + Sync {
    /// The width of each layer, from the inputs to the output.
    fn layers(&self) -> Vec<usize>;

    /// Its weights, if it is a plain sigmoid network with a gene for each. The next four methods
    /// follow from them.
    fn plain_weights(&self, _genes: &[f32]) -> Option<SigmoidWeights> {
        None
    }

    /// How many hidden units have an output that depends on the board and reaches the score, if
    /// the network has hidden units.
    fn live_units(&self, genes: &[f32]) -> Option<usize> {
        Some(self.plain_weights(genes)?.live_units())
    }

    /// The weights that the genes stand for. `docs/networks.md` says how they give a score.
    fn tensors(&self, genes: &[f32]) -> Tensors {
        let weights = self.plain_weights(genes);
        weights.map_or_else(Tensors::new, |weights| weights.tensors())
    }

    /// Whether an import can turn the tensors back into genes.
    fn are_tensors_the_genes(&self) -> bool {
        self.plain_weights(&[]).is_some()
    }

    /// Figures that show what the genes have learned, for a game that is played on `board`.
    /// Without them, a report lists the tensors.
    fn figures(&self, genes: &[f32], board: &Diagram) -> Option<Drawing> {
        self.plain_weights(genes)?.draw(board)
    }

    /// The stages in which evolution can free its weights, if it has any.
    fn sharing(&self) -> Option<Sharing> {
        None
    }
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
