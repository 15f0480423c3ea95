//! An evaluator's genes, what they mean, and how it came by them.

use crate::core::{
    config::{self, Config, Network, Number, Setup},
    search::Tuning,
};
use serde::{Deserialize, Serialize};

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
    ///
    /// ```
    /// # use evoku::{config::Config, train::Trainer};
    /// let config = Config::load("tictactoe")?.with("network.hidden=2")?;
    /// let genome = Trainer::new(&config)?.best_genome().unwrap();
    /// // Each hidden unit has nine weights, a bias and an output weight. The output has a bias too.
    /// assert_eq!(genome.genes().len(), 2 * 11 + 1);
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn genes(&self) -> &[f32] {
        &self.genes
    }

    /// The generation in which it became its run's best.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// Whether its network's output is the log-odds of winning.
    pub(crate) fn gives_chance(&self) -> bool {
        self.network.gives_chance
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

/// Whether selection, gradient steps or both shaped a genome, its ancestors included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Method {
    #[default]
    #[serde(rename = "evolution")]
    Evolution,
    #[serde(rename = "learning")]
    Learning,
    #[serde(rename = "evolution+learning")]
    Both,
}

impl Method {
    pub(crate) const ALL: [Self; 3] = [Self::Evolution, Self::Learning, Self::Both];

    /// What a run with this config has done to its genomes by the end of a generation.
    pub(crate) fn of_run(config: &Config, generation: u32) -> Self {
        let has_selection = config.population.size > 1 && config.selection.kind != "random";
        if !config.learning.has_taught_by(generation.max(1)) {
            Self::Evolution
        } else if has_selection {
            Self::Both
        } else {
            Self::Learning
        }
    }

    /// The method of a genome that both have shaped.
    pub(crate) fn and(self, other: Self) -> Self {
        if self == other { self } else { Self::Both }
    }

    /// Its name in files and in JSON.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Evolution => "evolution",
            Self::Learning => "learning",
            Self::Both => "evolution+learning",
        }
    }

    /// What it means, for a reader.
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Evolution => "evolved, with no gradient",
            Self::Learning => "learned by gradient, with no selection",
            Self::Both => "evolved, and learned by gradient",
        }
    }

    /// The network that it makes of one with these keys. Files hold the method and the keys alone,
    /// so this also completes a network that is read.
    pub(crate) fn resulting_network(self, keys: &Network) -> Network {
        Network {
            gives_chance: !self.is_evolution(),
            ..keys.clone()
        }
    }

    pub(crate) fn is_evolution(&self) -> bool {
        *self == Self::Evolution
    }
}
