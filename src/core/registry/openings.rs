//! Files of openings.

use super::position::Position;
use crate::{
    Error, ErrorKind, Result,
    core::{
        game::{Game, MoveIndex},
        record::move_list,
        text::read_text,
    },
};
use std::path::Path;

const LARGEST_FILE: u64 = 64 << 20;

/// Every opening of a file. There is at least one, and each leaves a game to play. `missing_fix`
/// says what to do if there is no such file.
pub(crate) fn read_openings(
    path: &Path,
    start: &Position,
    missing_fix: &str,
) -> Result<Vec<Vec<MoveIndex>>> {
    let text = read_text(path, LARGEST_FILE).map_err(|error| match error.kind() {
        ErrorKind::Unreadable => error.fix(missing_fix),
        _ => error,
    })?;
    let mut openings = Vec::new();
    for (number, line) in move_list::lines(&text) {
        let locate = |error: Error| error.at(format!("line {number}")).in_file(path);
        openings.push(read_opening(start, line).map_err(locate)?);
    }
    if openings.is_empty() {
        return Err(Error::notation("there is no opening")
            .in_file(path)
            .fix("write one opening on each line"));
    }
    Ok(openings)
}

fn read_opening(start: &Position, line: &str) -> Result<Vec<MoveIndex>> {
    let mut position = start.clone();
    let moves = position.play_listed_line(line)?;
    if position.outcome().is_some() {
        return Err(
            Error::notation("this opening is a finished game").fix("shorten or remove the line")
        );
    }
    Ok(moves)
}
