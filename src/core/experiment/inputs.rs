//! What a run has copied in from files, known by its contents.
//!
//! A config only names such things. A file can change between two runs, and two names can stand for
//! one player, so names alone do not say whether runs are alike.

use crate::core::{
    registry::PlayerName,
    state::{Genome, Opponent, TrainingState},
};
use crc32fast::Hasher;
use std::collections::BTreeMap;

pub(super) const MEASURED_OPPONENT: &str = "measure.opponent";

/// A checksum of the contents that each of some config keys stands for.
#[derive(Clone, Debug, Default)]
pub(super) struct Inputs(BTreeMap<&'static str, u32>);

impl Inputs {
    pub(super) fn of(state: &TrainingState) -> Self {
        let mut inputs = Self::default();
        inputs.add(MEASURED_OPPONENT, |sum| {
            add_player(sum, &state.measure_opponent);
        });
        inputs.add("tournament.opponents", |sum| {
            for opponent in &state.opponents {
                add_player(sum, opponent);
            }
        });
        if !state.openings.is_empty() {
            inputs.add("tournament.openings", |sum| {
                for line in state.openings.iter() {
                    sum.update(format!("{line:?}").as_bytes());
                }
            });
        }
        if let Some(player) = &state.tuned_player {
            inputs.add("tuning.player", |sum| add_genome(sum, player));
        }
        inputs
    }

    /// Adds the first of the genomes from which the run began.
    pub(super) fn add_ancestor(&mut self, genome: &Genome) {
        self.add("population.start_from", |sum| add_genome(sum, genome));
    }

    fn add(&mut self, key: &'static str, fill: impl FnOnce(&mut Hasher)) {
        let mut sum = Hasher::new();
        fill(&mut sum);
        self.0.insert(key, sum.finalize());
    }

    pub(super) fn checksum(&self, key: &str) -> Option<u32> {
        self.0.get(key).copied()
    }

    /// Whether both know what this key stands for, and that differs.
    pub(super) fn differs_in(&self, key: &str, other: &Self) -> bool {
        let both = self.checksum(key).zip(other.checksum(key));
        both.is_some_and(|(own, others)| own != others)
    }

    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        !self.0.keys().any(|key| self.differs_in(key, other))
    }
}

fn add_player(sum: &mut Hasher, player: &Opponent) {
    let parsed = PlayerName::parse(&player.name).ok();
    let limit = parsed.as_ref().and_then(|parsed| parsed.limit);
    sum.update(format!("{limit:?}").as_bytes());

    let name = parsed.map_or(player.name.as_str(), |parsed| parsed.name);
    match &player.genome {
        Some(genome) => add_genome(sum, genome),
        // Letter case counts in an engine's command, and not in a built-in name.
        None if name.contains(':') => sum.update(name.as_bytes()),
        None => sum.update(name.to_lowercase().as_bytes()),
    }
}

/// All that decides how a genome plays, and nothing of where it came from.
fn add_genome(sum: &mut Hasher, genome: &Genome) {
    sum.update(format!("{:?}", genome.network).as_bytes());
    for gene in genome.genes.iter().chain(&genome.search_genes) {
        sum.update(&gene.to_le_bytes());
    }
}
