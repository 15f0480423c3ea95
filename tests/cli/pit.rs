//! `pit`: its state, its sequential test, and its words about flags.

use crate::scratch::{Scratch, assert_contains, succeed};
use serde_json::json;
use std::{thread::sleep, time::Duration};

const MATCH: &str = "pit classic@2 classic@1 --game othello --epsilon 0.1 --threads 1";

fn stderr_of(scratch: &Scratch, arguments: &str) -> String {
    succeed(&mut scratch.command(arguments)).stderr
}

/// Starts a command, and kills it once `state` holds some results.
fn kill_midway(scratch: &Scratch, arguments: &str) {
    let mut child = scratch.spawn(&format!("{arguments} --games 100000 --state state"));
    let lines = || std::fs::read_to_string(scratch.path("state")).map(|text| text.lines().count());
    while lines().unwrap_or(0) < 6 {
        assert_eq!(child.try_wait().unwrap(), None);
        sleep(Duration::from_millis(1));
    }
    let rival = format!("{arguments} --state state");
    scratch.fails(1, &rival, &["another evoku process"]);
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_killed_match_ends_with_the_result_of_an_unbroken_one() {
    let rank = "rank classic@2 classic@1 random --game othello --threads 1";
    for (command, meetings) in [(MATCH, 1), (rank, 3)] {
        let scratch = Scratch::new();
        kill_midway(&scratch, command);
        let saved = scratch.text("state");
        let games = 2 * (saved.lines().count() / meetings + 5);
        // The kill may as well have torn the last line.
        scratch.write("state", &saved[..saved.len() - 9]);

        let command = format!("{command} --games {games}");
        let unbroken = scratch.run(&format!("{command} --json"));
        let resumed = succeed(&mut scratch.command(&format!("{command} --state state --json")));
        assert_contains(&resumed.stderr, "games are taken from state");
        assert_eq!(resumed.stdout, unbroken);

        let finished = scratch.text("state");
        assert_eq!(finished.lines().count(), 2 + meetings * games / 2);
        assert_eq!(
            scratch.run(&format!("{command} --state state --json")),
            unbroken
        );
        assert_eq!(scratch.text("state"), finished);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_does_not_wait_for_the_games_in_progress() {
    use rustix::process::{Pid, Signal, kill_process};
    let scratch = Scratch::new();
    let mut child = scratch.spawn("pit classic@300ms classic@300ms --threads 1 --state state");
    while !scratch.path("state").exists() {
        sleep(Duration::from_millis(1));
    }
    sleep(Duration::from_millis(300));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(scratch.text("state").lines().count(), 2);
}

#[test]
fn a_match_that_goes_on_records_all_its_games() {
    let scratch = Scratch::new();
    scratch.run(&format!("{MATCH} --games 8 --record whole.txt"));
    scratch.run(&format!("{MATCH} --games 4 --record 4.txt --state state"));
    scratch.run(&format!("{MATCH} --games 8 --record 8.txt --state state"));
    assert_eq!(scratch.text("8.txt"), scratch.text("whole.txt"));
}

#[test]
fn a_state_of_another_match_is_refused_and_kept() {
    let scratch = Scratch::new();
    scratch.write("book", "h8\nh8h9\n");
    let saved = "pit classic random --openings book --games 4 --state state";
    scratch.run(saved);
    let state = scratch.text("state");
    for (from, to, term) in [
        ("classic random", "random classic", "player 1"),
        ("classic", "classic@1", "depth 1"),
        ("classic", "champion-1", "genome"),
        ("--games", "--seed 2 --games", "seed"),
        ("--games", "--rule renju --games", "game"),
        ("--games", "--epsilon 0.1 --games", "epsilon"),
        ("book", "random", "openings"),
        ("--openings book", "--opening-plies 3", "3 random moves"),
        ("pit", "rank random", "player"),
    ] {
        let command = saved.replace(from, to);
        scratch.fails(2, &command, &["state: ", "another match", term]);
    }
    assert_eq!(scratch.text("state"), state);

    scratch.write("state", format!("\u{feff}{}", state.replace('\n', "\r\n")));
    scratch.run(saved);
    for (contents, expected) in [
        (&*state.replacen("[2,2]", "[2,0]", 1), "line 3"),
        ("precious", "not the state of a match"),
    ] {
        scratch.write("state", contents);
        scratch.refuses(saved, expected);
        assert_eq!(scratch.text("state"), contents);
    }

    scratch.write("state", state);
    scratch.write("book", "h8\nh8h7\n");
    scratch.refuses(saved, "openings");
}

#[test]
fn an_sprt_stops_when_nothing_new_can_come() {
    let scratch = Scratch::new();
    let command = "pit classic@1 classic@2 --game tictactoe --sprt --openings none";
    let result = scratch.json(command);
    assert_eq!(result["games"], 2);
    assert_eq!(result["sprt"]["accepted"], json!(null));
    assert_eq!(result["sprt"]["gave_up"], "repeats");
    assert_contains(&scratch.run(command), "would only repeat");
}

#[test]
fn a_seed_that_changes_nothing_draws_a_warning_and_a_shuffle_uses_it() {
    let scratch = Scratch::new();
    let book: String = (1..=15).map(|row| format!("h{row}\n")).collect();
    scratch.write("book", book);
    let command = "pit classic@1 classic@1 --openings book --games 6";
    assert!(!stderr_of(&scratch, command).contains("warning"));
    assert_contains(
        &stderr_of(&scratch, &format!("{command} --seed 2")),
        "--shuffle",
    );

    for (seed, name) in [(2, "a"), (2, "b"), (3, "c")] {
        let shuffled = format!("{command} --shuffle --seed {seed} --record {name}.txt");
        assert!(!stderr_of(&scratch, &shuffled).contains("warning"));
    }
    assert_eq!(scratch.text("a.txt"), scratch.text("b.txt"));
    assert_ne!(scratch.text("a.txt"), scratch.text("c.txt"));
}

#[test]
fn flags_that_do_nothing_or_do_not_exist_say_so() {
    let scratch = Scratch::new();
    for flag in [
        "--shuffle",
        "--time-margin=0",
        "--start-time=1s",
        "--memory=1GB",
        "--engine-log=x",
    ] {
        let notes = stderr_of(&scratch, &format!("pit random random --games 2 {flag}"));
        assert_contains(&notes, "has no effect");
    }
    scratch.fails(
        2,
        "pit classic random --sprt=-1500,-500",
        &["-1000 to 1000"],
    );
    for (command, lookalike) in [
        ("perft --threads 2", "--threats"),
        ("perft --threads=2", "--threats"),
        ("openings --threats", "--threads"),
    ] {
        let output = scratch.command(command).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(
            message.contains("has no") && !message.contains(lookalike),
            "{message}"
        );
    }
}

#[test]
fn a_folder_of_seeds_names_its_runs() {
    let scratch = Scratch::new();
    scratch.train("many", "tictactoe --seeds 1..2");
    let runs = format!("many{0}seed-1, many{0}seed-2", std::path::MAIN_SEPARATOR);
    scratch.refuses("pit many classic", &runs);
}

#[test]
fn times_go_with_the_result_only_when_a_clock_does() {
    let scratch = Scratch::new();
    let command = "pit classic@1 random --game tictactoe --games 2";
    assert_eq!(
        scratch.json(command)["players"][0]["seconds_per_move"],
        json!(null)
    );
    assert_contains(
        &stderr_of(&scratch, command),
        "Mean time a move: classic@1 ",
    );

    let clocked = command.replace("@1", "@5ms");
    for player in scratch.json(&clocked)["players"].as_array().unwrap() {
        assert!(player["seconds_per_move"].as_f64() > Some(0.0));
    }
    assert_contains(&scratch.run(&clocked), "Mean time a move: classic@5ms ");
}
