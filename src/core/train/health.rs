//! Signs that a population has stopped learning.

use crate::core::{config::Config, registry::PlayDefaults, state::Metrics};
use std::fmt;

/// Random players' games say nothing about a population, so their length is not judged before this
/// generation.
const FIRST_JUDGED_GENERATION: u32 = 20;
const LEAST_DIVERSITY: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symptom {
    SameGenes,
    SameGames,
    ShortGames,
    LongGames,
}

impl Symptom {
    pub(super) fn in_generation(
        metrics: &Metrics,
        config: &Config,
        usual: &PlayDefaults,
    ) -> Vec<Self> {
        let mut symptoms = Vec::new();
        // Learners are close relatives, and move on by their gradients.
        let is_learning = config.learning.is_on_in(metrics.generation);
        if metrics.diversity < LEAST_DIVERSITY && !is_learning {
            symptoms.push(Self::SameGenes);
        }
        if (metrics.distinct_games as f64) < usual.healthy_distinct_share * metrics.games as f64 {
            symptoms.push(Self::SameGames);
        }
        // How long an outside engine's games are is its own affair.
        if metrics.generation >= FIRST_JUDGED_GENERATION && !config.tuning.is_of_engine() {
            if metrics.mean_game_length < *usual.healthy_length.start() {
                symptoms.push(Self::ShortGames);
            } else if metrics.mean_game_length > *usual.healthy_length.end() {
                symptoms.push(Self::LongGames);
            }
        }
        symptoms
    }
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SameGenes => {
                "gene diversity has collapsed; raise mutation.rate or mutation.sigma"
            }
            Self::SameGames => {
                "many games are identical; raise tournament.opening_plies or the mutation"
            }
            Self::ShortGames => {
                "games are very short, so the population is not defending; try a hall of fame"
            }
            Self::LongGames => {
                "games are very long, so the population only defends; try a hall of fame"
            }
        })
    }
}
