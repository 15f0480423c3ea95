//! Genomes as JSON and safetensors, for other programs. See `docs/networks.md`.

mod description;
mod genes;
mod json;
mod safetensors;
#[cfg(test)]
mod tests;

pub(crate) use description::Sample;

use crate::{
    Error, ErrorKind, Result,
    core::{store::Genome, text::read_bytes},
};
use description::Description;
use ndarray::{ArrayD, arr1};
use std::{collections::BTreeMap, path::Path};

const SIZE_LIMIT: u64 = 256 << 20;
const GENES: &str = "genes";
/// Joins the opponents of a genome that training did not make, since anything may have shaped it.
/// Every result shows that list, and every descendant inherits it.
const UNKNOWN_ORIGIN: &str = "unknown opponents (imported weights)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    Json,
    Safetensors,
}

/// What both formats hold. The genes are among the arrays.
#[derive(Clone, Debug)]
struct Contents {
    description: Description,
    arrays: Arrays,
}

type Arrays = BTreeMap<String, ArrayD<f32>>;

pub(crate) struct Imported {
    pub genome: Genome,
    /// Whether it is anything but an exported genome, unchanged.
    pub is_altered: bool,
}

impl Format {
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

    pub(crate) fn export(self, genome: &Genome, samples: Vec<Sample>) -> Result<Vec<u8>> {
        let tensors = genome.layout()?.tensors(&genome.genes).into_iter();
        let arrays = tensors.chain([(GENES, arr1(&genome.genes).into_dyn())]);
        self.write(&Contents {
            description: Description::of(genome, samples),
            arrays: arrays
                .map(|(name, array)| (name.to_owned(), array))
                .collect(),
        })
    }

    pub(crate) fn load(self, path: &Path) -> Result<Imported> {
        self.import(&read_bytes(path, SIZE_LIMIT)?)
            .map_err(|error| error.in_file(path))
    }

    pub(crate) fn import(self, bytes: &[u8]) -> Result<Imported> {
        if bytes.starts_with(b"EVOKU") {
            return Err(Error::new(
                ErrorKind::WrongFile,
                "this is one of evoku's own files, not an export",
            )
            .fix("use it as it is, or make an export with `evoku export`"));
        }
        let Contents {
            description,
            arrays,
        } = self.read(bytes)?;
        let mut genome = description.without_genes()?;
        genome.genes = genes::recover(&genome, arrays, &|genes| description.vouches_for(genes))?;
        let is_altered = !description.vouches_for(&genome.genes);
        if is_altered {
            (genome.seed, genome.generation) = (0, 0);
            genome
                .trained_against
                .retain(|opponent| opponent != UNKNOWN_ORIGIN);
            genome.trained_against.push(UNKNOWN_ORIGIN.to_owned());
        }
        Ok(Imported { genome, is_altered })
    }

    fn write(self, contents: &Contents) -> Result<Vec<u8>> {
        match self {
            Self::Json => Ok(json::write(contents)),
            Self::Safetensors => safetensors::write(contents),
        }
    }

    fn read(self, bytes: &[u8]) -> Result<Contents> {
        match self {
            Self::Json => json::read(bytes),
            Self::Safetensors => safetensors::read(bytes),
        }
    }
}

fn malformed(problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::Damaged, problem).fix("compare it with a file that `evoku export` writes")
}
