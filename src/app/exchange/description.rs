//! Everything in an export but its arrays. Only the game and the network are required.

use super::{brief, malformed};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{self, Setup},
        error::excerpt,
        registry::Registry,
        state::{Genome, Method},
        store::check_search_genes,
    },
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json, value::RawValue};
use std::collections::BTreeMap;

/// The version of the export format.
const VERSION: u32 = 1;

/// The fields of an object, each still as text. As JSON values, the weights would take eight times
/// the memory of their numbers.
pub(super) type Fields<'a> = BTreeMap<String, &'a RawValue>;

/// The checksum covers this struct's JSON, so the names and the order of the fields are part of
/// the format. That goes for the network's too: a new key must be left out while it has its default.
#[derive(Clone, Serialize)]
pub(super) struct Description {
    version: u32,
    game: String,
    board: StatedBoard,
    network: config::Network,
    seed: u64,
    generation: u32,
    trained_against: Vec<String>,
    /// Left out for evolution alone, which was all that the first exports knew.
    #[serde(skip_serializing_if = "Method::is_evolution")]
    method: Method,
    /// Left out unless the search was tuned.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    search_genes: Vec<f64>,
    /// The CRC-32 of the fields above and the genes. It catches edits, not forgeries.
    checksum: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    samples: Vec<Sample>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StatedBoard {
    size: Option<u8>,
    rule: Option<String>,
}

/// A position, and the evaluator's output for its side to move, against which to check a port.
#[derive(Clone, Serialize)]
pub(crate) struct Sample {
    pub moves: Vec<String>,
    pub score: f64,
}

fn missing(key: &str, example: &str) -> Error {
    let error = malformed("this is missing").at(key);
    error.fix(format!("add \"{key}\": {example}"))
}

fn unknown_key(key: &str) -> Error {
    malformed("this key is not known")
        .at(excerpt(key))
        .fix("check its spelling, or remove it")
}

impl Description {
    /// Describes a genome in full, with its checksum.
    pub(super) fn of(genome: &Genome, samples: Vec<Sample>) -> Self {
        let description = Self {
            version: VERSION,
            game: genome.setup.game.clone(),
            board: StatedBoard {
                size: Some(genome.setup.board.size),
                rule: Some(genome.setup.board.rule.clone()),
            },
            network: genome.network.clone(),
            seed: genome.seed,
            generation: genome.generation,
            trained_against: genome.trained_against.clone(),
            method: genome.method,
            search_genes: genome.search_genes.iter().copied().map(f64::from).collect(),
            checksum: None,
            samples,
        };
        Self {
            checksum: Some(description.checksum_with(&genome.genes)),
            ..description
        }
    }

    /// Reads field by field, so that an error can name its key.
    pub(super) fn read(mut fields: Fields<'_>) -> Result<Self> {
        let version = take(&mut fields, "version")?.unwrap_or(VERSION);
        if version > VERSION {
            let problem = format!("{version} is newer than this release reads ({VERSION})");
            return Err(Error::new(ErrorKind::Newer, problem)
                .at("version")
                .fix("upgrade evoku"));
        }

        let description = Self {
            version,
            game: take(&mut fields, "game")?.ok_or_else(|| missing("game", r#""gomoku""#))?,
            board: take(&mut fields, "board")?.unwrap_or_default(),
            network: read_network(&mut fields)?,
            seed: take(&mut fields, "seed")?.unwrap_or(0),
            generation: take(&mut fields, "generation")?.unwrap_or(0),
            trained_against: take(&mut fields, "trained_against")?.unwrap_or_default(),
            method: take(&mut fields, "method")?.unwrap_or_default(),
            search_genes: read_search_genes(&mut fields)?,
            checksum: take(&mut fields, "checksum")?,
            samples: Vec::new(),
        };

        // Samples are only for other programs to check against, so they are not read.
        match fields.keys().find(|key| *key != "samples") {
            Some(key) => Err(unknown_key(key)),
            None => Ok(description),
        }
    }

    /// The genome that it describes, with the config's default for anything left out.
    pub(super) fn without_genes(&self, registry: &Registry) -> Result<Genome> {
        let usual = registry
            .usual_start(Some(&self.game))
            .map_err(|error| error.at("game"))?;
        let Setup { game, board } = usual.setup().clone();
        let board = config::Board {
            size: self.board.size.unwrap_or(board.size),
            rule: self.board.rule.clone().unwrap_or(board.rule),
        };
        Ok(Genome {
            setup: registry.start(&Setup { game, board })?.setup().clone(),
            network: self.method.resulting_network(&self.network),
            seed: self.seed,
            generation: self.generation,
            trained_against: self.trained_against.clone(),
            method: self.method,
            genes: Vec::new(),
            search_genes: self.search_genes.iter().map(|&gene| gene as f32).collect(),
            engine: None,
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

/// Any key but `kind` may be left out, for the config's default.
fn read_network(fields: &mut Fields<'_>) -> Result<config::Network> {
    let stated: Map<String, Value> =
        take(fields, "network")?.ok_or_else(|| missing("network", r#"{"kind": "board"}"#))?;
    if !stated.get("kind").is_some_and(Value::is_string) {
        return Err(missing("kind", r#""board""#).at("network"));
    }
    let mut keys = json!(config::Network::default());
    for (key, value) in stated {
        let slot = keys
            .get_mut(&key)
            .ok_or_else(|| unknown_key(&key).at("network"))?;
        if !value.is_null() {
            *slot = value;
        }
    }
    let network = config::Network::deserialize(keys);
    let network = network.map_err(|cause| malformed(brief(&cause)).at("network"))?;
    network.check_limits()?;
    Ok(network)
}

/// They are rounded as a genome holds them, so that the checksum does not depend on their spelling.
fn read_search_genes(fields: &mut Fields<'_>) -> Result<Vec<f64>> {
    let key = "search_genes";
    let genes: Vec<f32> = take(fields, key)?.unwrap_or_default();
    check_search_genes(&genes).map_err(|error| error.under(key))?;
    Ok(genes.into_iter().map(f64::from).collect())
}

/// Removes and converts a field. A missing field and `null` both give `None`.
pub(super) fn take<'a, T: Deserialize<'a>>(
    fields: &mut Fields<'a>,
    key: &str,
) -> Result<Option<T>> {
    let text = fields.remove(key).map_or("null", RawValue::get);
    serde_json::from_str(text).map_err(|cause| malformed(brief(&cause)).at(key))
}
