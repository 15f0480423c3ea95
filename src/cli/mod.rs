//! The command line.

mod life;

use clap::Parser;
use std::process::ExitCode;

#[derive(Parser)]
enum Command {
    /// Run Conway's Game of Life
    Life(life::Args),
}

/// Runs the command that the arguments name.
pub fn main() -> ExitCode {
    let Command::Life(args) = Command::parse();
    life::run(args).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::from(if error.kind().is_bad_input() { 2 } else { 1 })
        },
        |()| ExitCode::SUCCESS,
    )
}
