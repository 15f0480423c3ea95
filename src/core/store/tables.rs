//! The tables of a run. They grow by whole lines, each of which begins with its generation.
//!
//! A run knows its own tables from another's by `.checksums`, which has a line for each generation.
//! They are checksums of the values, so a table that a spreadsheet has saved again still matches.

use super::{
    atomic, checkpoint, metrics, plain,
    run_folder::{CHECKSUMS, LINEAGE, METRICS, PREVIOUS_CHECKPOINT, RunFolder},
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        evolve::population,
        state::{Descent, Metrics, TrainingState},
    },
};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
    str::FromStr,
};

pub(super) const LINEAGE_HEADER: &str = "generation,genome,fitness,first_parent,second_parent\n";
pub(super) const CHECKSUMS_HEADER: &str = "generation,tournament,row,lineage\n";

/// `metrics.csv` has six decimals of diversity.
const DIVERSITY_ROUNDING: f64 = 1e-6;
/// Both tables have four decimals of fitness.
const FITNESS_ROUNDING: f64 = 2e-4;

/// The columns of `.checksums`, after the generation.
#[derive(Clone, Copy)]
enum Checksum {
    /// Of the columns of `metrics.csv` that describe the tournament.
    Tournament = 1,
    /// Of the whole row.
    Row,
    Lineage,
}

/// One generation's lines of `lineage.csv`, which has a row for each genome.
pub(super) fn lineage_lines(generation: u32, genomes: &[Descent]) -> String {
    let mut lines = String::new();
    for (index, Descent { fitness, parents }) in genomes.iter().enumerate() {
        let parent = |place: usize| parents.get(place).map_or(String::new(), usize::to_string);
        let [first, second] = [0, 1].map(parent);
        lines += &format!("{generation},{index},{fitness:.4},{first},{second}\n");
    }
    lines
}

/// Adds lines to a table, and begins it with its header if it is new.
pub(super) fn append(path: &Path, header: &str, lines: &str) -> Result<()> {
    if lines.is_empty() {
        return Ok(());
    }
    make_own(path)?;
    let write = || {
        let mut file = File::options().create(true).append(true).open(path)?;
        if file.metadata()?.len() == 0 {
            file.write_all(header.as_bytes())?;
        }
        file.write_all(lines.as_bytes())?;
        file.sync_data()
    };
    write().map_err(|cause| Error::writing(path, &cause))
}

/// Cuts off the rows after generation `last`, which a killed process leaves at the file's end.
pub(super) fn cut_back(path: &Path, last: u32) -> Result<()> {
    let mut length = 0;
    let mut length_to_keep = 0;
    for_each_line(path, |line| {
        length += line.len() as u64;
        let is_later = generation_of(line).is_some_and(|generation| generation > last);
        if line.ends_with(b"\n") && !is_later {
            length_to_keep = length;
        }
    })?;
    if length_to_keep == length {
        return Ok(());
    }
    make_own(path)?;
    let file = File::options().write(true).open(path);
    file.and_then(|file| file.set_len(length_to_keep))
        .map_err(|cause| Error::writing(path, &cause))
}

/// Removes the rows of the generations that are not to be kept, if there are any.
pub(super) fn retain(path: &Path, keeps: impl Fn(u32) -> bool) -> Result<()> {
    let mut kept = Vec::new();
    let mut has_surplus = false;
    for_each_line(path, |line| {
        if generation_of(line).is_none_or(&keeps) {
            kept.extend(line);
        } else {
            has_surplus = true;
        }
    })?;
    if has_surplus {
        atomic::update(path, &kept)?;
    }
    Ok(())
}

