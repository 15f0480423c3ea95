//! `train`, `resume`, `pit` and `inspect`, as the command contract describes them.

use crate::scratch::{Scratch, TINY, names_in, succeed};
use serde_json::json;

#[test]
fn the_quick_config_learns_in_an_empty_folder() {
    let scratch = Scratch::new();
    let summary = scratch.run("train quick");
    assert!(
        summary.contains("evoku pit checkpoints/quick-1/best.genome classic"),
        "{summary}"
    );

    let against = |opponent| {
        scratch.json(&format!("pit checkpoints/quick-1 {opponent} --games 400"))["score_low"]
            .as_f64()
            .unwrap()
    };
    assert!(against("classic") > 0.5);
    assert!(against("checkpoints/quick-1:1") > 0.8);
}

#[test]
fn a_dry_run_writes_nothing_and_counts_the_games_that_a_run_plays() {
    for format in ["round-robin", "knock-out", "sampled"] {
        let scratch = Scratch::new();
        let train = format!(
            "train {TINY} --generations 3 --set tournament.format={format} \
             --set tournament.sample=2 --set tournament.rounds=2 --set tournament.hall_of_fame=1"
        );
        let planned = scratch.json(&format!("{train} --dry-run"));
        assert!(names_in(&scratch.path("")).is_empty());

        let played = scratch.json(&train);
        assert_eq!(played["games"], planned["games"]);
        assert_eq!(played["generation"], 3);
        assert!(played["moves"].as_u64() > played["games"].as_u64());
        assert!(played["seconds"].is_f64());

        let run = played["run"].as_str().unwrap();
        let metrics = scratch.text(&format!("{run}/metrics.csv"));
        assert_eq!(metrics.lines().count(), 4);
    }
}

#[test]
fn a_finished_run_is_neither_overwritten_nor_changed() {
    let scratch = Scratch::new();
    scratch.run(&format!("train {TINY} --generations 2 --out 'my run'"));
    let modified_times = || {
        let run = scratch.path("my run");
        let modified = |name| run.join(name).metadata().unwrap().modified().unwrap();
        names_in(&run).into_iter().map(modified).collect::<Vec<_>>()
    };
    let before = modified_times();
    scratch.fails(
        2,
        "train --out 'my run'",
        &["already holds a run", "evoku resume"],
    );
    let advice = scratch.run("resume 'my run'");
    assert!(advice.contains("evoku resume 'my run' --generations 4"));
    assert_eq!(scratch.json("resume 'my run' --generations 1")["games"], 0);
    assert_eq!(modified_times(), before);
}

#[test]
fn only_a_candidate_that_wins_its_match_becomes_the_best() {
    let scratch = Scratch::new();
    scratch.run(&format!("train {TINY} --generations 20 --out run"));
    let rows: Vec<evoku::store::Metrics> = csv::Reader::from_path(scratch.path("run/metrics.csv"))
        .unwrap()
        .deserialize()
        .flatten()
        .collect();
    assert!(rows.iter().any(|row| row.best_generation < row.generation));
    for row in &rows[1..] {
        assert_eq!(
            row.challenge_score > Some(0.5),
            row.best_generation == row.generation
        );
        assert_eq!(
            scratch.json(&format!("inspect run:{}", row.generation))["generation"],
            row.best_generation
        );
    }
}

#[test]
fn the_measured_opponent_plays_no_part_in_selection() {
    let scratch = Scratch::new();
    scratch.run(&format!("train {TINY} --generations 8 --out measured"));
    scratch.run(&format!(
        "train {TINY} --generations 8 --out blind --set measure.games=0"
    ));
    assert_eq!(
        scratch.read("measured/best.genome"),
        scratch.read("blind/best.genome")
    );
}

