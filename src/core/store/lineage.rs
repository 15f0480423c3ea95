//! `lineage.csv`: a row for each genome of each generation, with its fitness and parents.

use super::table_file;
use crate::{Error, ErrorKind, Result, core::state::Descent};
use std::{collections::BTreeMap, path::Path};

pub(super) const HEADER: &[u8] = b"generation,genome,fitness,first_parent,second_parent\n";

/// The lines of one generation.
pub(super) fn lines(generation: u32, genomes: &[Descent]) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for (index, Descent { fitness, parents }) in genomes.iter().enumerate() {
        let fitness = rounded(*fitness);
        // Writing plain fields to memory has no way to fail.
        let _ = writer.serialize((generation, index, fitness, parents.first(), parents.get(1)));
    }
    writer.into_inner().unwrap_or_default()
}

fn rounded(fitness: f64) -> String {
    format!("{fitness:.4}")
}

/// What the rows of one generation come to.
#[derive(Default)]
pub(super) struct Summary {
    /// Of each genome's fitness, in order.
    pub checksum: u32,
    /// The highest share of the points.
    pub top_share: f64,
}

impl Summary {
    fn add(&mut self, fitness: f64) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(rounded(fitness).as_bytes());
        self.checksum = hasher.finalize();
        // A knock-out adds 2 to the share for each round survived.
        self.top_share = self.top_share.max(fitness % 2.0);
    }
}

/// The checksum of the rows of these genomes.
pub(super) fn checksum(genomes: &[Descent]) -> u32 {
    let mut summary = Summary::default();
    for genome in genomes {
        summary.add(genome.fitness);
    }
    summary.checksum
}

/// Sums up each generation of the file, up to `last`.
pub(super) fn summarise(path: &Path, last: u32) -> Result<BTreeMap<u32, Summary>> {
    let mut summaries: BTreeMap<u32, Summary> = BTreeMap::new();
    let mut has_header = None;
    table_file::for_each_line(path, |line| {
        has_header.get_or_insert_with(|| is_header(line));
        let generation = table_file::generation_of(line).filter(|&generation| generation <= last);
        if let (Some(generation), Some(fitness)) = (generation, fitness_of(line)) {
            summaries.entry(generation).or_default().add(fitness);
        }
    })?;
    if has_header == Some(false) {
        return Err(
            Error::new(ErrorKind::WrongFile, "this is not a run's lineage")
                .in_file(path)
                .fix("move it away"),
        );
    }
    Ok(summaries)
}

/// A kill can cut the header short, and a power cut can leave zeros in its place.
fn is_header(line: &[u8]) -> bool {
    let text = String::from_utf8_lossy(line);
    let text = text.trim_matches(['\u{feff}', '\0', '\r', '\n']);
    HEADER.starts_with(text.as_bytes())
}

fn fitness_of(line: &[u8]) -> Option<f64> {
    str::from_utf8(line).ok()?.split(',').nth(2)?.parse().ok()
}
