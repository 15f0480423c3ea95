//! What `play`, the progress line and the curves say is so.

use crate::scratch::{Printed, Scratch, assert_contains, assert_contains_all};
use assert_cmd::Command;
use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

const SMALL_RUN: &str = "train tictactoe --set population.size=8 --set measure.games=2 --threads 1";

fn play(scratch: &Scratch, options: &str, lines: &str) -> Printed {
    let mut command = Command::from_std(scratch.command(&format!("play {options}")));
    command.write_stdin(lines).unwrap().into()
}

#[test]
fn each_level_says_how_it_is_weakened() {
    let scratch = Scratch::new();
    let printed = play(&scratch, "--game tictactoe --level 3", "");
    assert_contains_all(&printed.stdout, &["level 3 (", "3% of moves at random)"]);
    assert_contains_all(
        &scratch.run("play -h"),
        &[
            "1: 50 nodes a move, and 40% of moves at random",
            "no random moves",
        ],
    );

    for player in ["random", "classic@level1"] {
        let printed = play(&scratch, &format!("{player} --level 5"), "");
        assert_contains(&printed.stderr, "--level has no effect");
    }
}

#[test]
fn a_loaded_game_is_saved_with_its_names() {
    let scratch = Scratch::new();
    scratch.write("club.sgf", "(;GM[4]SZ[15]PB[Alice]PW[Bob];B[hh];W[ii])");
    let lines = "save same\nh9\nsave longer\nundo\nsave again\n";
    play(&scratch, "classic --level 1 --load club.sgf", lines);

    assert_contains(&scratch.text("same.sgf"), "PB[Alice]PW[Bob]");
    assert_contains(
        &scratch.text("longer.sgf"),
        "PW[Bob, then classic, level 1]",
    );
    assert_eq!(scratch.text("again.sgf"), scratch.text("same.sgf"));
}

#[test]
fn the_progress_line_gives_the_generation_of_its_score() {
    let scratch = Scratch::new();
    let options = "--generations 999999 --set measure.every=999999 --out run";
    let mut command = scratch.command(&format!("{SMALL_RUN} {options}"));
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();

    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let line = lines.find(|line| line.as_ref().unwrap().contains("games/s"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_contains(&line.unwrap().unwrap(), " at generation 1 against ");
}

#[test]
fn seeds_are_not_averaged_once_their_lengths_or_opponents_differ() {
    let scratch = Scratch::new();
    let measure = "--set measure.every=1 --set measure.opponent=classic";
    scratch.run(&format!(
        "{SMALL_RUN} {measure} --generations 2 --seeds 1..2 --out all"
    ));
    assert_contains(&scratch.text("all/report.html"), "Mean last score");
    scratch.run("resume all/seed-1 --generations 4");
    assert!(!scratch.text("all/report.html").contains("Mean last score"));

    scratch.run("resume all/seed-2 --generations 4 --set measure.opponent=random");
    let page = scratch.text("all/report.html");
    assert_contains(&page, "until their terms part after generation 2");
    assert!(!page.contains("Mean last score"));
}
