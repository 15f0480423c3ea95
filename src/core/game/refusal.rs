//! The error for an illegal move, which offers the legal ones.

use super::Notation;
use crate::Error;

/// More moves than this are too many to read in a message.
const MOST_LISTED: usize = 16;

/// States `problem` and lists what can be played instead.
pub(crate) fn refuse<G: Notation>(position: &G, problem: String) -> Error {
    let mut moves = Vec::new();
    position.legal_moves(&mut moves);
    let listed: Vec<String> = moves
        .iter()
        .take(MOST_LISTED)
        .map(|&mv| position.write_move(mv))
        .collect();
    match moves.len() {
        0 => Error::notation("the game is over").fix("remove the moves from there on"),
        1 => Error::notation(problem).fix(format!("play {}", listed[0])),
        2..=MOST_LISTED => {
            Error::notation(problem).fix(format!("play one of {}", listed.join(", ")))
        }
        _ => Error::notation(problem).fix(format!("play one of {}, …", listed.join(", "))),
    }
}
