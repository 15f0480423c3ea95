//! The two binaries that speak the Gomocup protocol.

use crate::scratch::Scratch;
use assert_cmd::cargo::cargo_bin_cmd;
use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
    time::{Duration, Instant},
};

#[test]
fn both_binaries_answer_alike() {
    let input: &[u8] = b"about\r\n\xff\xfe\r\nSTART 20\r\nINFO rule 1\r\n\
        BEGIN\r\nturn 9,9\r\nEND\r\nABOUT\r\n";
    let arguments = ["classic", "--depth", "2"];
    let alone = cargo_bin_cmd!("pbrain-evoku")
        .args(arguments)
        .write_stdin(input)
        .assert()
        .success()
        .stderr("");
    let replies = String::from_utf8(alone.get_output().stdout.clone()).unwrap();
    assert!(replies.starts_with("name=\"evoku\""), "{replies}");
    assert_eq!(replies.lines().count(), 5, "{replies}");
    cargo_bin_cmd!("evoku")
        .arg("brain")
        .args(arguments)
        .write_stdin(input)
        .assert()
        .success()
        .stdout(replies);
}

#[test]
fn a_player_without_an_evaluator_is_a_bad_argument() {
    for player in ["random", "no-such-file", "engine:x"] {
        cargo_bin_cmd!("pbrain-evoku")
            .arg(player)
            .assert()
            .code(2)
            .stdout("");
    }
}

#[test]
fn a_genome_says_which_size_it_cannot_play() {
    let scratch = Scratch::new();
    scratch.train("run", "--set network.kind=board --set network.hidden=2");

    let output = cargo_bin_cmd!("pbrain-evoku")
        .arg(scratch.path("run"))
        .write_stdin("START 20\nSTART 15\n")
        .unwrap();
    let replies = String::from_utf8(output.stdout).unwrap();
    assert!(replies.starts_with("ERROR"), "{replies}");
    assert!(replies.contains("size 20"), "{replies}");
    assert!(replies.ends_with("\nOK\n"), "{replies}");
}

#[test]
fn each_reply_is_flushed_and_keeps_to_the_game_clock() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pbrain-evoku"));
    let mut brain = command
        .arg("classic")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = brain.stdin.take().unwrap();
    let mut replies = BufReader::new(brain.stdout.take().unwrap()).lines();

    writeln!(input, "START 15").unwrap();
    assert_eq!(replies.next().unwrap().unwrap(), "OK");

    let began = Instant::now();
    writeln!(
        input,
        "INFO timeout_turn 30000\nINFO time_left 2000\nTURN 7,7"
    )
    .unwrap();
    assert!(replies.next().unwrap().unwrap().contains(','));
    assert!(began.elapsed() < Duration::from_secs(2));
    drop(input);
    assert!(brain.wait().unwrap().success());
}

#[test]
fn end_stops_a_search_and_nothing_is_printed() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pbrain-evoku"));
    let mut brain = command
        .arg("classic")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = brain.stdin.take().unwrap();
    let mut replies = BufReader::new(brain.stdout.take().unwrap()).lines();

    writeln!(input, "START 15\nINFO timeout_turn 30000\nTURN 7,7").unwrap();
    assert_eq!(replies.next().unwrap().unwrap(), "OK");
    std::thread::sleep(Duration::from_millis(400));
    writeln!(input, "END").unwrap();
    assert!(replies.next().is_none());
    assert!(brain.wait().unwrap().success());
}

#[test]
fn a_shorter_turn_ends_a_search_with_a_move() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pbrain-evoku"));
    let mut brain = command
        .arg("classic")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = brain.stdin.take().unwrap();
    let mut replies = BufReader::new(brain.stdout.take().unwrap()).lines();
    let mut send = |text: &str| input.write_all(text.as_bytes()).unwrap();

    for millis in [0, 500] {
        send("START 15\n");
        assert_eq!(replies.next().unwrap().unwrap(), "OK");
        let began = Instant::now();
        send("INFO timeout_turn 60000\nTURN 7,7\n");
        std::thread::sleep(Duration::from_millis(200));
        send(&format!("INFO timeout_turn {millis}\n"));
        assert!(replies.next().unwrap().unwrap().contains(','));
        // The cut in the first game does not hurry the second.
        let expected = Duration::from_millis(millis * 9 / 10)..Duration::from_secs(20);
        assert!(expected.contains(&began.elapsed()), "{:?}", began.elapsed());
    }
    drop(input);
    assert!(brain.wait().unwrap().success());
}
