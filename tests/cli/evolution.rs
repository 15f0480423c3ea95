//! Tournament formats, islands, and genes that are freed in stages.

use crate::scratch::{Scratch, TINY};

/// Settings under which a generation of `wide` or `deep` takes milliseconds.
const SHORT: &str = "--set population.size=4 --set tournament.rounds=1 --set measure.games=0";

/// The tournament games of a run's first generation.
fn games_in_a_generation(scratch: &Scratch, run: &str) -> u64 {
    let metrics = scratch.text(&format!("{run}/metrics.csv"));
    let mut rows = metrics.lines().map(|row| row.split(','));
    let column = rows.next().unwrap().position(|name| name == "games");
    let games = rows.next().unwrap().nth(column.unwrap());
    games.unwrap().parse().unwrap()
}

#[test]
fn the_default_is_a_round_robin_with_crossover_and_mutation() {
    let scratch = Scratch::new();
    let plan = scratch.json("train --dry-run");
    let config = &plan["config"];
    assert_eq!(config["tournament"]["format"], "round-robin", "{plan}");
    assert_eq!(config["strategy"]["kind"], "genetic");
    assert_eq!(config["learning"]["kind"], "none");
    assert_ne!(config["crossover"]["kind"], "none");
    assert_ne!(config["mutation"]["rate"], 0.0);
}

#[test]
fn each_format_plays_the_games_that_were_planned() {
    let scratch = Scratch::new();
    for (run, settings, meetings) in [
        (
            "groups",
            "tournament.format=groups --set tournament.group_size=4",
            6 + 3 + 3,
        ),
        ("mirrored", "tournament.format=mirrored", 5),
        ("islands", "islands.count=2", 10 + 10),
        (
            "knock-outs",
            "islands.count=2 --set tournament.format=knock-out",
            4 + 4,
        ),
    ] {
        let options = format!(
            "{TINY} --set population.size=10 --set tournament.hall_of_fame=0 --set {settings}"
        );
        let plan = scratch.json(&format!("train {options} --dry-run"));
        assert_eq!(plan["tournament_games"], 2 * meetings, "{plan}");
        scratch.run(&format!("train {options} --generations 1 --out {run}"));
        assert_eq!(games_in_a_generation(&scratch, run), 2 * meetings);
    }
}

#[test]
fn a_run_resumes_exactly_across_stages_migrations_and_waits() {
    let scratch = Scratch::new();
    for (name, options) in [
        (
            "wide",
            format!("wide {SHORT} --set sharing.free_after=[1,3]"),
        ),
        (
            "deep",
            format!("deep {SHORT} --set sharing.free_after=[1,3]"),
        ),
        (
            "adam",
            format!(
                "{TINY} --set strategy.kind=antithetic --set strategy.optimiser=adam \
                 --set strategy.momentum=0.9 --set strategy.step_rate=0.2"
            ),
        ),
        (
            "islands",
            format!(
                "{TINY} --set islands.count=2 --set islands.every=4 --set selection.every=4 \
                 --set selection.kind=roulette --set crossover.kind=one-point \
                 --set crossover.probability=0.5"
            ),
        ),
    ] {
        let (whole, parts) = (format!("{name}-whole"), format!("{name}-parts"));
        scratch.run(&format!(
            "train {options} --generations 5 --out {whole} --threads 2"
        ));
        scratch.run(&format!(
            "train {options} --generations 2 --out {parts} --threads 1"
        ));
        scratch.run(&format!("resume {parts} --generations 3"));
        scratch.run(&format!("resume {parts} --generations 5"));
        scratch.assert_same_run(&whole, &parts);
    }
}

#[test]
fn wide_frees_every_input_weight_by_evolution_alone() {
    const SHARED_GENES: usize = 24;
    const OFFSETS: usize = 2271;
    let scratch = Scratch::new();
    scratch.run(&format!(
        "train wide {SHORT} --set sharing.free_after=[2,3] --generations 2 --out run"
    ));
    let different_offsets = || {
        let genes = scratch.genes("run/best.genome");
        let mut offsets = genes[SHARED_GENES..][..OFFSETS].to_vec();
        offsets.sort_by(f32::total_cmp);
        offsets.dedup();
        offsets.len()
    };
    assert_eq!(different_offsets(), 1);

    // A population may change its size in any stage.
    scratch.run("resume run --generations 6 --set population.size=6");
    // A few are equal by chance.
    assert!(different_offsets() > OFFSETS - 10);
    assert_eq!(scratch.json("inspect run")["method"], "evolution");
}

#[test]
fn settings_that_cannot_work_together_are_refused() {
    let scratch = Scratch::new();
    for (options, expected) in [
        ("wide --set network.kind=window", "has no stages"),
        ("wide --set sharing.free_after=[9,5]", "out of order"),
        ("wide --set sharing.scales=[1.0]", "needs a scale"),
        ("wide --set sharing.scales=[1.0,-1.0]", "out of range"),
        (
            "wide --set sharing.free_after=[5] --set sharing.scales=[1.0]",
            "2 stages",
        ),
        ("wide --set learning.kind=td", "does not learn"),
        ("deep --set population.size=512", "raise tournament.rounds"),
        (
            "--set tournament.format=mirrored --set population.size=7",
            "in pairs",
        ),
        (
            "--set islands.count=4 --set population.size=7",
            "needs two genomes",
        ),
        (
            "--set islands.count=2 --set strategy.kind=cma",
            "only the genetic",
        ),
    ] {
        scratch.refuses(&format!("train {options} --out run"), expected);
        assert!(!scratch.path("run").exists());
    }
}
