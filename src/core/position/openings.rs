//! Files of openings.

use super::Position;
use crate::{
    Error, ErrorKind, Result,
    core::{
        game::{MoveIndex, Notation},
        record::{
            move_list::{self, Translate},
            tagged,
        },
        text::read_text,
    },
};
use std::{fs, path::Path};

/// A checkpoint holds a run's openings, and this keeps them a small part of it.
const MOST_MOVES: usize = 2_000_000;
/// Room for that many moves in any notation.
const LARGEST_FILE: u64 = 16 << 20;

/// Every opening of a file. There is at least one, and each leaves a game to play. `missing_fix`
/// says what to do if there is no such file.
pub(crate) fn read_openings(
    path: &Path,
    start: &Position,
    missing_fix: &str,
) -> Result<Vec<Vec<MoveIndex>>> {
    let explain = |error: Error, text: &str| match error.kind() {
        ErrorKind::Unreadable => error.fix(missing_fix),
        _ if is_record(path, text, start) => {
            Error::notation("this is a record of games, not a list of openings")
                .in_file(path)
                .fix("write each opening's moves on a line, as `evoku openings` prints them")
        }
        _ => error.in_file(path),
    };
    if fs::metadata(path).is_ok_and(|file| file.len() > LARGEST_FILE) {
        return Err(explain(too_many(), ""));
    }
    let text = read_text(path, LARGEST_FILE).map_err(|error| explain(error, ""))?;
    start
        .read_openings(&text)
        .map_err(|error| explain(error, &text))
}

/// Whether a file's name or its beginning is that of a game record.
fn is_record(path: &Path, text: &str, start: &Position) -> bool {
    let extension = path.extension().unwrap_or_default();
    let mut formats = start.info().record_formats.iter();
    let after_bracket = text.trim_start().strip_prefix('(');
    formats.any(|format| extension.eq_ignore_ascii_case(format.extension))
        || after_bracket.is_some_and(|rest| rest.trim_start().starts_with(';'))
        || tagged::has_tags(text)
}

/// The openings of a text. They are read in the game's own types, which is many times faster than
/// by index, so that a fault in a long file is found soon.
pub(super) fn read_lines<G: Notation>(
    start: &G,
    text: &str,
    translate: Translate<'_, G>,
) -> Result<Vec<Vec<G::Move>>> {
    let mut openings = Vec::new();
    let mut move_count = 0;
    for (number, line) in move_list::lines(text) {
        let at_line = |error: Error| error.at(format!("line {number}"));
        let mut position = start.clone();
        let moves = move_list::play(&mut position, line, translate).map_err(at_line)?;
        if position.outcome().is_some() {
            let error = Error::notation("this opening is a finished game");
            return Err(at_line(error).fix("shorten or remove the line"));
        }
        move_count += moves.len().max(1);
        if move_count > MOST_MOVES {
            return Err(too_many());
        }
        openings.push(moves);
    }
    if openings.is_empty() {
        return Err(Error::notation("there is no opening").fix("write one opening on each line"));
    }
    Ok(openings)
}

fn too_many() -> Error {
    Error::argument("this is too large for a file of openings").fix(format!(
        "keep to {MOST_MOVES} moves in all, and to {} MiB",
        LARGEST_FILE >> 20
    ))
}
