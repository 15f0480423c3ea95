//! A run survives signals, kills, damage and a full disk.

use crate::learning::LINES;
use crate::scratch::{Scratch, TINY, succeed};
use rustix::process::{Pid, Signal, kill_process};
use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
    thread::sleep,
    time::Duration,
};

/// Ends the run a little past its checkpoint, and compares it with one that was never stopped.
fn finish_and_compare(scratch: &Scratch, settings: &str) {
    let total = scratch.rows() + 3;
    scratch.run(&format!("resume run --generations {total}"));
    scratch.run(&format!(
        "train {TINY} {settings} --out unbroken --generations {total}"
    ));
    scratch.assert_same_run("run", "unbroken");
}

/// Kills a run so many times, and expects the bytes of an unbroken one.
fn check_kills(settings: &str, kills: u64) {
    let scratch = Scratch::new();
    scratch.run(&format!(
        "train {TINY} {settings} --out run --generations 1"
    ));
    for kill in 0..kills {
        let mut child = scratch.spawn("resume run --generations 100000");
        if kill % 2 == 0 {
            scratch.wait_for_more_rows(&mut child);
        }
        // The pauses are scattered over 40 ms, so that kills fall in every phase of a generation.
        sleep(Duration::from_micros(kill * kill * 7919 % 40_000));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert!(scratch.rows() > 2);
    finish_and_compare(&scratch, settings);
}

#[test]
fn twenty_kills_change_nothing() {
    check_kills("", 20);
}

#[test]
fn kills_change_nothing_in_a_learning_run() {
    check_kills(LINES, 6);
}

#[test]
#[ignore = "slow; .ci/long runs it"]
fn a_hundred_kills_change_nothing_in_a_learning_run() {
    check_kills(LINES, 100);
}

#[test]
fn a_signal_saves_and_exits_130_and_a_running_folder_is_locked() {
    for signal in [Signal::INT, Signal::TERM] {
        let scratch = Scratch::new();
        let mut child = scratch.spawn(&format!("train {TINY} --out run --generations 100000"));
        scratch.wait_for_more_rows(&mut child);
        scratch.fails(1, "resume run", &["another evoku process"]);

        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(
            scratch.json("inspect run/checkpoint.bin")["generation"],
            scratch.rows() - 1
        );
        finish_and_compare(&scratch, "");
    }
}

/// The program, started by a shell after `setup`.
fn after_shell(scratch: &Scratch, setup: &str, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    let script = format!("{setup}; exec \"$0\" {arguments}");
    command
        .args(["-c", &script, env!("CARGO_BIN_EXE_evoku")])
        .current_dir(scratch.path(""));
    command
}

#[test]
fn an_ignored_hangup_stays_ignored() {
    let scratch = Scratch::new();
    let train = format!("train {TINY} --out run --generations 100000 >/dev/null 2>&1");
    let mut child = after_shell(&scratch, "trap '' HUP", &train)
        .spawn()
        .unwrap();
    scratch.wait_for_more_rows(&mut child);

    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    // A run that had heard the signal could save once more, but not three times.
    for _ in 0..3 {
        scratch.wait_for_more_rows(&mut child);
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn ctrl_c_in_a_slow_generation_is_answered_and_gives_it_up() {
    let scratch = Scratch::new();
    let mut command = scratch.command("train draughts --set search.depth=7 --out run --threads 1");
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(notes.any(|line| line.starts_with("Training run")));

    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(notes.any(|line| line.starts_with("Stopping")));
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(scratch.json("inspect run")["generation"], 0);
}

#[test]
fn many_seeds_need_few_open_files() {
    let scratch = Scratch::new();
    let train = format!("train {TINY} --seeds 1..24 --time 0.001ms --threads 1 --out all");
    succeed(&mut after_shell(&scratch, "ulimit -n 20", &train));
    assert!(scratch.path("all/seed-24/checkpoint.bin").exists());
}

#[test]
fn a_damaged_checkpoint_falls_back_to_the_previous_one() {
    let scratch = Scratch::new();
    scratch.run(&format!("train {TINY} --out run --generations 4"));
    scratch.write(
        "run/checkpoint.bin",
        &scratch.read("run/checkpoint.bin")[..100],
    );

    let resumed = succeed(&mut scratch.command("resume run"));
    assert!(resumed.stderr.contains("previous checkpoint"));
    finish_and_compare(&scratch, "");
}

/// A limit on file size fails writes as a full disk does, and needs no privileges.
#[test]
fn a_failed_write_leaves_the_last_checkpoint_whole() {
    let scratch = Scratch::new();
    scratch.run(&format!(
        "train {TINY} --set network.kind=board --out run --generations 2"
    ));
    let before = scratch.read("run/checkpoint.bin");
    let limit = "trap '' XFSZ; ulimit -f 40";
    let output = after_shell(&scratch, limit, "resume run --generations 4")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("checkpoint.bin: cannot write"));
    assert_eq!(scratch.read("run/checkpoint.bin"), before);

    scratch.run("resume run");
    scratch.run(&format!(
        "train {TINY} --set network.kind=board --out unbroken --generations 4"
    ));
    scratch.assert_same_run("run", "unbroken");
}
