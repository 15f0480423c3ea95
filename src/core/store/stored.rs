//! The payloads of format version 1, field for field. They are separate from the types in memory so
//! that refactoring cannot change a format; a new version gets new types beside these.

use bincode::{Decode, Encode};

#[derive(Encode, Decode)]
pub(super) struct GenomeV1 {
    pub game: String,
    pub rule: String,
    pub size: u8,
    pub network: String,
    pub hidden: u32,
    pub tempo: bool,
    pub tuple_length: u32,
    pub phases: u32,
    pub seed: u64,
    pub generation: u32,
    pub trained_against: Vec<String>,
    pub genes: Vec<f32>,
}

#[derive(Encode, Decode)]
pub(super) struct CheckpointV1 {
    pub config: String,
    pub generation: u32,
    pub population: Vec<Vec<f32>>,
    pub memory: Vec<f64>,
    pub incumbent: ChampionV1,
    pub anchor: ChampionV1,
    pub hall_of_fame: Vec<ChampionV1>,
    pub opponents: Vec<OpponentV1>,
    pub yardstick: OpponentV1,
    pub trained_against: Vec<String>,
    /// 0 none, 1 plateau, 2 target.
    pub early_stop: u8,
}

/// The generation, and the genes.
pub(super) type ChampionV1 = (u32, Vec<f32>);

/// The player's name, and its genome if it has one.
pub(super) type OpponentV1 = (String, Option<GenomeV1>);
