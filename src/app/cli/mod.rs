//! The command line: arguments, printing and exit codes. Each command has a file.
//!
//! A program gets all of it for its own games and strategies by calling [`run`]:
//!
//! ```no_run
//! use evoku::{GameSpec, Registry, game::tictactoe::TicTacToe};
//!
//! fn main() -> std::process::ExitCode {
//!     let mut registry = Registry::new();
//!     registry.add_game(GameSpec::new("noughts", TicTacToe::default()).sigmoid_network("board"));
//!     evoku::cli::run(&registry)
//! }
//! ```

mod analyze;
mod board;
mod brain;
mod compare;
mod consent;
mod engine_flags;
mod export;
mod import;
mod input;
mod inspect;
mod interrupt;
mod life;
mod lookalike;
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
mod referee;
mod report;
mod resume;
mod screen;
mod side;
mod sweep;
mod train;
mod training;
mod tune;
mod tuned_values;

#[cfg(feature = "python")]
pub(crate) use interrupt::request_stop;

use crate::{
    ErrorKind, Result,
    core::{
        device::Device,
        registry::{AllowedCommands, EngineOptions, Registry},
    },
};
use clap::Parser;
use std::{env, ffi::OsString, process::ExitCode};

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
    /// Evolve an engine's parameters, or a player's search settings, in a new run folder
    Tune(tune::Args),
    /// Train every combination of some settings with several seeds, and compare them
    Sweep(sweep::Args),
    /// Tell which groups of runs differ beyond noise
    Compare(compare::Args),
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

/// Runs the command that the process's arguments name, for the built-in games.
pub fn main() -> ExitCode {
    run(&Registry::built_in())
}

/// Runs the command that the process's arguments name, for the games and strategies of `registry`.
/// Unlike the rest of the library it prints, handles signals, and exits on a malformed argument.
pub fn run(registry: &Registry) -> ExitCode {
    run_with(registry, env::args_os().collect()).into()
}

/// Like [`run`], for these arguments, of which the first is the program's name.
pub(crate) fn run_with(registry: &Registry, arguments: Vec<OsString>) -> u8 {
    let mut registry = registry.clone();
    registry.engines = Some(EngineOptions::new(interrupt::watch, |text| {
        output::warn(text)
    }));
    registry.commands = AllowedCommands::asking(consent::ask);
    // Commands that have `--device` choose for themselves.
    registry.set_device(Device::Cpu);
    let registry = &registry;

    let command = match Command::try_parse_from(arguments) {
        Ok(command) => command,
        Err(error) => {
            return exit_code(Err(
                lookalike::explain(&error).unwrap_or_else(|| error.exit())
            ));
        }
    };
    exit_code(match command {
        Command::Train(args) => train::run(args, registry),
        Command::Resume(args) => resume::run(args, registry),
        Command::Tune(args) => tune::run(args, registry),
        Command::Sweep(args) => sweep::run(args, registry),
        Command::Compare(args) => compare::run(args, registry),
        Command::Pit(args) => pit::run(args, registry),
        Command::Play(args) => play::run(args, registry),
        Command::Rank(args) => rank::run(args, registry),
        Command::Report(args) => report::run(args, registry),
        Command::Export(args) => export::run(args, registry),
        Command::Import(args) => import::run(args, registry),
        Command::Inspect(args) => inspect::run(args, registry),
        Command::Analyze(args) => analyze::run(args, registry),
        Command::Brain(args) => brain::run(args, registry),
        Command::Screen(args) => screen::run(args, registry),
        Command::Openings(args) => openings::run(args, registry),
        Command::Perft(args) => perft::run(args, registry),
        Command::Life(args) => life::run(args),
        Command::Completions(args) => manual::completions(args),
        Command::Man(args) => manual::man(args),
    })
}

/// Runs `evoku brain` with the process's arguments.
#[doc(hidden)]
pub fn brain_main() -> ExitCode {
    exit_code(brain::run(
        brain::Standalone::parse().args,
        &Registry::built_in(),
    ))
    .into()
}

fn exit_code(result: Result<()>) -> u8 {
    let Err(error) = result else {
        return 0;
    };
    if error.kind() == ErrorKind::Interrupted {
        return interrupt::EXIT_CODE;
    }
    output::note(format_args!("error: {error}"));
    if error.kind().is_bad_input() {
        BAD_INPUT_EXIT_CODE
    } else {
        1
    }
}
