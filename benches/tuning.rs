//! Evolution against SPSA: both tune the search of gomoku's `champion-2` from the same spoiled
//! settings, with the same number of games. This gives the table of `docs/engines.md`.

mod support;

use serde_json::{Value, json};
use std::{fs, path::Path};
use support::{Mean, Result, evoku};

const SEEDS: [u64; 5] = [1, 2, 3, 4, 5];
const NODES: u64 = 300;
const TUNING_GAMES: u64 = 10_240;
const MATCH_GAMES: u64 = 2000;

/// Each setting is e², about 7.4, times too large or too small. Of six random draws of the signs,
/// this played worst.
const SPOILED_GENES: [i8; 23] = [
    -2, 2, -2, 2, 2, -2, -2, -2, -2, 2, 2, -2, -2, 2, 2, -2, -2, 2, -2, -2, 2, 2, -2,
];

/// Each method's run folder, and its flags. Evolution has the defaults of `evoku tune`. SPSA's
/// perturbation falls from 1.2 to 0.8, which on average is as wide as evolution's.
const METHODS: [(&str, &str); 2] = [
    ("evolution", ""),
    (
        "spsa",
        "--set strategy.kind=spsa --set mutation.sigma=1.2 --set strategy.learning_rate=3",
    ),
];

const MATCHES: [[&str; 2]; 3] = [
    ["evolution", "spsa"],
    ["evolution", "start"],
    ["spsa", "start"],
];

/// Saves that network with spoiled search settings as the player `start`.
fn spoil_champion(folder: &Path) -> Result<()> {
    evoku(folder, "export champion-2 start.json")?;
    let path = folder.join("start.json");
    let mut export: Value = serde_json::from_slice(&fs::read(&path)?)?;
    export["search_genes"] = json!(SPOILED_GENES.map(f64::from));
    fs::write(path, export.to_string())?;
    evoku(folder, "import start.json start")?;
    Ok(())
}

/// Tunes by both methods, and returns the first player's score in each of the matches.
fn scores_of_seed(seed: u64) -> Result<Vec<f64>> {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let folder = folder.path();
    spoil_champion(folder)?;

    let common = format!("--nodes {NODES} --seed {seed}");
    for (name, flags) in METHODS {
        let length = format!("--games {TUNING_GAMES} --set measure.games=0");
        let command = format!("tune start --out {name} {common} {length} {flags}");
        let games = &evoku(folder, &command)?["games"];
        if *games != TUNING_GAMES {
            return Err(format!("{name} played {games} games, not {TUNING_GAMES}").into());
        }
    }

    let mut scores = Vec::new();
    for [a, b] in MATCHES {
        let command = format!("pit {a} {b} {common} --games {MATCH_GAMES}");
        let score = evoku(folder, &command)?["score"].as_f64();
        scores.push(score.ok_or("the match has no score")?);
    }
    Ok(scores)
}

fn main() -> Result<()> {
    println!(
        "{TUNING_GAMES} games of tuning and {MATCH_GAMES} a match, at {NODES} nodes a move, \
         for each of {} seeds",
        SEEDS.len()
    );
    let mut by_seed = Vec::new();
    for seed in SEEDS {
        let scores = scores_of_seed(seed)?;
        println!("  seed {seed}: {scores:.3?}");
        by_seed.push(scores);
    }

    let mut means = Vec::new();
    for (index, [a, b]) in MATCHES.into_iter().enumerate() {
        let scores: Vec<f64> = by_seed.iter().map(|scores| scores[index]).collect();
        let mean = Mean::of(&scores)?;
        println!("{a} against {b}: {mean}");
        means.push(mean);
    }
    if means[0].value + means[0].margin < 0.5 {
        return Err("evolution is clearly behind SPSA".into());
    }
    Ok(())
}
