//! The `Model` trait: a family of evaluators, one for each vector of genes.

use super::Evaluator;
use super::gradient::Gradient;
use crate::core::game::Game;

/// Turns genes into evaluators.
pub trait Model<G: Game>: Send + Sync + 'static {
    /// What the genes become.
    type Evaluator: Evaluator<G>;

    /// How many genes a genome has.
    fn gene_count(&self) -> usize;

    /// Builds an evaluator. Missing genes count as zero and surplus ones are ignored.
    fn compile(&self, genes: &[f32]) -> Self::Evaluator;

    /// About how much memory an evaluator holds that others do not share. It decides how many are
    /// kept at once, and goes into the estimate of a run's memory. State it if an evaluator has
    /// tables that are much larger than its genes.
    fn evaluator_bytes(&self) -> usize {
        self.gene_count().saturating_mul(size_of::<f32>())
    }

    /// How many consecutive genes belong to one neuron, for per-neuron crossover.
    fn genes_per_neuron(&self) -> usize {
        1
    }

    /// How many of its first genes are weights that the whole network shares. The others must
    /// change nothing while they are zero, which they stay until `learning.start`: evolution can
    /// then tune the few before learning frees the rest.
    fn shared_genes(&self) -> usize {
        self.gene_count()
    }

    /// Its gradient, if it has one. Only then can its genomes learn.
    fn gradient(&self) -> Option<Box<dyn Gradient<G>>> {
        None
    }
}

/// Genes are clamped to ± this, so that no sum of them overflows.
pub(crate) const GENE_LIMIT: f32 = 1000.0;

/// Returns exactly `count` genes within the limit. A gene that is missing or NaN becomes zero.
pub(crate) fn sanitize_genes(genes: &[f32], count: usize) -> Vec<f32> {
    let mut sanitized = vec![0.0; count];
    for (slot, &gene) in sanitized.iter_mut().zip(genes) {
        *slot = if gene.is_nan() {
            0.0
        } else {
            gene.clamp(-GENE_LIMIT, GENE_LIMIT)
        };
    }
    sanitized
}
