//! Signs that a population has stopped learning.

use crate::core::{registry::PlayDefaults, store::Metrics};
use std::fmt;

/// Random players' games say nothing about a population, so their length is not judged before this.
const SETTLED: u32 = 20;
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
        play_defaults: &PlayDefaults,
    ) -> impl Iterator<Item = Self> + use<> {
        let (length, is_settled) = (metrics.mean_game_length, metrics.generation >= SETTLED);
        let signs = [
            (Self::SameGenes, metrics.diversity < LEAST_DIVERSITY),
            (
                Self::SameGames,
                (metrics.distinct_games as f64)
                    < play_defaults.healthy_distinct_share * metrics.games as f64,
            ),
            (
                Self::ShortGames,
                is_settled && length < *play_defaults.healthy_length.start(),
            ),
            (
                Self::LongGames,
                is_settled && length > *play_defaults.healthy_length.end(),
            ),
        ];
        signs
            .into_iter()
            .filter_map(|(symptom, is_shown)| is_shown.then_some(symptom))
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
