//! Genomes as JSON and safetensors, for other programs. See `docs/networks.md`.

mod description;
mod genes;
mod json;
mod population;
mod safetensors;
#[cfg(test)]
mod tests;

pub(crate) use description::Sample;
pub(crate) use population::export_population;

use crate::{
    Error, ErrorKind, Result,
    core::{eval::Tensors, registry::Registry, store::Genome, text::read_bytes},
};
use description::Description;
use ndarray::{ArrayD, arr1};
use serde_json::json;
use std::{collections::BTreeMap, fmt::Display, path::Path};

/// The largest file that is imported, in bytes.
const SIZE_LIMIT: u64 = 256 << 20;
/// How many characters of a parser's message are quoted, since it may repeat the whole input.
const MESSAGE_LIMIT: usize = 200;
/// The name of the array that holds the genes.
const GENES: &str = "genes";
/// Added to the training opponents of an edited genome, since anything may have shaped its weights.
/// Every result shows that list, and every descendant inherits it.
pub(crate) const UNKNOWN_ORIGIN: &str = "unknown opponents (imported weights)";

/// A file format for exports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    Json,
    Safetensors,
}

/// What both formats hold. The genes are among the arrays.
struct Export {
    description: Description,
    arrays: Arrays,
}

/// Arrays by name.
type Arrays = BTreeMap<String, ArrayD<f32>>;

/// The result of an import.
pub(crate) struct Imported {
    pub genome: Genome,
    /// Whether the file was edited after its export, or was written by another program.
    pub is_altered: bool,
}

impl Format {
    /// The format that the file's extension names.
    pub(crate) fn of(path: &Path) -> Result<Self> {
        let named = path
            .extension()
            .and_then(|extension| crate::core::config::named(extension.to_str()?).ok());
        named.ok_or_else(|| {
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

        self.write(&Export {
            description: Description::of(genome, samples),
            arrays,
        })
    }

    /// Imports a file.
    pub(crate) fn load(self, registry: &Registry, path: &Path) -> Result<Imported> {
        self.import(registry, &read_bytes(path, SIZE_LIMIT)?)
            .map_err(|error| error.in_file(path))
    }

    /// Reads a genome. One that does not match its checksum loses its seed and generation.
    pub(crate) fn import(self, registry: &Registry, bytes: &[u8]) -> Result<Imported> {
        if bytes.starts_with(b"EVOKU") {
            return Err(Error::new(
                ErrorKind::WrongFile,
                "this is one of evoku's own files, not an export",
            )
            .fix("use it as it is, or make an export with `evoku export`"));
        }

        let contents = self.read(bytes)?;
        let description = &contents.description;
        let mut genome = description.without_genes(registry)?;
        let network = registry.start(&genome.setup)?.network(&genome.network)?;
        let is_original = |genes: &[f32]| description.matches_checksum(genes);
        genome.genes = genes::recover(
            &genome.network.kind,
            &network,
            contents.arrays,
            &is_original,
        )?;

        let is_altered = !is_original(&genome.genes);
        if is_altered {
            genome.seed = 0;
            genome.generation = 0;
            let opponents = &mut genome.trained_against;
            opponents.retain(|opponent| opponent != UNKNOWN_ORIGIN);
            opponents.push(UNKNOWN_ORIGIN.to_owned());
        }
        Ok(Imported { genome, is_altered })
    }

    fn write(self, contents: &Export) -> Result<Vec<u8>> {
        match self {
            Self::Json => Ok(json::write(contents)),
            Self::Safetensors => safetensors::write(&contents.arrays, &json!(contents.description)),
        }
    }

    fn read(self, bytes: &[u8]) -> Result<Export> {
        match self {
            Self::Json => json::read(bytes),
            Self::Safetensors => safetensors::read(bytes),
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
