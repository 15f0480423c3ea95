//! Inherited learning, and the openings that a run trains on.

use crate::scratch::{Scratch, assert_contains};

/// A small learning run of the `lines` network.
pub const LINES: &str = "--set network.kind=lines --set network.hidden=16 \
    --set learning.kind=td --set learning.buffer=1500 --set tournament.openings=self-balanced \
    --set tournament.hall_of_fame=0";

/// The `full` config on a small board, with two generations of evolution before it learns.
pub const FREE_WINDOW: &str = "full --set learning.start=2 --set board.size=8";

/// Tic-tac-toe stands for any game that only has a `SigmoidNetwork`.
const TIC_TAC_TOE: &str = "train tictactoe --set strategy.kind=genetic --set learning.kind=td \
    --set tournament.format=round-robin --set measure.games=0 --set challenge.games=20 \
    --set learning.rate=0.03 --set learning.decay_generations=0 --threads 1";

#[test]
fn a_sigmoid_network_learns_alone_and_in_a_population() {
    let scratch = Scratch::new();
    for (run, size, rounds) in [("alone", 1, 112), ("together", 8, 4)] {
        scratch.run(&format!(
            "{TIC_TAC_TOE} --set population.size={size} --set tournament.rounds={rounds} \
             --generations 40 --out {run}"
        ));
        // The board has few different openings, so random moves make the games differ.
        let result = scratch.json(&format!(
            "pit {run} {run}:0 --depth 1 --epsilon 0.2 --games 400"
        ));
        assert!(result["score_low"].as_f64().unwrap() > 0.6, "{result}");
    }
}

#[test]
fn the_full_config_evolves_the_shared_genes_and_then_frees_every_weight() {
    const SHARED_GENES: usize = 24;
    const WEIGHTS: usize = 2271;
    let scratch = Scratch::new();
    let train = format!("train {FREE_WINDOW} --set board.size=15 --set population.size=4");
    let offsets_after = |generations: u32| {
        let run = format!("run-{generations}");
        // A candidate that loses its challenge is not saved, so each generation gets a chance.
        scratch.run(&format!(
            "{train} --generations {generations} --out {run} --set measure.games=0 \
             --set challenge.games=2 --set challenge.every=1 --set learning.mutation_scale=0"
        ));
        assert_eq!(scratch.json(&format!("inspect {run}"))["live_units"], 10);
        let genes = scratch.genes(&format!("{run}/best.genome"));
        let offsets = genes[SHARED_GENES..][..WEIGHTS].iter();
        offsets.filter(|&&offset| offset != 0.0).count()
    };
    assert_eq!(offsets_after(2), 0);
    assert_eq!(offsets_after(12), WEIGHTS);
}

#[test]
fn an_opening_of_no_moves_stays_empty_when_it_is_balanced() {
    let scratch = Scratch::new();
    for openings in ["random", "self-balanced"] {
        let options = format!("--set tournament.openings={openings}");
        scratch.train(
            openings,
            &format!("{options} --set tournament.opening_plies=0"),
        );
    }
    assert_eq!(
        scratch.text("random/metrics.csv"),
        scratch.text("self-balanced/metrics.csv")
    );
}

#[test]
fn a_genome_states_how_it_was_made() {
    let scratch = Scratch::new();
    let runs = [
        ("evolved", "--set learning.kind=none", "evolution"),
        ("both", "", "evolution+learning"),
        ("alone", "--set population.size=1", "learning"),
        ("unselected", "--set selection.kind=random", "learning"),
        ("not-yet", "--set learning.start=3", "evolution"),
        (
            "descended",
            "--set learning.kind=none --from both",
            "evolution+learning",
        ),
    ];
    for (run, options, method) in runs {
        scratch.train(run, &format!("{LINES} {options}"));
        for file in [run, &format!("{run}/best.genome")] {
            assert_eq!(scratch.json(&format!("inspect {file}"))["method"], method);
        }
    }
    assert_contains(&scratch.text("both/report.html"), "learned by gradient");

    scratch.run("export both both.json");
    scratch.run("import both.json again.genome");
    assert!(scratch.read("again.genome") == scratch.read("both/best.genome"));
}

#[test]
fn the_learning_settings_evolve_unless_their_sigma_is_zero() {
    let scratch = Scratch::new();
    scratch.train("free", &format!("{LINES} --set learning.sigma=0.5"));
    scratch.train("fixed", &format!("{LINES} --set learning.sigma=0"));
    let free = scratch.json("inspect free");
    let fixed = scratch.json("inspect fixed");
    assert_eq!(fixed["rate_factor"], 1.0);
    assert_eq!(fixed["lambda"], 0.6);
    assert_ne!(free["rate_factor"], 1.0);
    assert_ne!(free["lambda"], 0.6);
    assert!((1..=1500).contains(&free["buffer"].as_u64().unwrap()));
}

#[test]
fn divergence_stops_the_run_and_keeps_its_last_good_generation() {
    let scratch = Scratch::new();
    let train = format!(
        "{TIC_TAC_TOE} --set population.size=4 --set learning.start=2 --set learning.rate=1000 \
         --set tournament.rounds=20 --out run"
    );
    scratch.fails(1, &train, &["diverged", "learning.rate"]);
    assert_eq!(scratch.json("inspect run")["generation"], 2);
    scratch.run("pit run classic --games 2");
}

#[test]
fn a_run_that_cannot_learn_is_refused_at_the_start() {
    let scratch = Scratch::new();
    let refusals = [
        ("--set network.kind=stones", "no gradient"),
        ("--set strategy.kind=antithetic", "inherited"),
        (
            "--set population.size=1000 --set learning.buffer=4000000 --generations 1",
            "too large to save",
        ),
        (
            "--set population.size=1 --set learning.kind=none",
            "population.size",
        ),
        ("--set tournament.openings=balanced", "self-balanced"),
    ];
    for (options, words) in refusals {
        scratch.refuses(&format!("train {LINES} {options} --out run"), words);
        assert!(!scratch.path("run").exists());
    }
}

#[test]
fn a_run_keeps_its_own_copy_of_a_file_of_openings() {
    let scratch = Scratch::new();
    // Whoever has Black wins at once, so every game has one move.
    scratch.write("book.txt", "h8 a1 h9 a3 h10 a5 h11 a7\n");
    scratch.train("run", "--set tournament.openings=book.txt");
    std::fs::remove_file(scratch.path("book.txt")).unwrap();
    scratch.run("resume run --generations 4");

    let metrics = scratch.text("run/metrics.csv");
    let last_row: Vec<&str> = metrics.lines().last().unwrap().split(',').collect();
    assert_eq!(last_row[0], "4");
    assert_eq!(last_row[3].parse(), Ok(1.0));
}

#[test]
fn challenges_thin_out_and_the_plan_counts_them() {
    let scratch = Scratch::new();
    let train = "train quick --set challenge.every=3 --set population.size=4 --generations 10";
    let plan = scratch.json(&format!("{train} --dry-run"));
    let summary = scratch.json(&format!("{train} --out run"));
    assert_eq!(summary["games"], plan["games"]);

    let metrics = scratch.text("run/metrics.csv");
    let rows = metrics.lines().skip(1).map(|row| row.split(',').collect());
    let has_challenge = |row: &Vec<&str>| !row[6].is_empty();
    let challenged: Vec<&str> = rows.filter(has_challenge).map(|row| row[0]).collect();
    assert_eq!(challenged, ["2", "3", "6", "9"]);
}
