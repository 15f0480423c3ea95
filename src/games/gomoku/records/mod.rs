//! Gomoku's record formats. See `docs/records.md`.

mod offsets;
pub(crate) mod psq;
pub(crate) mod sgf;
#[cfg(test)]
mod tests;
mod transcript;

pub(crate) use transcript::Transcript;

use super::rules::Gomoku;
use crate::{
    Error, Result,
    core::{
        record::{FoundGame, Record, RecordFormat, pick_game},
        registry::OpeningNotation,
    },
};

pub(super) const SGF: RecordFormat<Gomoku> = RecordFormat {
    extension: "sgf",
    holds_many_games: true,
    holds_setup: true,
    write: sgf::write,
    find: find_in_sgf,
};

pub(super) const PSQ: RecordFormat<Gomoku> = RecordFormat {
    extension: "psq",
    holds_many_games: false,
    holds_setup: false,
    write: psq::write,
    find: find_in_psq,
};

pub(super) const OFFSETS: OpeningNotation<Gomoku> = OpeningNotation {
    translate: offsets::translate,
    write: offsets::write,
};

fn find_in_sgf(text: &str, number: usize) -> Result<FoundGame<Gomoku>> {
    let at_game = move |error: Error| error.at(format!("game {number}"));
    let main_line = pick_game(sgf::main_lines(text)?, number)?;
    let transcript = sgf::read(&main_line).map_err(at_game)?;
    Ok(found_game(transcript, at_game))
}

fn find_in_psq(text: &str, number: usize) -> Result<FoundGame<Gomoku>> {
    let transcript = pick_game([psq::read(text)?], number)?;
    Ok(found_game(transcript, |error| error))
}

fn found_game(
    transcript: Transcript,
    locate: impl Fn(Error) -> Error + 'static,
) -> FoundGame<Gomoku> {
    FoundGame {
        size: Some(transcript.size),
        rule: transcript.rule.map(|rule| rule.to_string()),
        replay: Box::new(move |empty| transcript.replay(empty).map_err(&locate)),
    }
}
