//! The payloads of both format versions, field for field, and the migration of the first.
//!
//! Games, networks and strategies are named by text, so a user's own are stored like the built-in
//! ones. The working types that derive `Encode` are stored as they stand. A test writes the files of
//! `tests/fixtures/v2` again, so a change to one of those types cannot alter the format unnoticed.

use super::envelope::{damaged, pack, unknown_part, unpack};
use crate::{
    Result,
    core::{
        config::pin_champion,
        game::MoveIndex,
        learn::Inheritance,
        state::{Champion, Method},
    },
};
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
    pub sections: Sections,
}

/// Version 1 had the same fields, around genomes of its own and with no sections after them.
#[derive(Encode, Decode)]
pub(super) struct Checkpoint<StoredGenome> {
    /// The resolved config, as TOML. It names the game, the network and the strategy.
    pub config: String,
    pub generation: u32,
    pub population: Vec<Vec<f32>>,
    /// The strategy's own numbers.
    pub memory: Vec<f64>,
    pub incumbent: Champion,
    pub plateau_baseline: Champion,
    pub hall_of_fame: Vec<Champion>,
    /// Each one's name, and its genome if it has one.
    pub opponents: Vec<(String, Option<StoredGenome>)>,
    pub measure_opponent: (String, Option<StoredGenome>),
    pub trained_against: Vec<String>,
    /// 0 none, 1 plateau, 2 target.
    pub early_stop: u8,
}

#[derive(Encode, Decode)]
pub(super) struct CheckpointV2(pub Checkpoint<GenomeV2>, pub Sections);

/// A checkpoint's section `learning`: each genome's inheritance, the running mean and the games.
pub(super) type LearningV2 = (Vec<Inheritance>, Vec<f32>, Vec<GameV2>);
/// A game's moves, the chance of winning before each, and its result.
type GameV2 = (Vec<MoveIndex>, Vec<Option<f32>>, f32);

/// The section of a [`Method`]: a genome's own, or in a checkpoint that of the run's ancestors.
pub(super) const METHOD: &str = "method";
/// The section of the genes of tuned search settings.
pub(super) const SEARCH_GENES: &str = "search_genes";

/// The parts that only some files have, each packed under a name.
#[derive(Default, Encode, Decode)]
pub(super) struct Sections(Vec<(String, Vec<u8>)>);

impl Sections {
    /// Adds a section, if there are contents for it.
    pub(super) fn put(&mut self, name: &str, contents: Option<impl Encode>) {
        let section = contents.map(|contents| (name.to_owned(), pack(&contents)));
        self.0.extend(section);
    }

    /// Adds a section for a list, unless that is empty.
    pub(super) fn put_list(&mut self, name: &str, list: &[impl Encode]) {
        self.put(name, (!list.is_empty()).then_some(list));
    }

    /// Reads and removes the section of this name, if there is one.
    pub(super) fn take<T: Decode<()>>(&mut self, name: &str) -> Result<Option<T>> {
        let Some(index) = self.0.iter().position(|(known, _)| known == name) else {
            return Ok(None);
        };
        let (_, bytes) = self.0.remove(index);
        let malformed = || damaged(format!("its part `{name}` is malformed"));
        unpack(&bytes).map(Some).ok_or_else(malformed)
    }

    pub(super) fn take_method(&mut self) -> Result<Option<Method>> {
        let find = |name: String| {
            let known = Method::ALL.into_iter().find(|known| known.name() == name);
            known.ok_or_else(|| unknown_part(&name))
        };
        self.take(METHOD)?.map(find).transpose()
    }

    /// Refuses any section that was not read, since it could change what the rest means.
    pub(super) fn finish(self) -> Result<()> {
        match self.0.first() {
            Some((name, _)) => Err(unknown_part(name)),
            None => Ok(()),
        }
    }
}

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

impl From<Checkpoint<GenomeV1>> for CheckpointV2 {
    fn from(old: Checkpoint<GenomeV1>) -> Self {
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
