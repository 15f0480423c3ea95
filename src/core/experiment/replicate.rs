//! One run of a comparison, and what makes two of them seeds of one experiment.

use super::inputs::Inputs;
use crate::{
    Result,
    core::{
        arena::Share,
        config::Config,
        registry::Registry,
        state::{Genome, Metrics, Opponent, TrainingState},
        store::RunFolder,
        train::History,
    },
};
use std::ops::Deref;

/// A run's history, with what a comparison needs beside it.
pub(crate) struct Replicate {
    history: History,
    /// The end of its folder's path, which tells it from the other runs.
    pub label: String,
    pub(super) inputs: Inputs,
    /// The fixed players of its tournaments.
    opponents: Vec<Opponent>,
}

impl Deref for Replicate {
    type Target = History;

    fn deref(&self) -> &History {
        &self.history
    }
}

impl Replicate {
    pub(super) fn of(
        registry: &Registry,
        folder: &RunFolder,
        state: &TrainingState,
        label: String,
    ) -> Result<Self> {
        let mut history = History::of(registry, folder, state)?;
        // A run may have been given a lower budget than it had played already.
        let budget = &mut history.config.stop.games;
        let before_last = history.rows.iter().rev().nth(1);
        if *budget > 0 && before_last.is_some_and(|row| row.total_games >= *budget) {
            *budget = history.tournament_games;
        }
        Ok(Self {
            history,
            label,
            inputs: Inputs::of(state),
            opponents: state.opponents.clone(),
        })
    }

    /// Its measurements on its present terms. Any before a change of those meant something else.
    pub(crate) fn measurements(&self) -> impl Iterator<Item = (&Metrics, Share)> {
        let changes = self.config.changes.iter();
        let of_measure = changes.filter(|change| Config::affects_measure(&change.key));
        let last_change = of_measure.map(|change| change.generation).max();
        let rows = self.rows.iter();
        rows.filter(move |row| Some(row.generation) > last_change)
            .filter_map(|row| Some((row, row.measured_score()?)))
    }

    /// Whether this player's genome plays in its tournaments, under any name.
    pub(super) fn has_met(&self, player: &Opponent) -> bool {
        let genes = player.genome.as_ref().map(Genome::genes);
        let mut genomes = self.opponents.iter().filter_map(|own| own.genome.as_ref());
        genomes.any(|own| Some(own.genes()) == genes)
    }

    /// Whether the two have the same settings, inputs and budget, so that only seeds tell them apart.
    pub(super) fn replicates(&self, other: &Self) -> bool {
        has_settings_of(&self.config, &other.config)
            && self.inputs.agrees_with(&other.inputs)
            && self.has_budget_of(other)
    }

    fn has_budget_of(&self, other: &Self) -> bool {
        if !self.is_finished || !other.is_finished {
            return self.is_finished == other.is_finished && self.generation == other.generation;
        }
        // A run that stopped early would have stopped there under any larger budget.
        let stopped_within = |run: &Self, other: &Self| {
            run.early_stop.is_some()
                && (other.early_stop.is_some() || run.generation <= other.generation)
        };
        length_of(&self.config) == length_of(&other.config)
            || stopped_within(self, other)
            || stopped_within(other, self)
    }
}

/// Whether two configs differ in nothing but seed and length.
pub(super) fn has_settings_of(config: &Config, other: &Config) -> bool {
    let reseeded = Config {
        seed: other.seed,
        ..config.clone()
    };
    reseeded.with_length_of(other) == *other
}

/// The key that ends a run, with its value.
pub(super) fn length_of(config: &Config) -> (&'static str, u64) {
    match config.stop.games {
        0 => ("generations", config.generations.into()),
        games => ("stop.games", games),
    }
}
