//! Weight sharing: a whole network made from a few genes, and then from more and more of them.

use std::sync::Arc;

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
