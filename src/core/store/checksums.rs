//! `.checksums`: a line for each generation, by which a run knows its own tables from another's.
//!
//! They are checksums of the values, so a table that a spreadsheet has saved again still matches.

use super::{lineage, metrics, table_file};
use crate::{
    Result,
    core::state::{Descent, Metrics},
};
use std::{collections::HashMap, path::Path};

pub(super) const HEADER: &[u8] = b"generation,tournament,row,lineage\n";

/// The checksums of one generation.
pub(super) struct Checksums {
    /// Of the columns of `metrics.csv` that describe the tournament.
    pub tournament: u32,
    /// Of the whole row.
    pub row: u32,
    pub lineage: u32,
}

/// The line of a generation, with the genomes that `lineage.csv` lists for it.
pub(super) fn line(row: &Metrics, logged: &[Descent]) -> Vec<u8> {
    let [tournament, whole] = [of_tournament(row), of_row(row)];
    let lineage = lineage::checksum(logged);
    format!("{},{tournament},{whole},{lineage}\n", row.generation).into_bytes()
}

pub(super) fn of_row(row: &Metrics) -> u32 {
    crc32fast::hash(&metrics::lines(std::slice::from_ref(row)))
}

pub(crate) fn of_tournament(row: &Metrics) -> u32 {
    of_row(&Metrics {
        score: None,
        score_low: None,
        score_high: None,
        ..row.clone()
    })
}

/// The checksums by generation. Generations played by an earlier release have none.
pub(super) fn read(path: &Path) -> Result<HashMap<u32, Checksums>> {
    let mut checksums = HashMap::new();
    table_file::for_each_line(path, |line| checksums.extend(parse(line)))?;
    Ok(checksums)
}

fn parse(line: &[u8]) -> Option<(u32, Checksums)> {
    let whole_line = str::from_utf8(line).ok()?.strip_suffix('\n')?;
    let mut numbers = whole_line.split(',').map(|field| field.trim().parse().ok());
    let generation = numbers.next()??;
    let checksums = Checksums {
        tournament: numbers.next()??,
        row: numbers.next()??,
        lineage: numbers.next()??,
    };
    Some((generation, checksums))
}
