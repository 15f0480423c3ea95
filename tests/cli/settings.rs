//! Settings that could mislead, `--from`, and memory that is known in advance.

use crate::scratch::{Scratch, TINY, assert_contains, assert_contains_all, succeed};
use serde_json::Value;

fn dry_run(scratch: &Scratch, options: &str) -> Value {
    scratch.json(&format!("train --dry-run {options}"))
}

fn notes(scratch: &Scratch, options: &str) -> String {
    succeed(&mut scratch.command(&format!("train --dry-run {options}"))).stderr
}

#[test]
fn a_key_with_no_effect_is_named_with_its_line() {
    let scratch = Scratch::new();
    scratch.write("my.toml", "seed = 2\nselection.tournament_size = 5\n");
    let expected = "warning: my.toml: line 2, selection.tournament_size: this has no effect";
    assert_contains(&notes(&scratch, "my.toml"), expected);
}

#[test]
fn large_tuple_networks_round_their_units_and_alone_take_a_piece_bonus() {
    let scratch = Scratch::new();
    let said = |options| notes(&scratch, options);
    assert!(!said("othello-strong").contains("warning"));
    assert!(!said("draughts-strong").contains("warning"));
    assert_contains(
        &said("othello-strong --set network.hidden=17"),
        "same effect as 32",
    );
    assert_contains(
        &said("othello-strong --set network.kind=tuples"),
        "bonus for pieces",
    );
}

#[test]
fn naming_a_game_in_any_way_gives_its_defaults() {
    let scratch = Scratch::new();
    scratch.write("my.toml", "game = 'tic_tac_toe'");
    for (options, name) in [("--set game=othello", "othello"), ("my.toml", "tictactoe")] {
        assert_eq!(dry_run(&scratch, options), dry_run(&scratch, name));
    }
}

#[test]
fn a_run_adopts_the_game_and_network_that_it_starts_from() {
    let scratch = Scratch::new();
    scratch.train("parent", "tictactoe --set network.hidden=3");
    for config in ["", "tictactoe"] {
        let adopted = &dry_run(&scratch, &format!("{config} --from parent"))["config"];
        assert_eq!(adopted["game"], "tictactoe");
        assert_eq!(adopted["network"]["hidden"], 3);
    }
    let said = notes(&scratch, "--from parent --set mutation.sigma=0.25");
    assert_contains_all(&said, &["parent", "mutation.sigma = 0.25"]);
    scratch.refuses(
        "train --from parent --set network.hidden=4",
        "network differs",
    );
}

#[test]
fn a_built_in_name_comes_before_a_folder() {
    let scratch = Scratch::new();
    scratch.train("champion", "tictactoe");
    for (name, is_folder) in [("champion", false), ("./champion", true)] {
        let out = format!("child-{is_folder}");
        scratch.train(&out, &format!("tictactoe --from {name}"));
        let first = scratch.genes(&format!("{out}/champions/000000.genome"));
        assert_eq!(first == scratch.genes("champion/best.genome"), is_folder);
    }
}

#[test]
fn every_run_that_is_started_from_takes_part() {
    let scratch = Scratch::new();
    scratch.train("a", "tictactoe");
    scratch.train("b", "tictactoe --seed 2");
    let child = |out: &str, options: &str| {
        scratch.run(&format!(
            "train tictactoe {TINY} --generations 1 --set strategy.kind=genetic --out {out} {options}"
        ));
        scratch.text(&format!("{out}/metrics.csv"))
    };
    let alone = child("alone", "--from a");
    assert_ne!(child("both", "--from a --from b"), alone);
    // Configs from before this key keep their genes.
    let in_order = "--from a --from b --set population.interleave=false";
    assert_eq!(child("in-order", in_order), alone);
}

#[test]
fn the_estimate_follows_the_genes_and_not_the_evaluators() {
    let scratch = Scratch::new();
    let peak = |size: usize| {
        let options = format!(
            "--threads 1 --set network.kind=stones --set tournament.format=sampled \
             --set population.size={size}"
        );
        dry_run(&scratch, &options)["peak_memory_bytes"]
            .as_u64()
            .unwrap()
    };
    assert!(peak(32) < peak(4096));
    assert!(peak(4096) < 100 << 20);
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_that_cannot_fit_is_refused_at_once() {
    use std::process::Command;

    let scratch = Scratch::new();
    let script = "ulimit -d 100000; exec \"$0\" train tictactoe --threads 1 --out run \
                  --set challenge.games=1000000 --set network.hidden=256 \
                  --set strategy.kind=genetic --set population.size=1000";
    let output = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_evoku")])
        .current_dir(scratch.path(""))
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_contains_all(&message, &["needs about", "`ulimit` allows 98 MiB"]);
    assert_eq!(output.status.code(), Some(2));
    assert!(!scratch.path("run").exists());
}
