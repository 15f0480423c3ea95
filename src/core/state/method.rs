//! How a genome came by its genes.

use crate::core::config::Config;
use serde::{Deserialize, Serialize};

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

    pub(crate) fn is_evolution(&self) -> bool {
        *self == Self::Evolution
    }
}
