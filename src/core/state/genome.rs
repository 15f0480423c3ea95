//! An evaluator's genes, and what they mean.

use super::method::Method;
use crate::core::{
    config::{self, Network, Number, Setup},
    search::Tuning,
};

/// A network's genes, with the names of the game and the network that they are for. A run
/// that tunes an outside engine keeps its parameters in one, in place of a network.
#[derive(Clone, Debug, PartialEq)]
pub struct Genome {
    pub(crate) setup: Setup,
    pub(crate) network: Network,
    pub(crate) seed: u64,
    pub(crate) generation: u32,
    /// The fixed opponents that took part in selecting it, its ancestors' included.
    pub(crate) trained_against: Vec<String>,
    pub(crate) method: Method,
    pub(crate) genes: Vec<f32>,
    /// The genes of its search settings, or none if they were never tuned.
    pub(crate) search_genes: Vec<f32>,
    /// The outside engine whose parameters the genes are, if they are not a network's.
    pub(crate) engine: Option<config::Tuning>,
}

impl Genome {
    /// The genes, in the order that `docs/networks.md` gives.
    pub fn genes(&self) -> &[f32] {
        &self.genes
    }

    /// The generation in which it became its run's best.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// Whether its network's output is the log-odds of winning, as learning makes it.
    pub(crate) fn gives_chance(&self) -> bool {
        !self.method.is_evolution()
    }

    /// The settings of its full search.
    pub(crate) fn tuning(&self) -> Tuning {
        Tuning::from_genes(&self.search_genes, self.gives_chance())
    }

    /// What tuning changes, by name: its engine's parameters, or else the settings of its search.
    pub(crate) fn tuned_values(&self) -> Vec<(String, Number)> {
        if let Some(engine) = &self.engine {
            return engine.values(&self.genes);
        }
        let settings = toml::Table::try_from(self.tuning()).unwrap_or_default();
        let rounded = |(name, value): (String, toml::Value)| {
            Some((name, Number::Real((value.as_float()? * 1e4).round() / 1e4)))
        };
        settings.into_iter().filter_map(rounded).collect()
    }
}
