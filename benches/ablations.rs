//! What matters in training: one change at a time, five seeds each, at an equal number of games.
//! This sweep gives the table of `docs/training.md`.

use std::{
    io,
    path::Path,
    process::{Command, ExitCode},
};

/// The genetic algorithm on `stones` networks.
const CONFIG: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/checkpoints/gomoku-stones.toml"
);

/// That config, shortened. Each run is measured at its start and its end.
const SETTINGS: [&str; 5] = [
    "mutation.decay_generations=50",
    "mutation.final_sigma=0.2",
    "challenge.games=40",
    "measure.games=1000",
    "measure.every=1000000",
];

const CASES: [&str; 15] = [
    "no change",
    "no weight decay: mutation.weight_decay=0",
    "no hall of fame: tournament.hall_of_fame=0 mutation.decay_generations=50",
    "no sharing: network.kind=board population.initial_sigma=0.2 mutation.sigma=0.1",
    "no tempo inputs: network.tempo=false",
    "16 hidden units: network.hidden=16",
    "self-adaptive mutation: mutation.kind=self-adaptive",
    "antithetic strategy: strategy.kind=antithetic",
    "CMA-ES: strategy.kind=cma",
    "separable CMA-ES: strategy.kind=separable-cma",
    "pattern network: network.kind=patterns network.hidden=2",
    "pattern network, antithetic: network.kind=patterns network.hidden=2 strategy.kind=antithetic",
    "no crossover: crossover.kind=none",
    "random selection: selection.kind=random",
    "random search: strategy.kind=random-search",
];

fn main() -> io::Result<ExitCode> {
    // A sweep goes on from what its folder holds, which an earlier build may have trained.
    let out = tempfile::Builder::new()
        .prefix("ablations-")
        .tempdir_in(Path::new(env!("CARGO_TARGET_TMPDIR")))?
        .keep();
    let status = Command::new(env!("CARGO_BIN_EXE_evoku"))
        .args(["sweep", CONFIG, "--seeds=1..5", "--games=50000"])
        .args(SETTINGS.map(|setting| format!("--set={setting}")))
        .args(CASES.map(|case| format!("--case={case}")))
        .arg("--out")
        .arg(out)
        .status()?;
    Ok(ExitCode::from(u8::from(!status.success())))
}
