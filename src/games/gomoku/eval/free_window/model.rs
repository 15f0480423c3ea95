//! How the `free-window` network is built, exported and drawn.

use super::{
    evaluator::{FreeEvaluator, FreeWindowEvaluator},
    sharing::sharing,
    tables::{LANES, Rows, Tables},
    weights::FreeWeights,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        eval::{
            Gradient, Model, NetworkLayout, Sharing, Tensors, figure::Drawing, network_figures,
        },
        game::{Diagram, Notation},
    },
    games::gomoku::{eval::window::WindowNetwork, rules::Gomoku},
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct FreeWindowNetwork {
    /// The network that it is while its offsets are zero.
    window: WindowNetwork,
}

impl FreeWindowNetwork {
    pub(crate) fn new(window: WindowNetwork) -> Result<Self> {
        if window.hidden > LANES {
            let problem = format!("the free-window network has at most {LANES} units");
            return Err(Error::new(ErrorKind::Config, problem)
                .at("network.hidden")
                .fix(format!("write {LANES} or fewer")));
        }
        Ok(Self { window })
    }

    /// The shared genes, and the others.
    fn split(self, genes: &[f32]) -> (&[f32], &[f32]) {
        genes.split_at(self.shared_genes().min(genes.len()))
    }

    pub(super) fn weights(self, genes: &[f32]) -> FreeWeights {
        let (shared, unshared) = self.split(genes);
        FreeWeights::from_genes(self.window, shared, unshared)
    }
}

impl Model<Gomoku> for FreeWindowNetwork {
    type Evaluator = FreeWindowEvaluator;

    fn gene_count(&self) -> usize {
        self.shared_genes() + FreeWeights::unshared_genes(self.window.hidden)
    }

    fn compile(&self, genes: &[f32]) -> FreeWindowEvaluator {
        let (shared, unshared) = self.split(genes);
        if unshared.iter().all(|&gene| gene == 0.0) {
            FreeWindowEvaluator::Shared(Box::new(self.window.compile(shared)))
        } else {
            FreeWindowEvaluator::Free(FreeEvaluator::new(&self.weights(genes)))
        }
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
        self.weights(genes).matrices.tensors()
    }

    fn figures(&self, genes: &[f32], _board: &Diagram) -> Option<Drawing> {
        // The window is as large as the usual board, whatever the size of the one played on.
        let window = Gomoku::default().diagram();
        let mut drawing = network_figures::draw(&self.weights(genes).matrices.network, &window)?;
        drawing.note += " Each square is the window around a stone, which stands at its centre.";
        Some(drawing)
    }

    fn sharing(&self) -> Option<Sharing> {
        Some(sharing(self.window, self.shared_genes(), self.gene_count()))
    }
}
