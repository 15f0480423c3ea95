//! A network that a config can choose.

use crate::core::{
    config::KeyUse,
    eval::{Inputs, Model, NetworkLayout, SigmoidNetwork, Tensors},
    game::Game,
    learn::{DynGradient, erase_game},
    search::DynModel,
};
use std::sync::Arc;

/// A [`Model`] of any type, as a [`GameSpec`](crate::GameSpec) hands it to the trainer.
///
/// ```
/// use evoku::{GameNetwork, GameSpec, Registry, game::tictactoe::TicTacToe};
///
/// // A config chooses this network with `network.kind = "twice"`.
/// let spec = GameSpec::new("noughts", TicTacToe::default()).network("twice", |_, keys| {
///     Ok(GameNetwork::sigmoid(2 * keys.count("network.hidden")?))
/// });
/// let mut registry = Registry::new();
/// registry.add_game(spec);
/// assert!(registry.parse_config("game = 'noughts'\nnetwork.kind = 'twice'").is_ok());
/// ```
pub struct GameNetwork<G: Game> {
    pub(crate) model: DynModel<G>,
    layout: Arc<dyn NetworkLayout>,
    /// The keys from which it was built.
    pub(crate) keys: KeyUse,
}

/// The facts about a network that need none of its game's types.
#[derive(Clone)]
pub(crate) struct NetworkInfo {
    pub layout: Arc<dyn NetworkLayout>,
    pub gene_count: usize,
    pub genes_per_neuron: usize,
    pub shared_genes: usize,
    pub evaluator_bytes: usize,
    pub keys: KeyUse,
    pub gradient: Option<Arc<dyn DynGradient>>,
}

impl<G: Game> GameNetwork<G> {
    /// A model of your own. Exports and reports show it as one list of genes.
    pub fn new(model: impl Model<G>) -> Self {
        let layout = Arc::new(GeneList(model.gene_count()));
        Self {
            model: DynModel::new(model),
            keys: KeyUse::default(),
            layout,
        }
    }

    /// A [`SigmoidNetwork`] with this many hidden units. Exports and reports show its matrices.
    pub fn sigmoid(hidden: usize) -> Self
    where
        G: Inputs,
    {
        Self::with_layout(SigmoidNetwork::<G>::new(hidden))
    }

    /// A model that says how it is exported and drawn.
    pub(crate) fn with_layout(model: impl Model<G> + NetworkLayout + Clone) -> Self {
        Self {
            layout: Arc::new(model.clone()),
            model: DynModel::new(model),
            keys: KeyUse::default(),
        }
    }

    /// Its facts, for games that begin at `start`.
    pub(crate) fn info(&self, start: &G) -> NetworkInfo {
        let gradient = self.model.gradient.clone();
        NetworkInfo {
            layout: self.layout.clone(),
            gene_count: self.model.gene_count,
            genes_per_neuron: self.model.genes_per_neuron,
            shared_genes: self.model.shared_genes,
            evaluator_bytes: self.model.evaluator_bytes,
            keys: self.keys.clone(),
            gradient: gradient.map(|gradient| erase_game(gradient, start.clone())),
        }
    }
}

impl NetworkInfo {
    /// The facts about so many genes that are no network's.
    pub(crate) fn of_list(gene_count: usize) -> Self {
        Self {
            layout: Arc::new(GeneList(gene_count)),
            gene_count,
            genes_per_neuron: 1,
            shared_genes: gene_count,
            evaluator_bytes: gene_count * size_of::<f32>(),
            keys: KeyUse::default(),
            gradient: None,
        }
    }
}

/// The layout of a model of which only the number of genes is known.
struct GeneList(usize);

impl NetworkLayout for GeneList {
    fn layers(&self) -> Vec<usize> {
        vec![self.0, 1]
    }

    fn tensors(&self, _genes: &[f32]) -> Tensors {
        Tensors::new()
    }
}
