//! Reads a run's tables, and refuses those that belong to another run.

use super::{checkpoint, checksums, lineage, run_folder::RunFolder};
use crate::{
    Error, ErrorKind, Result,
    core::{
        evolve::population,
        state::{Metrics, TrainingState},
    },
};
use std::{collections::HashMap, path::Path};

/// `metrics.csv` has six decimals of diversity.
const DIVERSITY_ROUNDING: f64 = 1e-6;
/// Both tables have four decimals of fitness.
const FITNESS_ROUNDING: f64 = 2e-4;

impl RunFolder {
    /// Fails if these rows of `metrics.csv` tell of other tournaments than the run's.
    pub(crate) fn check_rows(&self, rows: &[Metrics], state: &TrainingState) -> Result<()> {
        let known = checksums::read(&self.checksums_path())?;
        let is_foreign = |row: &&Metrics| match known.get(&row.generation) {
            Some(own) => own.tournament != checksums::of_tournament(row),
            None => row.generation == state.generation && contradicts(row, state),
        };
        match rows.iter().find(is_foreign) {
            Some(row) => Err(mismatch(&self.metrics_path(), row.generation)),
            None => Ok(()),
        }
    }

    /// For each generation that the run has a record of, the checksum of its tournament's columns.
    pub(crate) fn tournament_checksums(&self, state: &TrainingState) -> Result<HashMap<u32, u32>> {
        let rows = self.metrics(state.generation)?;
        self.check_rows(&rows, state)?;
        let known = checksums::read(&self.checksums_path())?.into_iter();
        let of_row = |row: &Metrics| (row.generation, checksums::of_tournament(row));
        let known = known.map(|(generation, own)| (generation, own.tournament));
        Ok(known.chain(rows.iter().map(of_row)).collect())
    }

    /// Fails unless the run can go on writing to its tables. `rows` are those of `metrics.csv`.
    pub(crate) fn check_tables(&self, rows: &[Metrics], state: &TrainingState) -> Result<()> {
        self.check_rows(rows, state)?;
        let known = checksums::read(&self.checksums_path())?;
        for row in rows {
            let own = known.get(&row.generation);
            if own.is_some_and(|own| own.row != checksums::of_row(row)) {
                return Err(mismatch(&self.metrics_path(), row.generation));
            }
        }
        if !known.contains_key(&state.generation) {
            self.check_against_previous(rows)?;
        }

        let path = self.lineage_path();
        for (generation, logged) in lineage::summarise(&path, state.generation)? {
            let is_foreign = match known.get(&generation) {
                Some(own) => own.lineage != logged.checksum,
                None => row_of(rows, generation).is_some_and(|row| {
                    (row.top_fitness - logged.top_share).abs() > FITNESS_ROUNDING
                }),
            };
            if is_foreign {
                return Err(mismatch(&path, generation));
            }
        }
        Ok(())
    }

    /// For a run without checksums: the previous checkpoint holds the population whose diversity
    /// the following row gives.
    fn check_against_previous(&self, rows: &[Metrics]) -> Result<()> {
        let Ok(previous) = checkpoint::load(&self.previous_checkpoint_path()) else {
            return Ok(());
        };
        let Some(row) = row_of(rows, previous.generation.saturating_add(1)) else {
            return Ok(());
        };
        // A change of settings may have made a new population, which only the latest config tells.
        let mut changes = self.load()?.state.config.changes.into_iter();
        let was_changed = changes.any(|change| change.generation == previous.generation);
        let diversity = population::diversity(&previous.strategy.population);
        if !was_changed && (row.diversity - diversity).abs() > DIVERSITY_ROUNDING {
            return Err(mismatch(&self.metrics_path(), row.generation));
        }
        Ok(())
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

fn mismatch(path: &Path, generation: u32) -> Error {
    let problem = "it does not match what this run played, so it is another run's or was edited";
    Error::new(ErrorKind::WrongFile, problem)
        .in_file(path)
        .at(format!("generation {generation}"))
        .fix("put the run's own file back, or move this one away to go on without the earlier rows")
}
