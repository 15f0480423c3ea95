//! The payloads of format version 1, field for field, and their migration to version 2.

use super::version_2::{Checkpoint, CheckpointV2, GenomeV2, Sections};
use crate::core::config::pin_champion;
use bincode::Decode;

#[derive(Decode)]
pub(super) struct GenomeV1 {
    game: String,
    rule: String,
    size: u8,
    network: String,
    hidden: u32,
    tempo: bool,
    tuple_length: u32,
    phases: u32,
    seed: u64,
    generation: u32,
    trained_against: Vec<String>,
    genes: Vec<f32>,
}

pub(super) type CheckpointV1 = Checkpoint<GenomeV1>;

impl From<GenomeV1> for GenomeV2 {
    fn from(old: GenomeV1) -> Self {
        let network = toml::toml! {
            kind = (old.network)
            hidden = (old.hidden)
            tempo = (old.tempo)
            tuple_length = (old.tuple_length)
            phases = (old.phases)
        };
        Self {
            game: old.game,
            size: old.size,
            rule: old.rule,
            network: network.to_string(),
            seed: old.seed,
            generation: old.generation,
            trained_against: pin_champions(&old.trained_against),
            genes: old.genes,
            sections: Sections::default(),
        }
    }
}

impl From<CheckpointV1> for CheckpointV2 {
    fn from(old: CheckpointV1) -> Self {
        let migrate = |(name, genome): (String, Option<GenomeV1>)| {
            (pin_champion(&name).into_owned(), genome.map(GenomeV2::from))
        };
        let checkpoint = Checkpoint {
            // Its text has no `format`, so it is migrated when it is read.
            config: old.config,
            generation: old.generation,
            population: old.population,
            memory: old.memory,
            incumbent: old.incumbent,
            plateau_baseline: old.plateau_baseline,
            hall_of_fame: old.hall_of_fame,
            opponents: old.opponents.into_iter().map(migrate).collect(),
            measure_opponent: migrate(old.measure_opponent),
            trained_against: pin_champions(&old.trained_against),
            early_stop: old.early_stop,
        };
        Self(checkpoint, Sections::default())
    }
}

fn pin_champions(players: &[String]) -> Vec<String> {
    let pinned = players.iter().map(|name| pin_champion(name).into_owned());
    pinned.collect()
}
