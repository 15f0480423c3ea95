//! `evoku play` through a pipe, and the commands that describe the command line.

use crate::scratch::{Scratch, names_in};
use assert_cmd::Command;

/// Plays these lines, and returns stdout and stderr.
fn play(scratch: &Scratch, options: &str, lines: &str) -> (String, String) {
    let command = scratch.command(&format!("play --seed 1 {options}"));
    let output = Command::from_std(command)
        .write_stdin(lines)
        .assert()
        .success()
        .get_output()
        .clone();
    (
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn the_user_moves_first_in_every_game_and_the_end_of_input_ends_it() {
    let scratch = Scratch::new();
    for (game, mv, reply) in [
        ("gomoku", "H8", "White"),
        ("othello", "f5", "White"),
        ("draughts", "c3-d4", "Black"),
        ("tictactoe", "b2", "O"),
    ] {
        let (shown, complaints) = play(
            &scratch,
            &format!("--game {game}"),
            &format!("\u{feff}\r\n {mv}\r\n"),
        );
        assert_eq!(
            (shown.matches(" plays ").count(), complaints.as_str()),
            (1, ""),
            "{shown}"
        );
        assert!(
            shown.contains(&format!("{reply} plays ")) && !shown.contains('\u{1b}'),
            "{shown}"
        );
    }
    assert!(
        play(&scratch, "--side white", "")
            .0
            .contains("Black plays h8.")
    );
    scratch.refuses(
        "play --game tictactoe --side black",
        "--side: `black` is no side",
    );
}

#[test]
fn a_bad_line_is_explained_and_asked_again() {
    let lines = format!(
        "a1\nz9\nudno\nundo\nload nowhere\n{}\nf5\n",
        "x".repeat(10_000)
    );
    let (shown, complaints) = play(&Scratch::new(), "--game othello", &lines);
    for reason in [
        "a1 turns no disc",
        "off the board",
        "did you mean undo?",
        "no move to take back",
        "nowhere.txt: cannot read",
    ] {
        assert!(complaints.contains(reason), "{complaints}");
    }
    assert_eq!(
        (
            complaints.matches("not a square").count(),
            shown.matches("White plays").count()
        ),
        (1, 1)
    );
}

#[test]
fn a_game_is_won_taken_back_saved_and_loaded() {
    let scratch = Scratch::new();
    scratch.write("nearly.txt", "a1 a2 b1 b2");
    let lines = "hint\nc1\nsave won\nsave nearly.txt\nundo\nsave won\nquit\nhint\n";
    let (shown, complaints) = play(&scratch, "--game tictactoe --load nearly.txt", lines);
    assert!(
        shown.contains("[X][X][X]") && shown.contains("X wins") && shown.contains(" O (O)"),
        "{shown}"
    );
    assert_eq!(shown.matches("Hint: c1").count(), 1);
    assert!(complaints.contains("nearly.txt: this file exists already"));
    assert_eq!(scratch.text("won.txt"), "a1 a2 b1 b2\n");

    scratch.write("problem.sgf", "(;SZ[9]AB[aa][bb]AW[cc]PL[W])");
    let (_, complaints) = play(
        &scratch,
        "--load problem.sgf --side white",
        "save copy.psq\nsave copy\n",
    );
    assert!(
        complaints.contains("cannot hold the position")
            && scratch.text("copy.sgf").contains("AB[bb][aa]AW[cc]PL[W]")
    );

    play(&scratch, "--game draughts", "c3-d4\nsave \"my game\"\n");
    assert!(
        play(&scratch, "", "load my game.pdn\n")
            .0
            .contains("White 12, Black 12")
    );
}

#[test]
fn each_level_beats_the_one_below() {
    let scratch = Scratch::new();
    for pair in [
        "classic@1 champion@level1",
        "champion@level2 champion@level1",
        "champion@level3 champion@level2",
    ] {
        assert!(
            scratch.json(&format!("pit {pair} --game draughts --games 20"))["score"].as_f64()
                > Some(0.6),
            "{pair}"
        );
    }
}

#[test]
fn every_command_has_completions_a_manual_page_and_an_example() {
    let scratch = Scratch::new();
    scratch.run("man --out pages");
    let (pages, completions) = (
        names_in(&scratch.path("pages")),
        scratch.run("completions bash"),
    );
    let commands: Vec<_> = pages
        .iter()
        .filter_map(|page| page.strip_prefix("evoku-")?.strip_suffix(".1"))
        .collect();
    assert!(commands.contains(&"train") && scratch.run("man").contains(".TH evoku 1"));
    for command in commands {
        assert!(
            completions.contains(&format!("evoku,{command})")),
            "{command}"
        );
        assert!(
            scratch
                .run(&format!("{command} --help"))
                .contains(&format!("  evoku {command}")),
            "{command}"
        );
    }
}
