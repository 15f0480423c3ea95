//! Genomes as JSON and safetensors, for other programs. See `docs/networks.md`.

mod import;
mod json;
mod safetensors;
#[cfg(test)]
mod tests;

pub(crate) use import::Imported;

use crate::{
    Error, ErrorKind, Result,
    core::{
        config::{self, named},
        eval::Tensors,
        registry::Registry,
        state::{Genome, Method, TrainingState},
    },
};
use ndarray::{Array2, ArrayD, arr1};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{collections::BTreeMap, fmt::Display, path::Path};

/// The version of the export format.
const VERSION: u32 = 1;
/// How many characters of a parser's message are quoted, since it may repeat the whole input.
const MESSAGE_LIMIT: usize = 200;
/// The name of the array that holds the genes.
const GENES: &str = "genes";
const FITNESS: &str = "fitness";
/// Added to the training opponents of an edited genome, since anything may have shaped its weights.
/// Every result shows that list, and every descendant inherits it.
pub(crate) const UNKNOWN_ORIGIN: &str = "unknown opponents (imported weights)";

/// A file format for exports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ExportFormat {
    Json,
    Safetensors,
}

/// Arrays by name, the genes among them. Beside them, both formats hold a description: all the
/// rest, as the text of a JSON object.
type Arrays = BTreeMap<String, ArrayD<f32>>;

/// What an export says of its genome. The checksum covers this struct's JSON, so the names and the
/// order of the fields are part of the format. That goes for the network's too: a new key must be
/// left out while it has its default.
#[derive(Serialize)]
struct Description<'a> {
    version: u32,
    game: &'a str,
    board: &'a config::Board,
    network: &'a config::Network,
    seed: u64,
    generation: u32,
    trained_against: &'a [String],
    /// Left out for evolution alone, which was all that the first exports knew.
    #[serde(skip_serializing_if = "Method::is_evolution")]
    method: Method,
    /// Left out unless the search was tuned.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    search_genes: Vec<f64>,
    /// The CRC-32 of the fields above and the genes. It catches edits, not forgeries.
    checksum: Option<u32>,
}

impl<'a> Description<'a> {
    /// Describes a genome as if it had these genes.
    fn of(genome: &'a Genome, genes: &[f32]) -> Self {
        let mut description = Self {
            version: VERSION,
            game: &genome.setup.game,
            board: &genome.setup.board,
            network: &genome.network,
            seed: genome.seed,
            generation: genome.generation,
            trained_against: &genome.trained_against,
            method: genome.method,
            search_genes: genome.search_genes.iter().copied().map(f64::from).collect(),
            checksum: None,
        };
        let mut bytes = serde_json::to_vec(&description).unwrap_or_default();
        bytes.extend(genes.iter().flat_map(|gene| gene.to_le_bytes()));
        description.checksum = Some(crc32fast::hash(&bytes));
        description
    }
}

/// A position, and the evaluator's output for its side to move, against which to check a port.
#[derive(Clone, Serialize)]
pub(crate) struct Sample {
    pub moves: Vec<String>,
    pub score: f64,
}

impl ExportFormat {
    /// The format that was `given`, or else the one that the file's extension names.
    pub(crate) fn choose(given: Option<Self>, path: &Path) -> Result<Self> {
        let by_extension = || named(path.extension()?.to_str()?).ok();
        given.or_else(by_extension).ok_or_else(|| {
            Error::argument("the name does not say which format this is")
                .in_file(path)
                .fix("end it with .json or .safetensors, or give --format")
        })
    }

    /// Writes the genome's description, its genes, and the tensors that are made from them.
    pub(crate) fn export(
        self,
        registry: &Registry,
        genome: &Genome,
        samples: Vec<Sample>,
    ) -> Result<Vec<u8>> {
        let mut arrays = by_name(registry.network_of(genome)?.layout.tensors(&genome.genes));
        arrays.insert(GENES.to_owned(), arr1(&genome.genes).into_dyn());

        let mut fields = json!(Description::of(genome, &genome.genes));
        if !samples.is_empty() {
            fields["samples"] = json!(samples);
        }
        self.write(&fields.to_string(), &arrays)
    }

    fn write(self, description: &str, arrays: &Arrays) -> Result<Vec<u8>> {
        match self {
            Self::Json => json::write(description, arrays),
            Self::Safetensors => safetensors::write(description, arrays),
        }
    }

    fn read(self, bytes: &[u8]) -> Result<(String, Arrays)> {
        match self {
            Self::Json => json::read(bytes),
            Self::Safetensors => safetensors::read(bytes),
        }
    }
}

/// The genomes that play in the generation after the state's last, and how they fare there.
/// Without a format they are written as CSV.
pub(crate) fn export_population(
    state: &TrainingState,
    fitness: &[f64],
    format: Option<ExportFormat>,
) -> Result<Vec<u8>> {
    let genomes = &state.strategy.population;
    let gene_count = state.strategy.gene_count();
    let mut description = json!({
        "game": state.config.game,
        "board": state.config.board,
        "network": state.config.network,
        "seed": state.config.seed,
        "generation": state.generation.saturating_add(1),
    });
    match format {
        Some(ExportFormat::Json) => {
            // A JSON value widens each gene to a double, which every reader gets back exactly.
            description[GENES] = Value::from(genomes.clone());
            description[FITNESS] = json!(fitness);
            Ok(format!("{description}\n").into_bytes())
        }
        Some(ExportFormat::Safetensors) => {
            let shape = (genomes.len(), gene_count);
            let genes = Array2::from_shape_fn(shape, |(genome, gene)| genomes[genome][gene]);
            let fitness = arr1(fitness).mapv(|fitness| fitness as f32);
            let arrays = [
                (GENES.to_owned(), genes.into_dyn()),
                (FITNESS.to_owned(), fitness.into_dyn()),
            ];
            safetensors::write(&description.to_string(), &arrays.into())
        }
        None => {
            let gene_names: Vec<_> = (0..gene_count).map(|gene| format!("gene_{gene}")).collect();
            // Writing plain fields to memory has no way to fail.
            let mut writer = csv::Writer::from_writer(Vec::new());
            let _ = writer.serialize(("genome", FITNESS, gene_names));
            for (index, (genes, fitness)) in genomes.iter().zip(fitness).enumerate() {
                let _ = writer.serialize((index, fitness, genes));
            }
            Ok(writer.into_inner().unwrap_or_default())
        }
    }
}

fn by_name(tensors: Tensors) -> Arrays {
    tensors
        .into_iter()
        .map(|(name, tensor)| (name.to_owned(), tensor))
        .collect()
}

/// A parser's message, cut to [`MESSAGE_LIMIT`] characters. Our errors put the place first, so the
/// one that a JSON parser puts last is left off.
fn brief(cause: &dyn Display) -> String {
    let message = cause.to_string();
    let problem = message.split(" at line ").next().unwrap_or_default();
    problem.chars().take(MESSAGE_LIMIT).collect()
}

fn malformed(problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Damaged, problem).fix("compare it with a file that `evoku export` writes")
}
