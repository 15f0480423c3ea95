//! `examples/connect_four.rs`: a registered game gets every command.

use crate::{
    Test, assert_survives_kills, example,
    scratch::{Printed, Scratch, assert_contains, assert_contains_all, in_repository},
};
use serde_json::json;
use std::fs;

pub const TESTS: &[Test] = &[
    ("own_game::fits_in_200_lines", fits_in_200_lines),
    ("own_game::follows_the_rules", follows_the_rules),
    ("own_game::survives_kills", survives_kills),
    ("own_game::is_measured", is_measured),
    ("own_game::is_exported", is_exported),
    ("own_game::is_played", is_played),
    (
        "own_game::is_named_if_unregistered",
        is_named_if_unregistered,
    ),
];

fn connect_four() -> Scratch {
    Scratch::for_program(|| example("connect_four"))
}

/// A folder with a short run in `run`.
fn trained() -> Scratch {
    let scratch = connect_four();
    scratch.train("run", "");
    scratch
}

fn fits_in_200_lines() {
    let source = fs::read_to_string(in_repository("examples/connect_four.rs")).unwrap();
    assert!(source.lines().count() <= 200);
}

fn follows_the_rules() {
    let scratch = connect_four();
    // Nobody wins within six moves, and only a column that has taken all six is full.
    assert_eq!(scratch.json("perft --depth 7")["nodes"], 7u64.pow(7) - 7);

    // A four along the bottom, up a column and along each diagonal.
    for (moves, winning_move) in [
        ("aabbcc", "d"),
        ("gagbgc", "g"),
        ("abbccdcdda", "d"),
        ("gffeededdg", "d"),
    ] {
        let analysis = scratch.json(&format!("analyze classic --depth 1 --moves {moves}"));
        assert_eq!(analysis["move"], winning_move, "{moves}");
        assert_eq!(analysis["score"], 1e9, "{moves}");
    }
    scratch.refuses("analyze --moves aaaaaaa", "move 7");
}

fn survives_kills() {
    assert_survives_kills(&connect_four(), "");
}

fn is_measured() {
    let scratch = trained();

    let facts = scratch.json("inspect run");
    assert_eq!(facts["game"], "connect-four");
    assert_eq!(facts["layers"], json!([42, 4, 1]));
    assert_eq!(facts["generation"], 3);

    // Any evaluator that looks two moves ahead beats random moves.
    let result = scratch.json("pit run random --games 100");
    assert_eq!(result["games"], 100);
    assert!(result["score_low"].as_f64().unwrap() > 0.5);

    let ranking = scratch.run("rank run classic random --games 20");
    assert_contains_all(&ranking, &["connect-four", "run", "classic", "random"]);

    // The second side must block a four along the bottom.
    assert_eq!(scratch.json("analyze run --moves aabbc")["move"], "d");

    fs::remove_file(scratch.path("run/report.html")).unwrap();
    scratch.run("report run");
    assert_contains_all(&scratch.text("run/report.html"), &["connect-four", "<svg"]);
}

fn is_exported() {
    let scratch = trained();
    for file in ["weights.json", "weights.safetensors"] {
        let export = scratch.json(&format!("export run {file}"));
        assert_eq!(export["tensors"]["hidden_weights"], json!([4, 42]));

        scratch.run(&format!("import {file} {file}.genome"));
        assert_eq!(
            scratch.genes(&format!("{file}.genome")),
            scratch.genes("run/best.genome")
        );
    }
}

fn is_played() {
    let scratch = trained();
    let play = |options: &str, lines: &str| -> Printed {
        let command = scratch.command(&format!("play run --seed 1 --level 1 {options}"));
        let mut command = assert_cmd::Command::from_std(command);
        command.write_stdin(lines).unwrap().into()
    };

    let first = play("", "z\nd\nsave opening\n");
    assert_contains(&first.stderr, "write a column from a to g");
    assert_contains(&first.stdout, "White plays");

    // Dropping discs in each column in turn ends any game.
    let lines = "a\nb\nc\nd\ne\nf\ng\n".repeat(6);
    let rest = play("--load opening.txt", &lines);
    assert_contains(&rest.stdout, "Type new, undo, save FILE or quit.");
}

fn is_named_if_unregistered() {
    let own = trained();
    own.run("export run weights.json");
    let built_in = Scratch::new();
    let run = own.path("run");
    let run = shell_words::quote(run.to_str().unwrap());
    for command in [
        format!("inspect {run}/best.genome"),
        format!("inspect {run}/checkpoint.bin"),
        format!("pit {run} classic"),
        format!("play {run}"),
        format!("resume {run}"),
        format!("report {run}"),
        format!("train {run}/config.toml"),
        format!("import {run}/../weights.json imported.genome"),
    ] {
        built_in.refuses(&command, "the game `connect-four` is not registered");
    }

    let gomoku = fs::read(in_repository("tests/fixtures/v1/best.genome")).unwrap();
    own.write("gomoku.genome", gomoku);
    own.refuses(
        "pit gomoku.genome classic",
        "gomoku.genome: the game `gomoku` is not registered",
    );
}
