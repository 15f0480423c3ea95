//! The questions before a game. Each gives `None` at the end of input.

use crate::{
    Result,
    app::cli::{input, options::parse_level, output, side::parse_side},
    core::{
        config::{GameKind, Setup, named},
        game::Side,
        registry::{BuiltIn, with_game},
        search::Level,
    },
};

pub(super) fn ask_game() -> Result<Option<GameKind>> {
    ask(
        "Game: gomoku, othello, draughts or tictactoe",
        "gomoku",
        named,
    )
}

pub(super) fn ask_side(setup: Setup) -> Result<Option<Side>> {
    let [first, second] = side_names(setup)?;
    ask(
        &format!("Your side: {first}, who moves first, or {second}"),
        first,
        |name| side_named(name, setup),
    )
}

pub(super) fn ask_level() -> Result<Option<Level>> {
    ask(
        "Level: 1 to 5",
        &Level::USUAL.number().to_string(),
        parse_level,
    )
}

/// Asks until `read` accepts the answer. An empty answer stands for `default`.
fn ask<T>(question: &str, default: &str, read: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
    while let Some(answer) = input::line(&format!("{question} [{default}] "))? {
        match read(if answer.is_empty() { default } else { &answer }) {
            Ok(value) => return Ok(Some(value)),
            Err(error) => output::note(error),
        }
    }
    Ok(None)
}

fn side_names(setup: Setup) -> Result<[&'static str; 2]> {
    fn of<G: BuiltIn>(_: &G) -> [&'static str; 2] {
        G::SIDE_NAMES
    }
    with_game!(setup, start => Ok(of(&start)))
}

/// The side that `name` stands for in the game of `setup`.
pub(super) fn side_named(name: &str, setup: Setup) -> Result<Side> {
    parse_side(name, side_names(setup)?, setup.game)
}
