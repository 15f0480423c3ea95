//! A model whose evaluator's type is hidden, so that a config can choose it at run time.

use super::Mind;
use crate::{eval::Model, game::Game};
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Breed<G: Game> {
    compile: Arc<Compile<G>>,
    pub gene_count: usize,
    pub genes_per_neuron: usize,
}

type Compile<G> = dyn Fn(&[f32]) -> Mind<G> + Send + Sync;

impl<G: Game> Breed<G> {
    pub(crate) fn new(model: impl Model<G>) -> Self {
        Self {
            gene_count: model.gene_count(),
            genes_per_neuron: model.genes_per_neuron(),
            compile: Arc::new(move |genes| Mind::new(model.compile(genes))),
        }
    }

    pub(crate) fn mind(&self, genes: &[f32]) -> Mind<G> {
        (self.compile)(genes)
    }
}