/// Hands over each line with its line end. A table can be far larger than memory, and one that is
/// missing has no lines.
fn for_each_line(path: &Path, mut on_line: impl FnMut(&[u8])) -> Result<()> {
    const LONGEST_LINE: u64 = 1 << 16;
    let unreadable = |cause| Error::reading(path, &cause);
    let mut reader = match File::open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(()),
        file => BufReader::new(file.map_err(unreadable)?),
    };
    let mut line = Vec::new();
    loop {
        let mut limited = (&mut reader).take(LONGEST_LINE);
        if limited.read_until(b'\n', &mut line).map_err(unreadable)? == 0 {
            return Ok(());
        }
        on_line(&line);
        line.clear();
    }
}

fn generation_of(line: &[u8]) -> Option<u32> {
    let (generation, _) = str::from_utf8(line).ok()?.split_once(',')?;
    generation.parse().ok()
}

/// Makes sure that a change in place reaches no other file. A hard link, as `cp -al` makes, is
/// replaced by a copy.
fn make_own(path: &Path) -> Result<()> {
    plain::check(path)?;
    #[cfg(unix)]
    if path.metadata().is_ok_and(|file| file.nlink() > 1) {
        atomic::copy(path, path)?;
    }
    Ok(())
}

/// A generation's line of `.checksums`, with the genomes that `lineage.csv` lists for it.
pub(super) fn checksums_line(row: &Metrics, logged: &[Descent]) -> String {
    let [tournament, whole] = [tournament_checksum(row), row_checksum(row)];
    let mut lineage = LineageSummary::default();
    logged.iter().for_each(|genome| lineage.add(genome.fitness));
    let lineage = lineage.checksum;
    format!("{},{tournament},{whole},{lineage}\n", row.generation)
}

fn row_checksum(row: &Metrics) -> u32 {
    crc32fast::hash(metrics::line(row).as_bytes())
}

pub(crate) fn tournament_checksum(row: &Metrics) -> u32 {
    row_checksum(&Metrics {
        score: None,
        score_low: None,
        score_high: None,
        ..row.clone()
    })
}

/// What one generation's rows of `lineage.csv` come to.
#[derive(Default)]
struct LineageSummary {
    /// Of each genome's fitness, in order.
    checksum: u32,
    /// The highest share of the points.
    top_share: f64,
}

impl LineageSummary {
    fn add(&mut self, fitness: f64) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.checksum);
        hasher.update(format!("{fitness:.4}").as_bytes());
        self.checksum = hasher.finalize();
        // A knock-out adds 2 to the share for each round survived.
        self.top_share = self.top_share.max(fitness % 2.0);
    }
}

impl RunFolder {
    /// Fails if these rows of `metrics.csv` tell of other tournaments than the run's. Returns the
    /// checksum of the tournament of each generation that the run has a record of.
    pub(crate) fn check_rows(
        &self,
        rows: &[Metrics],
        state: &TrainingState,
    ) -> Result<HashMap<u32, u32>> {
        let mut known = self.checksums(Checksum::Tournament)?;
        for row in rows {
            let checksum = tournament_checksum(row);
            let is_foreign = match known.insert(row.generation, checksum) {
                Some(own) => own != checksum,
                None => row.generation == state.generation && contradicts(row, state),
            };
            if is_foreign {
                return Err(self.mismatch(METRICS, row.generation));
            }
        }
        Ok(known)
    }

