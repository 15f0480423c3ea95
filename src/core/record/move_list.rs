//! Text with a game or an opening on each line, in the game's own notation.

use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{
            Notation,
            notation::{play_moves, write_moves},
        },
    },
};

pub(crate) const EXTENSION: &str = "txt";
/// Stands for no moves, since a blank line is skipped.
pub(crate) const NO_MOVES: &str = "-";

/// The lines that hold something, numbered from one and without their comments.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // A spreadsheet adds quotation marks, and separators for its empty cells.
    let is_padding = |c: char| c.is_whitespace() || "\",;\u{feff}".contains(c);
    let contents = text.lines().map(move |line| {
        let before_comment = line.split('#').next().unwrap_or(line);
        before_comment.trim_matches(is_padding)
    });
    (1..).zip(contents).filter(|(_, line)| !line.is_empty())
}

/// Plays one line.
pub(crate) fn play<G: Notation>(position: &mut G, line: &str) -> Result<Vec<G::Move>> {
    if line == NO_MOVES {
        return Ok(Vec::new());
    }
    let moves = play_moves(position, line)?;
    if moves.is_empty() {
        return Err(
            Error::notation(format!("`{}` holds no move", excerpt(line)))
                .fix("write squares as in c3"),
        );
    }
    Ok(moves)
}

pub(crate) fn write<G: Notation>(start: &G, moves: &[G::Move]) -> String {
    if moves.is_empty() {
        return NO_MOVES.to_owned();
    }
    write_moves(start, moves).join(" ")
}
