//! Gomoku's record formats. See `docs/records.md`.

mod offsets;
mod psq;
mod rule_name;
mod sgf;
#[cfg(test)]
mod tests;
mod transcript;

use super::rules::Gomoku;
use crate::{
    Error, Result,
    core::{
        record::{FoundGame, Record, RecordFormat, pick_game},
        registry::OpeningNotation,
        text::decode,
    },
};
use transcript::Transcript;

pub(super) const SGF: RecordFormat<Gomoku> = RecordFormat {
    extension: "sgf",
    is_usual: true,
    holds_many_games: true,
    holds_setup: true,
    write: Some(sgf::write),
    find: find_in_sgf,
};

pub(super) const PSQ: RecordFormat<Gomoku> = RecordFormat {
    extension: "psq",
    is_usual: false,
    holds_many_games: false,
    holds_setup: false,
    write: Some(psq::write),
    find: find_in_psq,
};

pub(super) const OFFSETS: OpeningNotation<Gomoku> = OpeningNotation {
    translate: offsets::translate,
    write: offsets::write,
};

fn find_in_sgf(bytes: &[u8], number: usize) -> Result<FoundGame<Gomoku>> {
    let at_game = move |error: Error| error.at(format!("game {number}"));
    Ok(found_game(sgf::read(bytes, number)?, at_game))
}

fn find_in_psq(bytes: &[u8], number: usize) -> Result<FoundGame<Gomoku>> {
    let transcript = pick_game([psq::read(&decode(bytes)?)?], number)?;
    Ok(found_game(transcript, |error| error))
}

fn found_game(
    transcript: Transcript,
    locate: impl Fn(Error) -> Error + 'static,
) -> FoundGame<Gomoku> {
    FoundGame {
        size: Some(transcript.size),
        rule: transcript.rule.map(|rule| rule.to_string()),
        doubt: transcript.doubt.clone().map(&locate),
        note: transcript.restart_line.map(|line| {
            format!(
                "a side passes or stones are set up by line {line}, so the game is read from there"
            )
        }),
        player_list: None,
        replay: Box::new(move |empty| transcript.replay(empty).map_err(&locate)),
    }
}
