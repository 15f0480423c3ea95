//! One run of a comparison, and what makes two of them seeds of one experiment.

use crate::{
    Result,
    core::{
        config::Config,
        registry::Registry,
        spec::PlayerName,
        state::{Genome, Opponent, TrainingState},
        store::RunFolder,
        train::RunHistory,
    },
};
use crc32fast::Hasher;
use std::{collections::BTreeMap, fmt::Display, ops::Deref};

pub(super) const MEASURED_OPPONENT: &str = "measure.opponent";

/// A run's history, with what a comparison needs beside it.
pub(crate) struct Replicate {
    history: RunHistory,
    /// The end of its folder's path, which tells it from the other runs.
    pub label: String,
    pub(super) inputs: InputChecksums,
    /// The fixed players of its tournaments.
    opponents: Vec<Opponent>,
}

impl Deref for Replicate {
    type Target = RunHistory;

    fn deref(&self) -> &RunHistory {
        &self.history
    }
}

impl Replicate {
    /// Reads a run. `caution` gets each damaged file that it does without, and the consequence.
    pub(super) fn read(
        registry: &Registry,
        folder: &RunFolder,
        label: &str,
        caution: &mut dyn FnMut(&dyn Display, &str),
    ) -> Result<Self> {
        let loaded = folder.load()?;
        let state = &loaded.state;
        let mut history = RunHistory::of(registry, folder, state)?;
        // A run may have been given a lower budget than it had played already.
        let budget = &mut history.config.stop.games;
        let before_last = history.rows.iter().rev().nth(1);
        if *budget > 0 && before_last.is_some_and(|row| row.total_games >= *budget) {
            *budget = history.tournament_games;
        }

        if let Some(warning) = &loaded.warning {
            caution(warning, "");
        }
        if let Err(error) = Genome::load(folder.best_path()) {
            caution(&error, "; using the genome in the checkpoint");
        }
        let mut inputs = inputs_of(state);
        if !state.config.population.start_from.is_empty() {
            match folder.champion(0) {
                Ok(first) => _ = inputs.insert("population.start_from", sum_of_genome(&first)),
                Err(error) => caution(&error, "; so the run's first genes are not known"),
            }
        }
        Ok(Self {
            history,
            label: label.to_owned(),
            inputs,
            opponents: state.opponents.clone(),
        })
    }

    /// Whether this player's genome plays in its tournaments, under any name.
    pub(super) fn has_met(&self, player: &Opponent) -> bool {
        let genes = player.genome.as_ref().map(Genome::genes);
        let mut genomes = self.opponents.iter().filter_map(|own| own.genome.as_ref());
        genomes.any(|own| Some(own.genes()) == genes)
    }

    /// Whether both know what contents this key stands for, and those differ.
    pub(super) fn differs_in(&self, key: &str, other: &Self) -> bool {
        let both = self.inputs.get(key).zip(other.inputs.get(key));
        both.is_some_and(|(own, others)| own != others)
    }

    /// Whether the two have the same settings, inputs and budget, so that only seeds tell them apart.
    pub(super) fn replicates(&self, other: &Self) -> bool {
        has_settings_of(&self.config, &other.config)
            && !self.inputs.keys().any(|key| self.differs_in(key, other))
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

/// Whether two configs differ in nothing but seed and length. A branch that took a new seed midway
/// differs in that stage too, as it is no independent run.
pub(crate) fn has_settings_of(config: &Config, other: &Config) -> bool {
    let mut config = config.clone();
    config.seed = other.seed;
    config.with_length_of(other) == *other
}

/// The key that ends a run, with its value.
pub(super) fn length_of(config: &Config) -> (&'static str, u64) {
    match config.stop.games {
        0 => ("generations", config.generations.into()),
        games => ("stop.games", games),
    }
}

/// What a run has copied in from files: a checksum of the contents that each config key stands for.
///
/// A config only names such things. A file can change between two runs, and two names can stand for
/// one player, so names alone do not say whether runs are alike.
pub(super) type InputChecksums = BTreeMap<&'static str, u32>;

pub(super) fn inputs_of(state: &TrainingState) -> InputChecksums {
    let mut inputs = InputChecksums::from([
        (MEASURED_OPPONENT, sum_of_players([&state.measure_opponent])),
        ("tournament.opponents", sum_of_players(&state.opponents)),
    ]);
    if !state.openings.is_empty() {
        let text = format!("{:?}", state.openings);
        inputs.insert("tournament.openings", crc32fast::hash(text.as_bytes()));
    }
    if let Some(player) = &state.tuned_player {
        inputs.insert("tuning.player", sum_of_genome(player));
    }
    inputs
}

fn sum_of_players<'a>(players: impl IntoIterator<Item = &'a Opponent>) -> u32 {
    let mut sum = Hasher::new();
    for player in players {
        let parsed = PlayerName::parse(&player.name).ok();
        let limit = parsed.as_ref().and_then(|parsed| parsed.limit);
        sum.update(format!("{limit:?}").as_bytes());

        let name = parsed.map_or(player.name.as_str(), |parsed| parsed.name);
        match &player.genome {
            Some(genome) => sum.update(&sum_of_genome(genome).to_le_bytes()),
            // Letter case counts in an engine's command, and not in a built-in name.
            None if name.contains(':') => sum.update(name.as_bytes()),
            None => sum.update(name.to_lowercase().as_bytes()),
        }
    }
    sum.finalize()
}

/// A checksum of all that decides how a genome plays, and nothing of where it came from.
fn sum_of_genome(genome: &Genome) -> u32 {
    let mut bytes = format!("{:?}", genome.network).into_bytes();
    let genes = genome.genes.iter().chain(&genome.search_genes);
    bytes.extend(genes.flat_map(|gene| gene.to_le_bytes()));
    crc32fast::hash(&bytes)
}
