//! The command line: arguments, printing and exit codes. Each command has a file.

mod analyze;
mod board;
mod brain;
mod export;
mod import;
mod input;
mod inspect;
mod interrupt;
mod life;
mod manual;
mod openings;
mod options;
mod output;
mod perft;
mod pit;
mod play;
mod players;
mod progress;
mod rank;
mod report;
mod resume;
mod screen;
mod side;
mod train;
mod training;

use crate::{ErrorKind, Result};
use clap::Parser;
use std::process::ExitCode;

/// The exit code for a mistake in the arguments or in a file, as clap uses for its own errors.
const BAD_INPUT_EXIT_CODE: u8 = 2;

/// Evolves board-game evaluators by self-play, and pits them against each other.
#[derive(Parser)]
#[command(
    name = "evoku",
    version,
    after_help = "Start with `evoku train quick`, then `evoku pit RUN classic`."
)]
enum Command {
    /// Evolve a population in a new run folder
    Train(train::Args),
    /// Continue a run from its checkpoint
    Resume(resume::Args),
    /// Play a match between two players
    Pit(pit::Args),
    /// Play a game yourself, in the terminal or the browser
    Play(play::Args),
    /// Rate players by a round-robin
    Rank(rank::Args),
    /// Rebuild a run's report.html
    Report(report::Args),
    /// Write a genome's weights as JSON or safetensors
    Export(export::Args),
    /// Make a genome from JSON or safetensors
    Import(import::Args),
    /// Describe a genome or a checkpoint
    Inspect(inspect::Args),
    /// Find the best move in a position
    Analyze(analyze::Args),
    /// Play gomoku through the Gomocup protocol
    Brain(brain::Args),
    /// Play Russian draughts on another program's board
    Screen(screen::Args),
    /// Print balanced openings
    Openings(openings::Args),
    /// Count the leaves of a game's tree
    Perft(perft::Args),
    /// Run Conway's Game of Life
    Life(life::Args),
    /// Print shell completions
    Completions(manual::Completions),
    /// Print or install the manual
    Man(manual::Man),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    exit_code(match Command::parse() {
        Command::Train(args) => train::run(args),
        Command::Resume(args) => resume::run(args),
        Command::Pit(args) => pit::run(args),
        Command::Play(args) => play::run(args),
        Command::Rank(args) => rank::run(args),
        Command::Report(args) => report::run(args),
        Command::Export(args) => export::run(args),
        Command::Import(args) => import::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::Analyze(args) => analyze::run(args),
        Command::Brain(args) => brain::run(args),
        Command::Screen(args) => screen::run(args),
        Command::Openings(args) => openings::run(args),
        Command::Perft(args) => perft::run(args),
        Command::Life(args) => life::run(args),
        Command::Completions(args) => manual::completions(args),
        Command::Man(args) => manual::man(args),
    })
}

/// Runs `evoku brain` with the process's arguments.
pub fn brain_main() -> ExitCode {
    exit_code(brain::run(brain::Standalone::parse().args))
}

fn exit_code(result: Result<()>) -> ExitCode {
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    if error.kind() == ErrorKind::Interrupted {
        return ExitCode::from(interrupt::EXIT_CODE);
    }
    output::note(format_args!("error: {error}"));
    if error.kind().is_bad_input() {
        ExitCode::from(BAD_INPUT_EXIT_CODE)
    } else {
        ExitCode::FAILURE
    }
}
