//! A saved evaluator: its genes, and what they mean.

use super::{
    FileKind, atomic,
    envelope::{self, damaged},
    stored::GenomeV1,
};
use crate::{
    Result,
    core::{
        config::{Board, Network, Setup, name_of, named},
        eval::GENE_LIMIT,
    },
};
use std::path::Path;

/// The genes of one of the built-in networks, with the game and network that they are for.
#[derive(Clone, Debug, PartialEq)]
pub struct Genome {
    pub(crate) setup: Setup,
    pub(crate) network: Network,
    pub(crate) seed: u64,
    pub(crate) generation: u32,
    /// The fixed opponents that took part in selecting it, its ancestors' included.
    pub(crate) trained_against: Vec<String>,
    pub(crate) genes: Vec<f32>,
}

impl Genome {
    /// Reads a genome file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(&envelope::read(path)?).map_err(|error| error.in_file(path))
    }

    /// Writes a genome file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        atomic::write(path.as_ref(), &self.to_bytes())
    }

    /// Reads the bytes of a genome file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_stored(envelope::open(FileKind::Genome, bytes)?)
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal(FileKind::Genome, &self.to_stored())
    }

    /// The genes, in the order that `docs/networks.md` gives.
    pub fn genes(&self) -> &[f32] {
        &self.genes
    }

    /// The generation in which it became its run's best.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    pub(super) fn to_stored(&self) -> GenomeV1 {
        GenomeV1 {
            game: name_of(&self.setup.game),
            rule: name_of(&self.setup.board.rule),
            size: self.setup.board.size,
            network: name_of(&self.network.kind),
            hidden: self.network.hidden as u32,
            tempo: self.network.tempo,
            tuple_length: self.network.tuple_length as u32,
            phases: self.network.phases as u32,
            seed: self.seed,
            generation: self.generation,
            trained_against: self.trained_against.clone(),
            genes: self.genes.clone(),
        }
    }

    pub(super) fn from_stored(stored: GenomeV1) -> Result<Self> {
        let unknown =
            |error: crate::Error| error.fix("upgrade evoku, if a later release wrote the file");
        let board = Board {
            size: stored.size,
            rule: named(&stored.rule).map_err(unknown)?,
        };
        let network = Network {
            kind: named(&stored.network).map_err(unknown)?,
            hidden: stored.hidden as usize,
            tempo: stored.tempo,
            tuple_length: stored.tuple_length as usize,
            phases: stored.phases as usize,
        };
        network.check_limits()?;
        check_genes(&stored.genes)?;
        Ok(Self {
            setup: Setup {
                game: named(&stored.game).map_err(unknown)?,
                board,
            },
            network,
            seed: stored.seed,
            generation: stored.generation,
            trained_against: stored.trained_against,
            genes: stored.genes,
        })
    }
}

pub(super) fn check_genes(genes: &[f32]) -> Result<()> {
    match genes
        .iter()
        .position(|gene| !(-GENE_LIMIT..=GENE_LIMIT).contains(gene))
    {
        Some(index) => Err(damaged(format!(
            "{} is not a number within ±{GENE_LIMIT}",
            genes[index]
        ))
        .at(format!("gene {index}"))),
        None => Ok(()),
    }
}
