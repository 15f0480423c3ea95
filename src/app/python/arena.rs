//! `evoku.Arena`.

use super::{arrays, errors::to_exception, waiting};
use crate::{
    Result,
    app::exchange::UNKNOWN_ORIGIN,
    core::{registry::Registry, train::Judge},
};
use numpy::PyArray1;
use pyo3::{exceptions::PyValueError, prelude::*};
use std::path::{Path, PathBuf};

const MOST_THREADS: usize = 1024;
const MOST_GAMES: u64 = 10_000_000;

/// Plays the games of a config for genes of your own.
///
/// The config, a TOML file or an embedded one's name, gives the game, network, search and
/// tournament. `set` overrides its keys. `threads` is one for each core unless it is given.
#[pyclass(frozen, module = "evoku")]
pub(super) struct Arena {
    judge: Judge,
    threads: usize,
}

#[pymethods]
impl Arena {
    #[new]
    #[pyo3(signature = (config = PathBuf::from("default"), *, set = None, threads = None))]
    fn new(
        py: Python<'_>,
        config: PathBuf,
        set: Option<Bound<'_, PyAny>>,
        threads: Option<usize>,
    ) -> PyResult<Self> {
        if threads.is_some_and(|count| !(1..=MOST_THREADS).contains(&count)) {
            let problem = format!("threads must be from 1 to {MOST_THREADS}");
            return Err(PyValueError::new_err(problem));
        }
        let arguments = py.import("evoku._arguments")?;
        let assignments: Vec<String> = arguments.call_method1("assignments", (set,))?.extract()?;
        Ok(Self {
            judge: waiting::run(py, 1, |_| judge_for(&config, &assignments))?,
            threads: threads.unwrap_or(0),
        })
    }

    /// How many genes a genome has.
    #[getter]
    fn genes(&self) -> usize {
        self.judge.gene_count()
    }

    /// The fitness of each row of `genes` in a tournament among them: its share of the points.
    #[pyo3(signature = (genes, seed = 1))]
    fn tournament<'py>(
        &self,
        genes: &Bound<'py, PyAny>,
        seed: u64,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let py = genes.py();
        let genomes = arrays::genomes(genes, self.genes())?;
        let fitness = waiting::run(py, self.threads, |interrupt| {
            self.judge.tournament(genomes, seed, interrupt)
        })?;
        Ok(PyArray1::from_vec(py, fitness))
    }

    /// One genome's share of the points against a player, named as for `evoku pit`.
    #[pyo3(signature = (genes, opponent, games = 1000, seed = 1))]
    fn score(
        &self,
        genes: &Bound<'_, PyAny>,
        opponent: PathBuf,
        games: u64,
        seed: u64,
    ) -> PyResult<f64> {
        if !(1..=MOST_GAMES).contains(&games) {
            let problem = format!("games must be from 1 to {MOST_GAMES}");
            return Err(PyValueError::new_err(problem));
        }
        let genome = arrays::genome(genes, self.genes())?;
        waiting::run(genes.py(), self.threads, |interrupt| {
            let opponent = opponent.to_string_lossy();
            self.judge.score(genome, &opponent, games, seed, interrupt)
        })
    }

    /// Writes one genome to a file that every evoku command can play.
    fn save(&self, genes: &Bound<'_, PyAny>, path: PathBuf) -> PyResult<()> {
        let genes = arrays::genome(genes, self.genes())?;
        let mut genome = self.judge.genome(genes).map_err(to_exception)?;
        genome.trained_against.push(UNKNOWN_ORIGIN.to_owned());
        genome.save(path).map_err(to_exception)
    }
}

fn judge_for(config: &Path, assignments: &[String]) -> Result<Judge> {
    let registry = Registry::built_in();
    let mut builder = registry.open_config(config)?;
    for assignment in assignments {
        builder.set(assignment, "set")?;
    }
    Judge::new(&registry, &registry.resolve(&builder)?).map_err(|error| builder.locate(error))
}
