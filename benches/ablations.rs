//! What matters in training: one change at a time, five seeds each, at an equal number of games.
//! Prints the table of `docs/training.md`.

use evoku::{
    Result, arena::Match, catalog, config::Config, game::gomoku::Gomoku, search::Settings,
    train::Trainer,
};

const TOURNAMENT_GAMES: u64 = 50_000;
const TEST_GAMES: u64 = 1000;
const SEEDS: [u64; 5] = [1, 2, 3, 4, 5];
/// Student's t for four degrees of freedom, at 95%.
const T: f64 = 2.776;

/// The default config, shortened.
const BASE: &str =
    "mutation.decay_generations=50 mutation.final_sigma=0.2 challenge.games=40 measure.games=0";
const ANTITHETIC: &str = "strategy.kind=antithetic";
const PATTERNS: &str = "network.kind=patterns network.hidden=2";

const ROWS: [(&str, &[&str]); 12] = [
    ("the default", &[]),
    ("no weight decay", &["mutation.weight_decay=0"]),
    ("no hall of fame", &["tournament.hall_of_fame=0"]),
    (
        "no sharing: the board as it lies",
        &["network.kind=board population.initial_sigma=0.2 mutation.sigma=0.1"],
    ),
    ("no tempo inputs", &["network.tempo=false"]),
    ("16 hidden units", &["network.hidden=16"]),
    ("self-adaptive mutation", &["mutation.kind=self-adaptive"]),
    ("antithetic strategy", &[ANTITHETIC]),
    ("CMA-ES", &["strategy.kind=cma"]),
    ("separable CMA-ES", &["strategy.kind=separable-cma"]),
    ("pattern network", &[PATTERNS]),
    (
        "pattern network, antithetic strategy",
        &[PATTERNS, ANTITHETIC],
    ),
];

fn score(changes: &[&str], seed: u64) -> Result<f64> {
    let mut changes = [BASE]
        .into_iter()
        .chain(changes.iter().copied())
        .flat_map(str::split_whitespace);
    let config = changes.try_fold(
        Config::parse(&format!("seed = {seed}"))?,
        |config, change| config.with(change),
    )?;
    let (mut trainer, mut games) = (Trainer::new(&config)?, 0);
    while games < TOURNAMENT_GAMES {
        games += trainer
            .step()?
            .expect("the default run is longer than this")
            .games;
    }
    let file = tempfile::NamedTempFile::new()
        .expect("a scratch file")
        .into_temp_path();
    trainer
        .best_genome()
        .expect("the game is built in")
        .save(&file)?;
    let player =
        |name: &str| catalog::contestant(name, &Gomoku::default(), Settings::depth(2).with_beam(8));
    let contest = Match::new(Gomoku::default()).games(TEST_GAMES).seed(seed);
    Ok(contest
        .play(&player(&file.to_string_lossy())?, &player("classic")?)?
        .score())
}

fn main() -> Result<()> {
    println!("| change | mean score | 95% interval | seeds 1 to 5 |\n|---|---|---|---|");
    for (name, changes) in ROWS {
        let scores = SEEDS
            .iter()
            .map(|&seed| score(changes, seed))
            .collect::<Result<Vec<_>>>()?;
        let count = scores.len() as f64;
        let mean = scores.iter().sum::<f64>() / count;
        let radius = T
            * (scores
                .iter()
                .map(|score| (score - mean).powi(2))
                .sum::<f64>()
                / (count - 1.0)
                / count)
                .sqrt();
        let each: Vec<String> = scores.iter().map(|score| format!("{score:.2}")).collect();
        println!(
            "| {name} | {mean:.3} | {:.2} to {:.2} | {} |",
            (mean - radius).max(0.0),
            mean + radius,
            each.join(", ")
        );
    }
    Ok(())
}
