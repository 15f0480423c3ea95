//! Everything in an export but its arrays. Only the game and the network are required.

use super::{malformed, shorten};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{self, Config, GameKind, NetworkKind, Setup},
        error::excerpt,
        store::Genome,
    },
    games::gomoku::rules::{MAX_SIZE, MIN_SIZE, Rule},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

/// The version of the export format.
const VERSION: u32 = 1;

/// The checksum covers this struct's JSON, so the names and the order of the fields are part of
/// the format.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Description {
    version: u32,
    game: GameKind,
    board: Board,
    network: Network,
    seed: u64,
    generation: u32,
    trained_against: Vec<String>,
    /// The CRC-32 of the fields above and the genes. It catches edits, not forgeries.
    checksum: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    samples: Vec<Sample>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Board {
    size: Option<u8>,
    rule: Option<Rule>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Network {
    kind: NetworkKind,
    hidden: Option<usize>,
    tempo: Option<bool>,
    tuple_length: Option<usize>,
    phases: Option<usize>,
}

/// A position, and the evaluator's output for its side to move, against which to check a port.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Sample {
    pub moves: Vec<String>,
    pub score: f64,
}

impl Description {
    /// Describes a genome in full, with its checksum.
    pub(super) fn of(genome: &Genome, samples: Vec<Sample>) -> Self {
        let config::Network {
            kind,
            hidden,
            tempo,
            tuple_length,
            phases,
        } = genome.network;
        let description = Self {
            version: VERSION,
            game: genome.setup.game,
            board: Board {
                size: Some(genome.setup.board.size),
                rule: Some(genome.setup.board.rule),
            },
            network: Network {
                kind,
                hidden: Some(hidden),
                tempo: Some(tempo),
                tuple_length: Some(tuple_length),
                phases: Some(phases),
            },
            seed: genome.seed,
            generation: genome.generation,
            trained_against: genome.trained_against.clone(),
            checksum: None,
            samples,
        };
        Self {
            checksum: Some(description.checksum_with(&genome.genes)),
            ..description
        }
    }

    /// Reads field by field, so that an error can name its key.
    pub(super) fn read(mut fields: Map<String, Value>) -> Result<Self> {
        let version = take(&mut fields, "version")?.unwrap_or(VERSION);
        if version > VERSION {
            let problem = format!("{version} is newer than this release reads ({VERSION})");
            return Err(Error::new(ErrorKind::Newer, problem)
                .at("version")
                .fix("upgrade evoku"));
        }

        let missing = |key: &str, example: &str| {
            malformed("this is missing")
                .at(key)
                .fix(format!("add \"{key}\": {example}"))
        };
        let description = Self {
            version,
            game: take(&mut fields, "game")?.ok_or_else(|| missing("game", r#""gomoku""#))?,
            board: take(&mut fields, "board")?.unwrap_or_default(),
            network: take(&mut fields, "network")?
                .ok_or_else(|| missing("network", r#"{"kind": "board"}"#))?,
            seed: take(&mut fields, "seed")?.unwrap_or(0),
            generation: take(&mut fields, "generation")?.unwrap_or(0),
            trained_against: take(&mut fields, "trained_against")?.unwrap_or_default(),
            checksum: take(&mut fields, "checksum")?,
            samples: Vec::new(),
        };

        // Samples are only for other programs to check against, so they are not read.
        match fields.keys().find(|key| *key != "samples") {
            Some(key) => Err(malformed("this key is not known")
                .at(excerpt(key))
                .fix("check its spelling, or remove it")),
            None => Ok(description),
        }
    }

    /// The genome that it describes, with the default config's value for anything left out.
    pub(super) fn without_genes(&self) -> Result<Genome> {
        let defaults = Config::parse("")?;
        let board = config::Board {
            size: self.board.size.unwrap_or(defaults.board.size),
            rule: self.board.rule.unwrap_or(defaults.board.rule),
        };
        if self.game != GameKind::Gomoku && board != config::Board::default() {
            return Err(malformed(format!("{} has no choice of board", self.game))
                .at("board")
                .fix("remove the key"));
        }
        if !(MIN_SIZE..=MAX_SIZE).contains(&board.size) {
            let fix = format!("write a number from {MIN_SIZE} to {MAX_SIZE}");
            return Err(malformed(format!("{} is out of range", board.size))
                .at("board.size")
                .fix(fix));
        }

        let network = config::Network {
            kind: self.network.kind,
            hidden: self.network.hidden.unwrap_or(defaults.network.hidden),
            tempo: self.network.tempo.unwrap_or(defaults.network.tempo),
            tuple_length: self
                .network
                .tuple_length
                .unwrap_or(defaults.network.tuple_length),
            phases: self.network.phases.unwrap_or(defaults.network.phases),
        };
        network.check_limits()?;

        Ok(Genome {
            setup: Setup {
                game: self.game,
                board,
            },
            network,
            seed: self.seed,
            generation: self.generation,
            trained_against: self.trained_against.clone(),
            genes: Vec::new(),
        })
    }

    /// Whether the description and these genes are as they were exported.
    pub(super) fn matches_checksum(&self, genes: &[f32]) -> bool {
        self.checksum == Some(self.checksum_with(genes))
    }

    fn checksum_with(&self, genes: &[f32]) -> u32 {
        let bare = Self {
            checksum: None,
            samples: Vec::new(),
            ..self.clone()
        };
        let mut bytes = serde_json::to_vec(&bare).unwrap_or_default();
        bytes.extend(genes.iter().flat_map(|gene| gene.to_le_bytes()));
        crc32fast::hash(&bytes)
    }
}

/// Removes and converts a field. A missing field and `null` both give `None`.
fn take<T: DeserializeOwned>(fields: &mut Map<String, Value>, key: &str) -> Result<Option<T>> {
    let value = fields.remove(key).unwrap_or_default();
    serde_json::from_value(value).map_err(|cause| malformed(shorten(&cause.to_string())).at(key))
}
