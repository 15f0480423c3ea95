//! The examples, run as users run them.
//!
//! Cargo builds no example for `cargo test --test examples`. So their sources are compiled into
//! this program, and a test starts it again with the name of the example that it is to be.

#[path = "../../examples/ask_and_tell.rs"]
mod ask_and_tell;
#[path = "../../examples/connect_four.rs"]
mod connect_four;
#[path = "../../examples/own_strategy.rs"]
mod own_strategy;

mod own_algorithm;
mod own_game;
mod rock_paper_scissors;
#[allow(dead_code)]
#[path = "../cli/scratch.rs"]
mod scratch;

use libtest_mimic::{Arguments, Trial};
use scratch::{Scratch, TINY};
use std::{
    env,
    process::{Command, ExitCode, Termination},
};

const EXAMPLE_VARIABLE: &str = "EVOKU_EXAMPLE";

/// A test's name and its body.
type Test = (&'static str, fn());

fn main() -> ExitCode {
    match env::var(EXAMPLE_VARIABLE).as_deref() {
        Ok("ask_and_tell") => ask_and_tell::main().report(),
        Ok("connect_four") => connect_four::main(),
        Ok("own_strategy") => own_strategy::main(),
        Ok("rock_paper_scissors") => rock_paper_scissors::main(),
        Ok(other) => panic!("there is no example `{other}`"),
        Err(_) => run_tests(),
    }
}

fn run_tests() -> ExitCode {
    let trial = |&(name, body): &Test| {
        Trial::test(name, move || {
            body();
            Ok(())
        })
    };
    let tests = [
        own_game::TESTS,
        own_algorithm::TESTS,
        rock_paper_scissors::TESTS,
    ];
    let tests = tests.into_iter().flatten();
    libtest_mimic::run(&Arguments::from_args(), tests.map(trial).collect()).exit_code()
}

fn example(name: &str) -> Command {
    let mut command = Command::new(env::current_exe().unwrap());
    command.env(EXAMPLE_VARIABLE, name);
    command
}

/// Trains in `run`, kills and resumes it three times, and expects the files of an unbroken run.
fn assert_survives_kills(scratch: &Scratch, settings: &str) {
    scratch.run(&format!(
        "train {TINY} {settings} --out run --generations 1"
    ));
    for _ in 0..3 {
        let mut child = scratch.spawn("resume run --generations 100000");
        scratch.wait_for_more_rows(&mut child);
        child.kill().unwrap();
        child.wait().unwrap();
    }

    let total = scratch.rows() + 3;
    scratch.run(&format!("resume run --generations {total}"));
    scratch.run(&format!(
        "train {TINY} {settings} --out unbroken --generations {total}"
    ));
    scratch.assert_same_run("run", "unbroken");
}
