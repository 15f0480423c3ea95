//! The questions before a game. Each gives `None` at the end of input.

use super::describe_levels;
use crate::{
    Result,
    app::cli::{input, options::parse_level, output, side::parse_side},
    core::{
        game::{Notation, Side},
        registry::{Position, Registry},
        search::Level,
    },
};

pub(super) fn ask_game(registry: &Registry) -> Result<Option<Position>> {
    let names: Vec<&str> = registry.games().map(|game| game.name.as_str()).collect();
    let question = format!("Game: {}", names.join(", "));
    ask(&question, &registry.game(None)?.name, |name| {
        registry.usual_start(Some(name))
    })
}

pub(super) fn ask_side(start: &Position) -> Result<Option<Side>> {
    let [first, second] = start.side_names();
    ask(
        &format!("Your side: {first}, who moves first, or {second}"),
        first,
        |name| side_named(name, start),
    )
}

pub(super) fn ask_level() -> Result<Option<Level>> {
    output::result(describe_levels("How well your opponent plays:"))?;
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

/// The side that `name` stands for in the game of `start`.
pub(super) fn side_named(name: &str, start: &Position) -> Result<Side> {
    parse_side(name, start.side_names(), &start.setup().game)
}
