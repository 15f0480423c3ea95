//! A resolved version-1 config gives the genes that it gave in the released commit.
//!
//! `golden.toml` lists the runs: every game, network, strategy, operator and tournament format.

use crate::support::{Fingerprint, evoku, fixture};
use serde::Deserialize;
use std::{collections::HashMap, fs};
use toml::Table;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GoldenRun {
    game: String,
    /// The keys that differ from the game's base config, by section.
    #[serde(default)]
    set: HashMap<String, Table>,
    result: Fingerprint,
}

impl GoldenRun {
    /// The text of the run's config. It has every key of version 1, so no default can affect it.
    fn config(&self) -> String {
        let base = fs::read_to_string(fixture(&format!("configs/{}.toml", self.game))).unwrap();
        let mut config: Table = base.parse().unwrap();
        for (section, keys) in &self.set {
            config[section].as_table_mut().unwrap().extend(keys.clone());
        }
        config.to_string()
    }

    fn train(&self) -> Fingerprint {
        let scratch = tempfile::tempdir().unwrap();
        fs::write(scratch.path().join("golden.toml"), self.config()).unwrap();
        evoku(scratch.path(), &["train", "golden.toml", "--out", "run"]);
        Fingerprint::of_run(&scratch.path().join("run"))
    }
}

fn golden_runs() -> Vec<GoldenRun> {
    #[derive(Deserialize)]
    struct File {
        run: Vec<GoldenRun>,
    }

    let text = fs::read_to_string(fixture("golden.toml")).unwrap();
    toml::from_str::<File>(&text).unwrap().run
}

/// Reports every run that differs, because the pattern shows which code changed.
fn assert_released_genes(game: &str) {
    let mut runs = golden_runs();
    runs.retain(|run| run.game == game);
    assert!(!runs.is_empty());

    let mut differences = Vec::new();
    for run in runs {
        let found = run.train();
        if found != run.result {
            let keys = serde_json::to_string(&run.set).unwrap();
            differences.push(format!("{keys}: {found:x?}, not {:x?}", run.result));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn gomoku() {
    assert_released_genes("gomoku");
}

#[test]
fn othello() {
    assert_released_genes("othello");
}

#[test]
fn draughts() {
    assert_released_genes("draughts");
}

#[test]
fn tictactoe() {
    assert_released_genes("tictactoe");
}

/// Two runs with the same genes would mean that the key between them is not tested.
#[test]
fn every_run_has_its_own_genes() {
    let mut seen = HashMap::new();
    for run in golden_runs() {
        if let Some(twin) = seen.insert(run.result.genes, run.set.clone()) {
            panic!("{twin:?} and {:?} give the same genes", run.set);
        }
    }
}
