//! The error for an illegal move, which offers the legal ones.

use super::Notation;
use crate::Error;

/// More moves than this are too many to read in a message.
const MAX_LISTED: usize = 16;

/// States `problem` and lists what can be played instead.
pub(crate) fn refuse<G: Notation>(position: &G, problem: String) -> Error {
    let mut moves = Vec::new();
    position.legal_moves(&mut moves);
    let listed: Vec<String> = moves
        .iter()
        .take(MAX_LISTED)
        .map(|&mv| position.write_move(mv))
        .collect();

    let fix = match moves.len() {
        0 => return Error::notation("the game is over").fix("remove the moves from there on"),
        1 => format!("play {}", listed[0]),
        2..=MAX_LISTED => format!("play one of {}", listed.join(", ")),
        _ => format!("play one of {}, …", listed.join(", ")),
    };
    Error::notation(problem).fix(fix)
}
