//! The questions before a game. Each gives `None` at the end of input.

use crate::{
    Error, Result,
    app::cli::{input, options::parse_level, output},
    core::{
        config::{GameKind, Setup, named},
        error::excerpt,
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

fn ask<T>(question: &str, usual: &str, read: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
    while let Some(answer) = input::line(&format!("{question} [{usual}] "))? {
        match read(if answer.is_empty() { usual } else { &answer }) {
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

/// A side by its colour, the colour's first letter, or its place in the order of play.
pub(super) fn side_named(name: &str, setup: Setup) -> Result<Side> {
    let colours = side_names(setup)?;
    let is_named = |side: &Side| {
        let (colour, order) = (colours[side.index()], ["first", "second"][side.index()]);
        [colour, &colour[..1], order]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name.trim()))
    };
    Side::BOTH.into_iter().find(is_named).ok_or_else(|| {
        Error::argument(format!("`{}` is no side in {}", excerpt(name), setup.game)).fix(format!(
            "write {}, {}, first or second",
            colours[0], colours[1]
        ))
    })
}
