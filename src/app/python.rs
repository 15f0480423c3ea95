//! `evoku._native`, the compiled part of the Python package. See `docs/library.md`.
//!
//! It converts arguments, results and errors, and holds no logic of its own. The stubs in
//! `python/evoku/_native.pyi` must follow it.

use crate::{
    Error, Result,
    app::{
        cli::{self, Host},
        exchange::UNKNOWN_ORIGIN,
    },
    core::{registry::Registry, train::FitnessFunction},
};
use numpy::{
    PyArray1, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray,
    PyUntypedArrayMethods,
};
use pyo3::{
    exceptions::{PyRuntimeError, PyTypeError, PyValueError},
    prelude::*,
};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    time::Duration,
};

const MOST_GAMES: u64 = 10_000_000;
const MOST_THREADS: i64 = 1024;
/// How often Python's signal handlers get to run.
const SIGNAL_CHECK_INTERVAL: Duration = Duration::from_millis(50);

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Arena>()?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(call, module)?)
}

/// Runs the command line with these arguments, and returns its exit code. It takes over the
/// process's signals and threads, so only `python -m evoku` calls it.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| cli::run_with(&Registry::built_in(), &arguments))
}

/// Runs a command on threads of its own, and returns its result.
#[pyfunction]
fn call(
    py: Python<'_>,
    arguments: Vec<OsString>,
    threads: Option<i64>,
) -> PyResult<Bound<'_, PyAny>> {
    let host = Host {
        // The threads that talk to outside engines hold the flag, and may outlive the call.
        stop: Box::leak(Box::default()),
        note: write_to_stderr,
    };
    let result = without_gil(py, thread_count(threads)?, host.stop, || {
        host.adopt_pool();
        cli::call(&arguments)
    })?;
    let json = py.import("json")?;
    json.call_method1("loads", (result.to_string(),))
}

/// Plays the games of a config for genes of your own.
///
/// The config, a TOML file or an embedded one's name, gives the game, network, search and
/// tournament. `set` overrides its keys. `threads` is one for each core unless it is given.
#[pyclass(frozen, module = "evoku")]
struct Arena {
    fitness: FitnessFunction,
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
        threads: Option<i64>,
    ) -> PyResult<Self> {
        let threads = thread_count(threads)?;
        let arguments = py.import("evoku._arguments")?;
        let assignments: Vec<String> = arguments.call_method1("assignments", (set,))?.extract()?;
        let stop = AtomicBool::new(false);
        let fitness = without_gil(py, 1, &stop, || fitness_function(&config, &assignments))?;
        Ok(Self { fitness, threads })
    }

    /// How many genes a genome has.
    #[getter]
    fn genes(&self) -> usize {
        self.fitness.gene_count()
    }

    /// The fitness of each row of `genes` in a tournament among them: its share of the points.
    #[pyo3(signature = (genes, seed = 1))]
    fn tournament<'py>(
        &self,
        genes: &Bound<'py, PyAny>,
        seed: u64,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let py = genes.py();
        let rows = floats(genes, 2, self.genes())?;
        let genomes = rows.chunks(self.genes()).map(<[f32]>::to_vec).collect();
        let stop = AtomicBool::new(false);
        let shares = without_gil(py, self.threads, &stop, || {
            self.fitness.tournament(genomes, seed, &stop)
        })?;
        Ok(PyArray1::from_vec(py, shares))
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
        let genome = floats(genes, 1, self.genes())?;
        let stop = AtomicBool::new(false);
        without_gil(genes.py(), self.threads, &stop, || {
            let opponent = opponent.to_string_lossy();
            self.fitness.score(genome, &opponent, games, seed, &stop)
        })
    }

    /// Writes one genome to a file that every evoku command can play.
    fn save(&self, genes: &Bound<'_, PyAny>, path: PathBuf) -> PyResult<()> {
        let genes = floats(genes, 1, self.genes())?;
        let mut genome = self.fitness.genome(genes)?;
        genome.trained_against.push(UNKNOWN_ORIGIN.to_owned());
        Ok(genome.save(path)?)
    }
}

fn fitness_function(config: &Path, assignments: &[String]) -> Result<FitnessFunction> {
    let registry = Registry::built_in();
    let mut builder = registry.open_config(config)?;
    for assignment in assignments {
        builder.set(assignment, "set")?;
    }
    FitnessFunction::new(&registry, &registry.resolve(&builder)?)
        .map_err(|error| builder.locate(error))
}

/// The values of anything that NumPy makes an array of, row by row. They are a copy, since
/// Python may change the array once the GIL is released.
fn floats(value: &Bound<'_, PyAny>, dimensions: usize, gene_count: usize) -> PyResult<Vec<f32>> {
    let numpy = value.py().import("numpy")?;
    let array = numpy.call_method1("asarray", (value,))?;
    let array = array.cast::<PyUntypedArray>()?;
    if array.dtype().kind() != b'f' {
        let found = array.dtype();
        let problem = format!("genes must be floats, such as float32, not {found}");
        return Err(PyTypeError::new_err(problem));
    }

    let shape = array.shape();
    if shape.len() != dimensions || shape.last() != Some(&gene_count) {
        let rows = if dimensions == 2 { "n, " } else { "" };
        let problem = format!("genes must have the shape [{rows}{gene_count}], not {shape:?}");
        return Err(PyValueError::new_err(problem));
    }

    let narrowed = array.call_method1("astype", ("float32",))?;
    let narrowed = narrowed.cast::<PyArrayDyn<f32>>()?.try_readonly()?;
    Ok(narrowed.as_array().iter().copied().collect())
}

/// Writes a line to `sys.stderr`, which a notebook or a test may have replaced.
fn write_to_stderr(line: &str) {
    // With stderr gone there is nobody left to tell.
    let _ = Python::attach(|py| {
        let stderr = py.import("sys")?.getattr("stderr")?;
        stderr.call_method1("write", (format!("{line}\n"),))?;
        PyResult::Ok(())
    });
}

/// A `threads` argument as rayon takes it, where 0 is one thread for each core.
fn thread_count(threads: Option<i64>) -> PyResult<usize> {
    match threads {
        None => Ok(0),
        Some(count @ 1..=MOST_THREADS) => Ok(count as usize),
        Some(_) => Err(PyValueError::new_err(format!(
            "threads must be from 1 to {MOST_THREADS}"
        ))),
    }
}

/// Runs `work` on a pool of so many threads. If a signal handler raises an exception meanwhile, as
/// that of Ctrl-C does, this sets `stop`, waits for the work to end, and returns that exception.
fn without_gil<T: Send>(
    py: Python<'_>,
    threads: usize,
    stop: &AtomicBool,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    py.detach(|| {
        // A pool that outlived the call would hang in a child that `multiprocessing` has forked.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?;
        let (sender, receiver) = mpsc::channel();

        pool.in_place_scope(|scope| {
            scope.spawn(move |_| _ = sender.send(work()));
            loop {
                match receiver.recv_timeout(SIGNAL_CHECK_INTERVAL) {
                    Ok(result) => return Ok(result?),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(cause) => return Err(PyRuntimeError::new_err(cause.to_string())),
                }
                if let Err(exception) = Python::attach(|py| py.check_signals()) {
                    stop.store(true, Ordering::Relaxed);
                    return Err(exception);
                }
            }
        })
    })
}

/// What the command line ends with exit code 2 is a `ValueError`, and the rest a `RuntimeError`.
impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        if error.kind().is_bad_input() {
            PyValueError::new_err(error.to_string())
        } else {
            PyRuntimeError::new_err(error.to_string())
        }
    }
}
