//! The command line: arguments, printing and exit codes. Each command has a file.
//!
//! A program gets all of it for its own games and strategies by calling [`run`]:
//!
//! ```
//! use evoku::{GameSpec, Registry, game::tictactoe::TicTacToe};
//! use std::process::ExitCode;
//!
//! let mut registry = Registry::new();
//! registry.add_game(GameSpec::new("noughts", TicTacToe::default()).sigmoid_network("board"));
//!
//! // Your `main` would end with `evoku::cli::run(&registry)`. Here the arguments are spelt out.
//! let code = evoku::cli::run_with(&registry, &["noughts", "pit", "random", "random", "--games=2"]);
//! assert_eq!(ExitCode::from(code), ExitCode::SUCCESS);
//! ```

mod analyze;
mod board;
mod brain;
mod compare;
mod export;
mod host;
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
mod progress;
mod rank;
mod referee;
mod report;
mod resume;
mod screen;
mod sweep;
mod train;
mod training;
mod tune;

#[cfg(feature = "python")]
pub(crate) use host::Host;

use crate::{
    Error, ErrorKind, Result,
    core::{
        device::Device,
        engine::{AllowedCommands, EngineOptions},
        registry::Registry,
    },
};
use clap::{
    Parser,
    error::{ContextKind, ContextValue},
};
use output::Answer;
use std::{
    env,
    ffi::{OsStr, OsString},
    process::ExitCode,
};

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
    /// Be the engine of a gomoku or Othello program
    Brain(brain::Args),
    /// Play Russian draughts on another program's board
    Screen(screen::Args),
    /// Print balanced or level openings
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

impl Command {
    fn run(self, mut registry: Registry) -> Result<Answer> {
        registry.engines = Some(EngineOptions::new(interrupt::watch, |text| {
            output::warn(text)
        }));
        // Commands that have `--device` choose for themselves.
        registry.set_device(Device::Cpu);
        let registry = &registry;

        match self {
            Self::Train(args) => train::run(args, registry),
            Self::Resume(args) => resume::run(args, registry),
            Self::Tune(args) => tune::run(args, registry),
            Self::Sweep(args) => sweep::run(args, registry),
            Self::Compare(args) => compare::run(args, registry),
            Self::Pit(args) => pit::run(args, registry),
            Self::Play(args) => play::run(args, registry).map(Answer::from),
            Self::Rank(args) => rank::run(args, registry),
            Self::Report(args) => report::run(args, registry),
            Self::Export(args) => export::run(args, registry),
            Self::Import(args) => import::run(args, registry),
            Self::Inspect(args) => inspect::run(args, registry),
            Self::Analyze(args) => analyze::run(args, registry),
            Self::Brain(args) => brain::run(args, registry).map(Answer::from),
            Self::Screen(args) => screen::run(args, registry).map(Answer::from),
            Self::Openings(args) => openings::run(args, registry).map(Answer::from),
            Self::Perft(args) => perft::run(args, registry),
            Self::Life(args) => life::run(args),
            Self::Completions(args) => Ok(manual::completions(args)),
            Self::Man(args) => manual::man(args),
        }
    }
}

/// Runs the command that the process's arguments name, for the built-in games.
pub fn main() -> ExitCode {
    run(&Registry::built_in())
}

/// Runs the command that the process's arguments name, for the games and strategies of `registry`.
/// Unlike the rest of the library it prints, handles signals, and exits on a malformed argument.
pub fn run(registry: &Registry) -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().collect();
    run_with(registry, &arguments).into()
}

/// Like [`run`], for these arguments, of which the first is the program's name. It returns the exit
/// code. A command sets up the process's threads, so a process can run only one.
pub fn run_with(registry: &Registry, arguments: &[impl AsRef<OsStr>]) -> u8 {
    let command = Command::try_parse_from(arguments.iter().map(AsRef::as_ref))
        .map_err(|error| explain_lookalike(&error).unwrap_or_else(|| error.exit()));
    let mut registry = registry.clone();
    registry.commands = AllowedCommands::asking(input::allows_command);
    finish(command.and_then(|command| command.run(registry)))
}

/// Runs a command for a [`Host`], which has adopted the calling thread, and returns its result.
#[cfg(feature = "python")]
pub(crate) fn call(arguments: &[OsString]) -> Result<serde_json::Value> {
    let command = Command::try_parse_from(arguments).map_err(|error| {
        let message = error.to_string();
        let problem = message.trim_start_matches("error: ").trim_end();
        explain_lookalike(&error).unwrap_or_else(|| Error::argument(problem))
    })?;
    let answer = command.run(Registry::built_in())?;
    answer.ending.map(|()| answer.content)
}

/// Runs `evoku brain` with the process's arguments.
#[doc(hidden)]
pub fn brain_main() -> ExitCode {
    let command = Command::Brain(brain::Standalone::parse().args);
    finish(command.run(Registry::built_in())).into()
}

/// Prints a command's result or its error, and returns the exit code.
fn finish(answer: Result<Answer>) -> u8 {
    let Err(error) = answer.and_then(Answer::print) else {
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

/// `--threads` and `--threats` are spelt alike and have nothing to do with each other. Where a
/// command lacks one of them clap would suggest the other, so this gives a better error.
fn explain_lookalike(error: &clap::Error) -> Option<Error> {
    let Some(ContextValue::String(flag)) = error.get(ContextKind::InvalidArg) else {
        return None;
    };
    let fix = match flag.as_str() {
        "--threads" => "leave it out: the command has no work to share among threads",
        "--threats" => "leave it out; for training, write --set search.threats=true",
        _ => return None,
    };
    let is_unknown = error.kind() == clap::error::ErrorKind::UnknownArgument;
    is_unknown.then(|| Error::argument(format!("this command has no {flag}")).fix(fix))
}
