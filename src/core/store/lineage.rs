//! `lineage.csv`: a row for each genome of each generation, with its fitness and parents.

use crate::core::state::Descent;
use std::{
    fs::File,
    io::{self, BufRead, BufReader},
    path::Path,
};

pub(super) const HEADER: &[u8] = b"generation,genome,fitness,first_parent,second_parent\n";

/// The lines of one generation.
pub(super) fn lines(generation: u32, genomes: &[Descent]) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for (index, Descent { fitness, parents }) in genomes.iter().enumerate() {
        let fitness = format!("{fitness:.4}");
        // Writing plain fields to memory has no way to fail.
        let _ = writer.serialize((generation, index, fitness, parents.first(), parents.get(1)));
    }
    writer.into_inner().unwrap_or_default()
}

/// Cuts off the rows after generation `last`, which a killed process leaves at the file's end.
/// The file can be far larger than memory, so it is read line by line.
pub(super) fn cut_back(path: &Path, last: u32) -> io::Result<()> {
    let mut reader = BufReader::new(File::open(path)?);
    let mut line = Vec::new();
    let mut length = 0;
    let mut length_to_keep = 0;
    while reader.read_until(b'\n', &mut line)? > 0 {
        length += line.len() as u64;
        let is_later = generation_of(&line).is_some_and(|generation| generation > last);
        if line.ends_with(b"\n") && !is_later {
            length_to_keep = length;
        }
        line.clear();
    }
    if length_to_keep < length {
        let file = File::options().write(true).open(path)?;
        file.set_len(length_to_keep)?;
    }
    Ok(())
}

fn generation_of(line: &[u8]) -> Option<u32> {
    let (generation, _) = str::from_utf8(line).ok()?.split_once(',')?;
    generation.parse().ok()
}