#[test]
fn an_opponent_that_was_trained_against_is_flagged_in_descendants_too() {
    let scratch = Scratch::new();
    scratch.run(&format!(
        "train {TINY} --generations 2 --out parent --set tournament.opponents=classic"
    ));
    scratch.run(&format!(
        "train {TINY} --generations 1 --out child --from parent --set strategy.kind=cma"
    ));
    assert_eq!(
        scratch.genes("child/champions/000000.genome"),
        scratch.genes("parent/best.genome")
    );
    let result = scratch.run("pit child classic --games 2");
    assert!(result.contains("child was trained against classic"));
    scratch.fails(
        2,
        "train dense --from parent",
        &["parent", "network differs", "window"],
    );
}

#[test]
fn a_run_stops_at_a_plateau_a_target_or_a_time() {
    let scratch = Scratch::new();
    let frozen = "--set mutation.rate=0 --set population.initial_sigma=0 --set board.size=7";
    let plateau =
        succeed(&mut scratch.command(&format!("train {TINY} {frozen} --set stop.plateau=2")));
    assert!(plateau.stdout.contains("generation 2 of"));
    assert!(plateau.stderr.contains("gene diversity has collapsed"));

    let target = "--set measure.opponent=random --set measure.games=40 --set stop.target_score=0.6";
    let summary = scratch.run(&format!("train {TINY} {target}"));
    assert!(summary.contains("stopped at the target score"));

    assert_eq!(
        scratch.json(&format!("train {TINY} --generations 1000000 --time 50ms"))["finished"],
        false
    );
}

#[test]
fn several_seeds_equal_single_runs_and_resume_together() {
    let scratch = Scratch::new();
    scratch.run(&format!(
        "train {TINY} --generations 2 --seeds 1..2 --out many"
    ));
    scratch.run("resume many --generations 3");
    scratch.run(&format!("train {TINY} --generations 3 --seed 2 --out one"));
    scratch.assert_same_run("many/seed-2", "one");
}

#[test]
fn pit_is_fair_reproducible_and_honest_about_repeats() {
    let scratch = Scratch::new();
    let mirror = scratch.json("pit classic classic --games 40");
    assert_eq!(mirror["score"], 0.5);
    assert_eq!(mirror["elo"], 0.0);
    assert_eq!(mirror["distinct_games"], 20);

    let sweep = scratch.json("pit classic random --games 20");
    assert_eq!(sweep["wins"], 20);
    assert_eq!(sweep["draws"], 0);
    assert_eq!(sweep["losses"], 0);
    assert_eq!(sweep["elo"], json!(null));
    assert!(sweep["score_low"].as_f64() < Some(0.8));
    assert_eq!(sweep["score_high"], 1.0);

    let repeated = scratch.json("pit classic@3 classic@1 --games 100 --openings none");
    assert_eq!(repeated["distinct_games"], 2);
    assert!(repeated["score_low"].as_f64() < Some(0.5));

    let sprt = |threads| {
        scratch.json(&format!(
            "pit classic@4 classic --sprt=0,100 --threads {threads}"
        ))
    };
    let decided = sprt(1);
    assert_eq!(decided, sprt(2));
    assert_eq!(decided["sprt"]["accepted"], "high");
    assert!(decided["games"].as_u64() < Some(1000));
}

#[test]
fn inspect_describes_both_kinds_of_file() {
    let scratch = Scratch::new();
    scratch.run(&format!("train {TINY} --generations 1 --out run"));
    for (file, kind) in [("best.genome", "genome"), ("checkpoint.bin", "checkpoint")] {
        let facts = scratch.json(&format!("inspect run/{file}"));
        assert_eq!(facts["kind"], kind);
        assert_eq!(facts["format_version"], 2);
        assert_eq!(facts["game"], "gomoku");
        assert_eq!(facts["layers"], json!([225, 10, 1]));
        assert_eq!(facts["generation"], 1);
    }
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_build_without_mpi_refuses_to_run_as_several_ranks() {
    let scratch = Scratch::new();
    let output = scratch
        .command("train quick --out run")
        .env("OMPI_COMM_WORLD_SIZE", "2")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--features mpi"));
    assert!(!scratch.path("run").exists());
}
