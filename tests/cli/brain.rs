//! The two binaries that other programs start as their engine.

use crate::scratch::Scratch;
use assert_cmd::cargo::cargo_bin_cmd;
use std::{
    io::{BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

/// A brain that is spoken to a line at a time.
struct Brain {
    process: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Brain {
    /// Starts the classic player, and a game.
    fn start() -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pbrain-evoku"));
        command.arg("classic");
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut brain = Self { process, output };
        brain.send("START 15");
        assert_eq!(brain.reply().unwrap(), "OK");
        brain
    }

    fn send(&mut self, lines: &str) {
        let input = self.process.stdin.as_mut().unwrap();
        input.write_all(format!("{lines}\n").as_bytes()).unwrap();
    }

    /// Asks for a move that may take half an hour, and lets the search get going.
    fn think(&mut self) {
        self.send("INFO timeout_turn 2000000\nTURN 7,7");
        let is_thinking = |line: String| line.starts_with("MESSAGE depth");
        assert!(self.output.by_ref().map(Result::unwrap).any(is_thinking));
        sleep(Duration::from_millis(200));
    }

    /// The next line that is no message.
    fn reply(&mut self) -> Option<String> {
        let mut lines = self.output.by_ref().map(Result::unwrap);
        lines.find(|line| !line.starts_with("MESSAGE "))
    }

    fn finish(mut self) {
        assert!(self.process.wait().unwrap().success());
    }
}

fn without_messages(output: &[u8]) -> Vec<&str> {
    let lines = str::from_utf8(output).unwrap().lines();
    lines.filter(|line| !line.starts_with("MESSAGE ")).collect()
}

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
    let replies = without_messages(&alone.get_output().stdout);
    assert!(replies[0].starts_with("name=\"evoku\""), "{replies:?}");
    assert_eq!(replies.len(), 5, "{replies:?}");
    let mut command = cargo_bin_cmd!("evoku");
    let output = command
        .arg("brain")
        .args(arguments)
        .write_stdin(input)
        .unwrap();
    assert_eq!(without_messages(&output.stdout), replies);
}

#[test]
fn the_game_and_the_protocol_must_agree() {
    let brain = |arguments: &str, input: &str| {
        let mut command = cargo_bin_cmd!("pbrain-evoku");
        command
            .args(arguments.split(' '))
            .write_stdin(input)
            .assert()
    };
    brain("classic --protocol yixin", "INFO rule 2\nSTART 15 15\n").stdout("OK\n");
    brain("classic --game othello", "name\n").stdout("= evoku\n\n");
    brain("classic --protocol NBoard", "ping 1\n").stdout("pong 1\n");
    brain("--game othello --protocol yixin", "").code(2);
    brain("--game draughts", "").code(2);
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
    let mut brain = Brain::start();
    let began = Instant::now();
    brain.send("INFO timeout_turn 30000\nINFO time_left 2000\nTURN 7,7");
    assert!(brain.reply().unwrap().contains(','));
    assert!(began.elapsed() < Duration::from_secs(2));
    brain.finish();
}

#[test]
fn end_stops_a_search_and_no_move_is_printed() {
    let mut brain = Brain::start();
    brain.think();
    brain.send("END");
    assert_eq!(brain.reply(), None);
    brain.finish();
}

#[test]
fn a_stop_a_new_game_in_yixin_board_and_a_closed_pipe_end_a_search_with_a_move() {
    let mut brain = Brain::start();
    brain.send("yxshowinfo");
    for lines in ["yxstop\nRESTART", "INFO time_left 100000000\nstart 15 15"] {
        brain.think();
        brain.send(lines);
        assert!(brain.reply().unwrap().contains(','));
        assert_eq!(brain.reply().unwrap(), "OK");
    }
    brain.think();
    brain.process.stdin = None;
    assert!(brain.reply().unwrap().contains(','));
    brain.finish();
}

#[test]
fn a_shorter_turn_ends_a_search_with_a_move() {
    let mut brain = Brain::start();
    for millis in [0, 500] {
        let began = Instant::now();
        brain.think();
        brain.send(&format!("INFO timeout_turn {millis}"));
        assert!(brain.reply().unwrap().contains(','));
        // The cut in the first game does not hurry the second.
        assert!(began.elapsed() >= Duration::from_millis(millis * 9 / 10));
        brain.send("RESTART");
        assert_eq!(brain.reply().unwrap(), "OK");
    }
    brain.finish();
}

#[test]
#[cfg(target_os = "linux")]
fn it_ponders_only_when_asked_to() {
    let mut brain = Brain::start();
    let tasks = format!("/proc/{}/task", brain.process.id());
    let threads = || std::fs::read_dir(&tasks).unwrap().count();
    let idle = threads();
    for (is_asked, point) in [(0, "7,7"), (1, "0,0")] {
        brain.send(&format!(
            "INFO pondering {is_asked}\nINFO timeout_turn 100\nTURN {point}\nABOUT"
        ));
        brain.reply();
        assert!(brain.reply().unwrap().starts_with("name="));
        assert_eq!(threads(), idle + is_asked);
    }
    brain.finish();
}
