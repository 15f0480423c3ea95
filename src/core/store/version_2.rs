//! The payloads of format version 2, field for field.
//!
//! They are separate from the types in memory, so that refactoring cannot change a format. Games,
//! networks and strategies are named by text, so a user's own are stored like the built-in ones.

use bincode::{Decode, Encode};

#[derive(Encode, Decode)]
pub(super) struct GenomeV2 {
    pub game: String,
    pub size: u8,
    pub rule: String,
    /// The config's `[network]` table, as TOML.
    pub network: String,
    pub seed: u64,
    pub generation: u32,
    pub trained_against: Vec<String>,
    pub genes: Vec<f32>,
    pub sections: Vec<Section>,
}

#[derive(Encode, Decode)]
pub(super) struct CheckpointV2 {
    /// The resolved config, as TOML. It names the game, the network and the strategy.
    pub config: String,
    pub generation: u32,
    pub population: Vec<Vec<f32>>,
    /// The strategy's own numbers.
    pub memory: Vec<f64>,
    pub incumbent: ChampionV2,
    pub plateau_baseline: ChampionV2,
    pub hall_of_fame: Vec<ChampionV2>,
    pub opponents: Vec<OpponentV2>,
    pub measure_opponent: OpponentV2,
    pub trained_against: Vec<String>,
    /// 0 none, 1 plateau, 2 target.
    pub early_stop: u8,
    pub sections: Vec<Section>,
}

#[derive(Encode, Decode)]
pub(super) struct ChampionV2 {
    pub generation: u32,
    pub genes: Vec<f32>,
}

#[derive(Encode, Decode)]
pub(super) struct OpponentV2 {
    pub name: String,
    pub genome: Option<GenomeV2>,
}

/// A part that only some files have, under a name. A reader refuses one that it does not know.
#[derive(Encode, Decode)]
pub(super) struct Section {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A checkpoint's section `learning`.
#[derive(Encode, Decode)]
pub(super) struct LearningV2 {
    pub genomes: Vec<InheritanceV2>,
    pub average: Vec<f32>,
    pub games: Vec<ReplayGameV2>,
}

#[derive(Encode, Decode)]
pub(super) struct InheritanceV2 {
    pub steps: u64,
    pub means: Vec<f32>,
    pub mean_squares: Vec<f32>,
    pub rate_gene: f64,
    pub lambda_gene: f64,
}

#[derive(Encode, Decode)]
pub(super) struct ReplayGameV2 {
    /// Each move's place among the legal moves of its position.
    pub moves: Vec<u32>,
    pub chances: Vec<Option<f32>>,
    pub result: f32,
}
