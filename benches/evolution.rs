//! What evolution alone reaches, and what selection adds to learning. This gives the figures of
//! `docs/training.md`, and fails if one is out of its bounds.
//!
//! `cargo bench --bench evolution -- wide deep` runs only those trials.

mod support;

use std::{env, ops::RangeInclusive};
use support::{Mean, Result, evoku};

const MATCH_GAMES: u32 = 2000;
/// The bounds of a score that is only reported.
const ANY: RangeInclusive<f64> = 0.0..=1.0;

/// Some runs and some matches, which are repeated for each seed.
struct Trial {
    name: &'static str,
    seeds: u32,
    /// Settings that all its runs share.
    shared: &'static str,
    /// Each run's folder, its config and its own settings.
    runs: &'static [[&'static str; 3]],
    /// Two players, and the bounds of the first one's mean score.
    matches: &'static [(&'static str, RangeInclusive<f64>)],
}

const TRIALS: [Trial; 7] = [
    Trial {
        name: "default",
        seeds: 5,
        shared: "",
        runs: &[["default", "default", ""]],
        matches: &[("default classic", 0.74..=1.0)],
    },
    Trial {
        name: "wide",
        seeds: 3,
        shared: "",
        runs: &[["wide", "wide", ""]],
        matches: &[
            ("wide classic", 0.6..=1.0),
            ("wide:512 classic", ANY),
            ("wide wide:512", ANY),
        ],
    },
    // Random selection reads no result, so any tournament gives the same genes. This one is cheap.
    Trial {
        name: "control",
        seeds: 5,
        shared: "tournament.format=mirrored search.depth=1 measure.games=0",
        runs: &[["unselected", "wide", "selection.kind=random"]],
        matches: &[("unselected classic", 0.0..=0.1)],
    },
    Trial {
        name: "deep",
        seeds: 3,
        shared: "",
        runs: &[["deep", "deep", ""], ["lines", "lines", ""]],
        matches: &[
            ("deep classic", 0.6..=1.0),
            ("deep:512 classic", ANY),
            ("deep deep:512", ANY),
            ("deep champion-1", ANY),
            ("deep lines", ANY),
        ],
    },
    Trial {
        name: "speed-bonus",
        seeds: 10,
        shared: "generations=256 tournament.rounds=4 measure.games=0",
        runs: &[
            ["with", "deep", ""],
            ["without", "deep", "tournament.speed_bonus=0"],
        ],
        matches: &[
            ("with without", ANY),
            ("with classic", ANY),
            ("without classic", ANY),
        ],
    },
    Trial {
        name: "selection",
        seeds: 5,
        shared: "generations=200 learning.decay_generations=200 measure.games=0",
        runs: &[
            ["selected", "lines", ""],
            ["unselected", "lines", "selection.kind=random"],
        ],
        matches: &[("selected unselected", ANY)],
    },
    Trial {
        name: "rare-selection",
        seeds: 5,
        shared: "generations=200 learning.decay_generations=200 measure.games=0 \
                 selection.every=10 learning.sigma=0.3 tournament.speed_bonus=1",
        runs: &[
            ["selected", "lines", ""],
            ["unselected", "lines", "selection.kind=random"],
        ],
        matches: &[("selected unselected", ANY)],
    },
];

impl Trial {
    /// Trains the runs, and returns the first player's score in each of the matches.
    fn scores_of_seed(&self, seed: u32) -> Result<Vec<f64>> {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        for [run, config, own] in self.runs {
            let mut command = format!("train {config} --out {run} --seed {seed}");
            for setting in self.shared.split_whitespace().chain(own.split_whitespace()) {
                command += &format!(" --set {setting}");
            }
            let summary = evoku(folder.path(), &command)?;
            let games = &summary["total_games"];
            let seconds = summary["seconds"].as_f64().ok_or("the run has no time")?;
            println!("  seed {seed}: {run} played {games} tournament games in {seconds:.0} s");
        }

        let mut scores = Vec::new();
        for (players, _) in self.matches {
            let command = format!("pit {players} --games {MATCH_GAMES} --seed {seed}");
            let score = evoku(folder.path(), &command)?["score"].as_f64();
            scores.push(score.ok_or("the match has no score")?);
        }
        Ok(scores)
    }

    /// Prints its figures, and returns whether all are within their bounds.
    fn run(&self) -> Result<bool> {
        println!("{}", self.name);
        let by_seed = (1..=self.seeds).map(|seed| self.scores_of_seed(seed));
        let by_seed = by_seed.collect::<Result<Vec<_>>>()?;

        let mut is_sound = true;
        for (index, (players, bounds)) in self.matches.iter().enumerate() {
            let scores: Vec<f64> = by_seed.iter().map(|scores| scores[index]).collect();
            let mean = Mean::of(&scores)?;
            println!(
                "  {}: {mean}, {scores:.3?}",
                players.replace(' ', " against ")
            );
            if !bounds.contains(&mean.value) {
                println!("  That is outside {bounds:?}.");
                is_sound = false;
            }
        }
        Ok(is_sound)
    }
}

fn main() -> Result<()> {
    // Cargo adds `--bench`.
    let names: Vec<String> = env::args()
        .skip(1)
        .filter(|name| name != "--bench")
        .collect();
    let mut trials = Vec::new();
    for name in &names {
        let trial = TRIALS.iter().find(|trial| trial.name == name);
        trials.push(trial.ok_or(format!("there is no trial called {name}"))?);
    }
    if trials.is_empty() {
        trials.extend(&TRIALS);
    }

    println!("{MATCH_GAMES} games a match for each seed, both sides at depth 2 with a beam of 8");
    let mut is_sound = true;
    for trial in trials {
        is_sound &= trial.run()?;
    }
    if !is_sound {
        return Err("a score is outside its bounds".into());
    }
    Ok(())
}