    /// Fails unless the run can go on writing to its tables. `rows` are those of `metrics.csv`.
    pub(crate) fn check_tables(&self, rows: &[Metrics], state: &TrainingState) -> Result<()> {
        self.check_rows(rows, state)?;
        let known = self.checksums(Checksum::Row)?;
        for row in rows {
            let own = known.get(&row.generation);
            if own.is_some_and(|&own| own != row_checksum(row)) {
                return Err(self.mismatch(METRICS, row.generation));
            }
        }
        if !known.contains_key(&state.generation) {
            self.check_against_previous(rows, state)?;
        }

        let mut summaries: BTreeMap<u32, LineageSummary> = BTreeMap::new();
        let mut has_header = None;
        for_each_line(&self.file(LINEAGE), |line| {
            has_header.get_or_insert_with(|| is_lineage_header(line));
            let generation = generation_of(line).filter(|&own| own <= state.generation);
            if let (Some(generation), Some(fitness)) = (generation, cell(line, 2)) {
                summaries.entry(generation).or_default().add(fitness);
            }
        })?;
        if has_header == Some(false) {
            let error = Error::new(ErrorKind::WrongFile, "this is not a run's lineage");
            return Err(error.in_file(self.file(LINEAGE)).fix("move it away"));
        }
        let known = self.checksums(Checksum::Lineage)?;
        for (generation, logged) in summaries {
            let is_foreign = match known.get(&generation) {
                Some(&own) => own != logged.checksum,
                None => row_of(rows, generation).is_some_and(|row| {
                    (row.top_fitness - logged.top_share).abs() > FITNESS_ROUNDING
                }),
            };
            if is_foreign {
                return Err(self.mismatch(LINEAGE, generation));
            }
        }
        Ok(())
    }

    /// One column by generation. Generations played by an earlier release have none.
    fn checksums(&self, column: Checksum) -> Result<HashMap<u32, u32>> {
        let mut checksums = HashMap::new();
        for_each_line(&self.file(CHECKSUMS), |line| {
            // A kill or a power cut can tear a line.
            if line.ends_with(b"\n") && cell::<u32>(line, Checksum::Lineage as usize).is_some() {
                checksums.extend(generation_of(line).zip(cell::<u32>(line, column as usize)));
            }
        })?;
        Ok(checksums)
    }

    /// For a run without checksums: the previous checkpoint holds the population whose diversity
    /// the following row gives.
    fn check_against_previous(&self, rows: &[Metrics], latest: &TrainingState) -> Result<()> {
        let Ok(previous) = checkpoint::load(&self.file(PREVIOUS_CHECKPOINT)) else {
            return Ok(());
        };
        let Some(row) = row_of(rows, previous.generation.saturating_add(1)) else {
            return Ok(());
        };
        // A change of settings may have made a new population, which only the latest config tells.
        let mut changes = latest.config.changes.iter();
        let was_changed = changes.any(|change| change.generation == previous.generation);
        let diversity = population::diversity(&previous.strategy.population);
        if !was_changed && (row.diversity - diversity).abs() > DIVERSITY_ROUNDING {
            return Err(self.mismatch(METRICS, row.generation));
        }
        Ok(())
    }

    fn mismatch(&self, table: &str, generation: u32) -> Error {
        let problem =
            "it does not match what this run played, so it is another run's or was edited";
        let fix =
            "put the run's own file back, or move this one away to go on without the earlier rows";
        Error::new(ErrorKind::WrongFile, problem)
            .in_file(self.file(table))
            .at(format!("generation {generation}"))
            .fix(fix)
    }
}

/// Whether the row of a checkpoint's own generation disagrees with it.
fn contradicts(row: &Metrics, state: &TrainingState) -> bool {
    // A checkpoint of version 1 has no count of games.
    let has_other_total = state.total_games > 0 && row.total_games != state.total_games;
    has_other_total || row.best_generation != state.incumbent.generation
}

fn row_of(rows: &[Metrics], generation: u32) -> Option<&Metrics> {
    let index = rows.binary_search_by_key(&generation, |row| row.generation);
    rows.get(index.ok()?)
}

/// A kill can cut the header short, and a power cut can leave zeros in its place.
fn is_lineage_header(line: &[u8]) -> bool {
    let text = String::from_utf8_lossy(line);
    LINEAGE_HEADER.starts_with(text.trim_matches(['\u{feff}', '\0', '\r', '\n']))
}

fn cell<T: FromStr>(line: &[u8], column: usize) -> Option<T> {
    let text = str::from_utf8(line).ok()?.split(',').nth(column)?;
    text.trim().parse().ok()
}
