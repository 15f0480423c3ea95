//! How a run knows its own tables from another's: `.checksums` has a line for each generation.
//!
//! They are checksums of the values, so a table that a spreadsheet has saved again still matches.

use super::{
    checkpoint, metrics,
    run_folder::{CHECKSUMS, LINEAGE, METRICS, PREVIOUS_CHECKPOINT, RunFolder},
    table_file::{LINEAGE_HEADER, for_each_line, generation_of},
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        evolve::population,
        state::{Descent, Metrics, TrainingState},
    },
};
use std::collections::{BTreeMap, HashMap};

pub(super) const HEADER: &str = "generation,tournament,row,lineage\n";

/// `metrics.csv` has six decimals of diversity.
const DIVERSITY_ROUNDING: f64 = 1e-6;
/// Both tables have four decimals of fitness.
const FITNESS_ROUNDING: f64 = 2e-4;

/// The checksums of one generation.
struct Checksums {
    /// Of the columns of `metrics.csv` that describe the tournament.
    tournament: u32,
    /// Of the whole row.
    row: u32,
    lineage: u32,
}

/// The line of a generation, with the genomes that `lineage.csv` lists for it.
pub(super) fn line(row: &Metrics, logged: &[Descent]) -> String {
    let [tournament, whole] = [tournament_checksum(row), row_checksum(row)];
    let mut lineage = LineageSummary::default();
    for genome in logged {
        lineage.add(genome.fitness);
    }
    let lineage = lineage.checksum;
    format!("{},{tournament},{whole},{lineage}\n", row.generation)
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
        let known = self.checksums()?.into_iter();
        let mut known: HashMap<_, _> = known.map(|(at, own)| (at, own.tournament)).collect();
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
        let known = self.checksums()?;
        for row in rows {
            let own = known.get(&row.generation);
            if own.is_some_and(|own| own.row != row_checksum(row)) {
                return Err(self.mismatch(METRICS, row.generation));
            }
        }
        if !known.contains_key(&state.generation) {
            self.check_against_previous(rows, state)?;
        }

        for (generation, logged) in self.summarise_lineage(state.generation)? {
            let is_foreign = match known.get(&generation) {
                Some(own) => own.lineage != logged.checksum,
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

    /// The checksums by generation. Generations played by an earlier release have none.
    fn checksums(&self) -> Result<HashMap<u32, Checksums>> {
        let mut checksums = HashMap::new();
        for_each_line(&self.file(CHECKSUMS), |line| checksums.extend(parse(line)))?;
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

    /// Sums up each generation of `lineage.csv`, up to `last`.
    fn summarise_lineage(&self, last: u32) -> Result<BTreeMap<u32, LineageSummary>> {
        let mut summaries: BTreeMap<u32, LineageSummary> = BTreeMap::new();
        let mut has_header = None;
        for_each_line(&self.file(LINEAGE), |line| {
            has_header.get_or_insert_with(|| is_lineage_header(line));
            let generation = generation_of(line).filter(|&generation| generation <= last);
            if let (Some(generation), Some(fitness)) = (generation, fitness_of(line)) {
                summaries.entry(generation).or_default().add(fitness);
            }
        })?;
        if has_header == Some(false) {
            let error = Error::new(ErrorKind::WrongFile, "this is not a run's lineage");
            return Err(error.in_file(self.file(LINEAGE)).fix("move it away"));
        }
        Ok(summaries)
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

fn fitness_of(line: &[u8]) -> Option<f64> {
    str::from_utf8(line).ok()?.split(',').nth(2)?.parse().ok()
}
