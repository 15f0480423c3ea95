//! Othello's protocols: evoku as an engine over GTP and NBoard, and GTP engines as players. See
//! `docs/engines.md`.

mod brain;
mod client;
mod gtp;
mod nboard;
#[cfg(test)]
mod tests;

pub(crate) use client::launch_engine;
#[cfg(any(test, fuzzing))]
pub(crate) use client::moves_in_replies;
pub(crate) use gtp::serve_gtp;
pub(crate) use nboard::serve_nboard;

use crate::{
    Error, Result,
    core::{error::excerpt, game::Notation},
    games::othello::rules::{Move, Othello},
};

/// GTP's colours, in the order of the sides.
const COLOURS: [&str; 2] = ["black", "white"];
/// GTP itself cannot set up an Othello position. This is GRhino's command for it.
const SET_UP_BOARD: &str = "grhino-setup_board";

/// A line's first word in small letters, and the rest.
fn split_word(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_lowercase(), rest.trim())
}

/// Reads one legal move, in any letter case.
fn read_move(position: &Othello, text: &str) -> Result<Move> {
    match position.read_move(&text.to_ascii_lowercase())? {
        (mv, "") => Ok(mv),
        _ => Err(Error::notation(format!(
            "`{}` is not one move",
            excerpt(text)
        ))),
    }
}

/// A move as both protocols write it, such as `F5`. They differ in their word for a pass.
fn write_move(mv: Move, pass: &str) -> String {
    match mv.square() {
        Some(_) => Othello::default().write_move(mv).to_ascii_uppercase(),
        None => pass.to_owned(),
    }
}
