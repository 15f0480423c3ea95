//! Files of openings.

use super::position::Position;
use crate::{
    Error, ErrorKind, Result,
    core::{
        game::{Game, MoveIndex, Notation},
        record::{move_list, tagged},
        text::read_text,
    },
};
use std::{fs, path::Path};

/// A checkpoint holds a run's openings, and this keeps them a small part of it.
const MOST_MOVES: usize = 2_000_000;
/// Room for that many moves in any notation.
const LARGEST_FILE: u64 = 16 << 20;
/// A text this long takes a while to read, so a quick pass looks for its faults first.
const LONG_TEXT: usize = 64 << 10;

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
    read_lines(&text, start).map_err(|error| explain(error, &text))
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

fn read_lines(text: &str, start: &Position) -> Result<Vec<Vec<MoveIndex>>> {
    let at_line = |number: usize| move |error: Error| error.at(format!("line {number}"));
    if text.len() > LONG_TEXT {
        let mut moves = 0;
        for (number, line) in move_list::lines(text) {
            moves += start.opening_length(line).map_err(at_line(number))?.max(1);
            if moves > MOST_MOVES {
                return Err(too_many());
            }
        }
    }

    let mut openings = Vec::new();
    for (number, line) in move_list::lines(text) {
        openings.push(read_opening(start, line).map_err(at_line(number))?);
    }
    if openings.is_empty() {
        return Err(Error::notation("there is no opening").fix("write one opening on each line"));
    }
    Ok(openings)
}

fn read_opening(start: &Position, line: &str) -> Result<Vec<MoveIndex>> {
    let mut position = start.clone();
    let moves = position.play_listed_line(line)?;
    check_unfinished(&position)?;
    Ok(moves)
}

/// Plays a line in the game's own types, and counts its moves.
pub(super) fn length<G: Notation>(
    mut position: G,
    line: &str,
    translate: impl Fn(&str) -> Result<String>,
) -> Result<usize> {
    if line == move_list::NO_MOVES {
        return Ok(0);
    }
    // A spreadsheet quotes its cells.
    let moves = move_list::play(&mut position, &translate(&line.replace('"', " "))?)?;
    check_unfinished(&position)?;
    Ok(moves.len())
}

fn check_unfinished(position: &impl Game) -> Result<()> {
    if position.outcome().is_some() {
        return Err(
            Error::notation("this opening is a finished game").fix("shorten or remove the line")
        );
    }
    Ok(())
}

fn too_many() -> Error {
    Error::argument("this is too large for a file of openings").fix(format!(
        "keep to {MOST_MOVES} moves in all, and to {} MiB",
        LARGEST_FILE >> 20
    ))
}
