//! Genome files.

use super::{
    atomic,
    envelope::{self, FORMAT_VERSION, FileKind, damaged, pack, unknown_part},
    payloads::{GenomeV1, GenomeV2, METHOD, SEARCH_GENES, Sections},
};
use crate::{
    Result,
    core::{
        config::{self, Board, Network, Setup},
        eval::GENE_LIMIT,
        search::Tuning,
        state::Genome,
    },
};
use std::path::Path;

/// The name of the section that holds a tuned engine's command and parameters, as TOML.
const ENGINE: &str = "engine";

impl Genome {
    /// Reads a genome file of any format version.
    ///
    /// ```
    /// # use evoku::{ErrorKind, store::Genome};
    /// let error = Genome::load("missing.genome").unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Unreadable);
    /// assert!(error.to_string().starts_with("missing.genome: "));
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(&envelope::read(path)?).map_err(|error| error.in_file(path))
    }

    /// Writes a genome file, atomically. Every command takes such a file as a player.
    ///
    /// ```
    /// # use evoku::{config::Config, store::Genome, train::Trainer};
    /// # let folder = tempfile::tempdir()?;
    /// let genome = Trainer::new(&Config::load("tictactoe")?)?.best_genome().unwrap();
    /// let path = folder.path().join("mine.genome");
    /// genome.save(&path)?;
    /// assert_eq!(Genome::load(&path)?, genome);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        atomic::write(path.as_ref(), &self.to_bytes())
    }

    /// Reads the bytes of a genome file of any format version. A checksum shows any damage.
    ///
    /// ```
    /// # use evoku::{ErrorKind, config::Config, store::Genome, train::Trainer};
    /// # let genome = Trainer::new(&Config::load("tictactoe")?)?.best_genome().unwrap();
    /// let mut bytes = genome.to_bytes();
    /// bytes[100] ^= 1;
    /// assert_eq!(Genome::from_bytes(&bytes).unwrap_err().kind(), ErrorKind::Damaged);
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        envelope::open::<GenomeV1, _>(FileKind::Genome, bytes).and_then(from_stored)
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::wrap(FileKind::Genome, FORMAT_VERSION, &pack(&to_stored(self)))
    }
}

pub(super) fn to_stored(genome: &Genome) -> GenomeV2 {
    let method = Some(genome.method).filter(|method| !method.is_evolution());
    let engine = genome.engine.as_ref().map(toml::to_string);
    let mut sections = Sections::default();
    sections.put(METHOD, method.map(|method| method.name()));
    sections.put_list(SEARCH_GENES, &genome.search_genes);
    sections.put(ENGINE, engine.map(|text| text.unwrap_or_default()));
    GenomeV2 {
        game: genome.setup.game.clone(),
        size: genome.setup.board.size,
        rule: genome.setup.board.rule.clone(),
        network: toml::to_string(&genome.network).unwrap_or_default(),
        seed: genome.seed,
        generation: genome.generation,
        trained_against: genome.trained_against.clone(),
        genes: genome.genes.clone(),
        sections,
    }
}

pub(super) fn from_stored(stored: GenomeV2) -> Result<Genome> {
    let mut sections = stored.sections;
    let method = sections.take_method()?.unwrap_or_default();
    let search_genes: Vec<f32> = sections.take(SEARCH_GENES)?.unwrap_or_default();
    let engine: Option<String> = sections.take(ENGINE)?;
    sections.finish()?;
    let engine = engine.map(|text| read_engine(&text, stored.genes.len()));
    check_search_genes(&search_genes)?;
    check_genes(&stored.genes)?;
    let mut network = Network::default();
    let replace = &mut |key: &str, value: &_| network.replace(key, value);
    read_table("network", &stored.network, replace)?;
    network.check_limits()?;
    let board = Board {
        size: stored.size,
        rule: stored.rule,
    };
    Ok(Genome {
        setup: Setup {
            game: stored.game,
            board,
        },
        network: method.resulting_network(&network),
        seed: stored.seed,
        generation: stored.generation,
        trained_against: stored.trained_against,
        method,
        genes: stored.genes,
        search_genes,
        engine: engine.transpose()?,
    })
}

fn read_engine(text: &str, gene_count: usize) -> Result<config::Tuning> {
    let mut engine = config::Tuning::default();
    read_table("tuning", text, &mut |key, value| engine.replace(key, value))?;
    let is_sound = engine.is_of_engine()
        && engine.parameters.len() == gene_count
        && engine.check_parameters().is_ok();
    let malformed = || damaged("the description of its engine is malformed");
    is_sound.then_some(engine).ok_or_else(malformed)
}

/// Gives each key of one of the config's tables to `replace`, which returns nothing for a key that
/// this release lacks. Such a key could change what the genes mean, so it is refused.
fn read_table(
    name: &str,
    text: &str,
    replace: &mut dyn FnMut(&str, &toml::Value) -> Option<Result<toml::Value>>,
) -> Result<()> {
    let malformed = || damaged(format!("the description of its {name} is malformed"));
    for (key, value) in text.parse::<toml::Table>().map_err(|_| malformed())? {
        let key = format!("{name}.{key}");
        let replaced = replace(&key, &value).ok_or_else(|| unknown_part(&key))?;
        replaced.map_err(|_| malformed())?;
    }
    Ok(())
}

/// More genes than this release has settings come from a later one.
pub(crate) fn check_search_genes(genes: &[f32]) -> Result<()> {
    if genes.len() > Tuning::MOST_GENES {
        return Err(unknown_part(&format!(
            "search gene {}",
            Tuning::MOST_GENES + 1
        )));
    }
    check_genes(genes)
}

pub(super) fn check_genes(genes: &[f32]) -> Result<()> {
    let is_out_of_range = |gene: &f32| !(-GENE_LIMIT..=GENE_LIMIT).contains(gene);
    let Some(index) = genes.iter().position(is_out_of_range) else {
        return Ok(());
    };
    let problem = format!("{} is not a number within ±{GENE_LIMIT}", genes[index]);
    Err(damaged(problem).at(format!("gene {index}")))
}
