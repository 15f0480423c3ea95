//! A model whose evaluator's type is hidden, so that a config can choose it at run time.

use super::{dynamic::DynEvaluator, tuning::Tuning};
use crate::core::{
    eval::{Gradient, Model},
    game::Game,
};
use std::sync::Arc;

/// Turns genes into evaluators, as the [`Model`] that it was made from does.
#[derive(Clone)]
pub(crate) struct DynModel<G: Game> {
    compile: Arc<Compile<G>>,
    pub gene_count: usize,
    pub genes_per_neuron: usize,
    pub shared_genes: usize,
    pub evaluator_bytes: usize,
    pub gradient: Option<Arc<dyn Gradient<G>>>,
}

type Compile<G> = dyn Fn(&[f32]) -> DynEvaluator<G> + Send + Sync;

impl<G: Game> DynModel<G> {
    pub(crate) fn new(model: impl Model<G>) -> Self {
        Self {
            gene_count: model.gene_count(),
            genes_per_neuron: model.genes_per_neuron(),
            shared_genes: model.shared_genes(),
            evaluator_bytes: model.evaluator_bytes(),
            gradient: model.gradient().map(Arc::from),
            compile: Arc::new(move |genes| DynEvaluator::new(model.compile(genes))),
        }
    }

    /// The model of a tuning run: one evaluator, whose search settings are the genes.
    pub(crate) fn tuning(evaluator: DynEvaluator<G>, gives_chance: bool) -> Self {
        let compile = move |genes: &[f32]| {
            let tuning = Tuning::from_genes(genes, gives_chance);
            evaluator.clone().with_tuning(tuning)
        };
        Self {
            gene_count: Tuning::GENES,
            genes_per_neuron: 1,
            shared_genes: Tuning::GENES,
            evaluator_bytes: size_of::<Tuning>(),
            gradient: None,
            compile: Arc::new(compile),
        }
    }

    pub(crate) fn evaluator(&self, genes: &[f32]) -> DynEvaluator<G> {
        (self.compile)(genes)
    }
}
