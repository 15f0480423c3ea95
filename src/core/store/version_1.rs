//! The payloads of format version 1, field for field, and their migration to version 2.

use super::version_2::{ChampionV2, CheckpointV2, GenomeV2, OpponentV2};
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

#[derive(Decode)]
pub(super) struct CheckpointV1 {
    config: String,
    generation: u32,
    population: Vec<Vec<f32>>,
    memory: Vec<f64>,
    incumbent: ChampionV1,
    plateau_baseline: ChampionV1,
    hall_of_fame: Vec<ChampionV1>,
    opponents: Vec<OpponentV1>,
    measure_opponent: OpponentV1,
    trained_against: Vec<String>,
    early_stop: u8,
}

#[derive(Decode)]
struct ChampionV1 {
    generation: u32,
    genes: Vec<f32>,
}

#[derive(Decode)]
struct OpponentV1 {
    name: String,
    genome: Option<GenomeV1>,
}

impl From<GenomeV1> for GenomeV2 {
    fn from(old: GenomeV1) -> Self {
        let GenomeV1 {
            network: kind,
            hidden,
            tempo,
            tuple_length,
            phases,
            ..
        } = old;
        let network = toml::toml! {
            kind = kind
            hidden = hidden
            tempo = tempo
            tuple_length = tuple_length
            phases = phases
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
            sections: Vec::new(),
        }
    }
}

impl From<CheckpointV1> for CheckpointV2 {
    fn from(old: CheckpointV1) -> Self {
        Self {
            // Its text has no `format`, so it is migrated when it is read.
            config: old.config,
            generation: old.generation,
            population: old.population,
            memory: old.memory,
            incumbent: old.incumbent.into(),
            plateau_baseline: old.plateau_baseline.into(),
            hall_of_fame: old.hall_of_fame.into_iter().map(Into::into).collect(),
            opponents: old.opponents.into_iter().map(Into::into).collect(),
            measure_opponent: old.measure_opponent.into(),
            trained_against: pin_champions(&old.trained_against),
            early_stop: old.early_stop,
            sections: Vec::new(),
        }
    }
}

impl From<ChampionV1> for ChampionV2 {
    fn from(old: ChampionV1) -> Self {
        Self {
            generation: old.generation,
            genes: old.genes,
        }
    }
}

impl From<OpponentV1> for OpponentV2 {
    fn from(old: OpponentV1) -> Self {
        Self {
            name: pin_champion(&old.name).into_owned(),
            genome: old.genome.map(Into::into),
        }
    }
}

fn pin_champions(players: &[String]) -> Vec<String> {
    players
        .iter()
        .map(|name| pin_champion(name).into_owned())
        .collect()
}
