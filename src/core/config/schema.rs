//! The config's keys and their types. Their defaults are in `configs/default.toml`.

use super::{Board, GameKind, Setup};
use crate::{
    Error, Result,
    core::{error::excerpt, search::Settings},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::fmt;

/// Every setting of a training run. It displays as TOML with every key resolved. Read one with
/// [`Config::parse`] or [`Config::load`], which fill in the keys that later releases add.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Config {
    pub(crate) game: GameKind,
    pub(crate) seed: u64,
    pub(crate) generations: u32,
    pub(crate) board: Board,
    pub(crate) network: Network,
    pub(crate) population: Population,
    pub(crate) search: Search,
    pub(crate) tournament: Tournament,
    pub(crate) strategy: Strategy,
    pub(crate) selection: Selection,
    pub(crate) crossover: Crossover,
    pub(crate) mutation: Mutation,
    pub(crate) challenge: Challenge,
    pub(crate) measure: Measure,
    pub(crate) stop: Stop,
}

macro_rules! tables {
    ($($name:ident { $($key:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub(crate) struct $name { $(pub $key: $type),* }
    )*};
}

macro_rules! choices {
    ($($name:ident { $($choice:ident),* $(,)? })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub(crate) enum $name { $($choice),* }
    )*};
}

tables! {
    Network { kind: NetworkKind, hidden: usize, tempo: bool, tuple_length: usize, phases: usize }
    Population { size: usize, initial_sigma: f64, start_from: Vec<String> }
    Search { depth: u8, beam: usize, threats: bool }
    Tournament {
        format: Format,
        sample: usize,
        rounds: usize,
        opening_plies: usize,
        epsilon: f64,
        hall_of_fame: usize,
        opponents: Vec<String>,
    }
    Strategy { kind: StrategyKind, learning_rate: f64 }
    Selection { kind: SelectionKind, parents: usize, tournament_size: usize, elites: usize }
    Crossover { kind: CrossoverKind }
    Mutation { kind: MutationKind, rate: f64, sigma: f64, final_sigma: f64, decay_generations: u32, weight_decay: f64 }
    Challenge { candidate: Candidate, games: usize }
    Measure { opponent: String, games: usize, every: u32 }
    Stop { plateau: u32, target_score: f64 }
}

choices! {
    NetworkKind { Stones, Board, Patterns, Tuples }
    Format { RoundRobin, Sampled, KnockOut, None }
    StrategyKind { Genetic, Antithetic, Cma, SeparableCma }
    SelectionKind { Truncation, Tournament }
    CrossoverKind { Average, Uniform, PerNeuron, TwoPoint }
    MutationKind { Gaussian, SelfAdaptive }
    Candidate { Mean, Winner }
}

impl Config {
    pub(crate) fn setup(&self) -> Setup {
        Setup {
            game: self.game,
            board: self.board,
        }
    }
}

impl Search {
    pub(crate) fn settings(&self) -> Settings {
        Settings::depth(self.depth)
            .with_beam(self.beam)
            .with_threats(self.threats)
    }
}

impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&toml::to_string(self).map_err(|_| fmt::Error)?)
    }
}

/// A choice's name in a config.
pub(crate) fn name_of(choice: &impl Serialize) -> String {
    toml::Value::try_from(choice)
        .ok()
        .and_then(|value| value.as_str().map(str::to_owned))
        .unwrap_or_default()
}

/// The choice with this name, in any letter case.
pub(crate) fn named<T: DeserializeOwned>(name: &str) -> Result<T> {
    toml::Value::String(name.trim().to_lowercase())
        .try_into()
        .map_err(|error: toml::de::Error| {
            let choices = error
                .message()
                .rsplit_once(", expected ")
                .map_or("another name", |(_, choices)| choices);
            Error::argument(format!("`{}` is not known", excerpt(name)))
                .fix(format!("write {choices}"))
        })
}
