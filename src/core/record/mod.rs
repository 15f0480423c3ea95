//! Game records. See `docs/records.md`.

mod format;
pub(crate) mod move_list;

pub(crate) use format::Format;

use crate::core::game::{Game, Outcome};
use std::any::Any;

/// One game of legal moves, in whatever format.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record<G: Game> {
    pub start: G,
    pub moves: Vec<G::Move>,
    /// The first and second side's; empty where the file gives none.
    pub names: [String; 2],
    pub result: Option<Outcome>,
    /// Why the loser forfeited, if it did.
    pub forfeit: Option<String>,
}

/// Lets code for any game hand a value to the format of one game, if that is its game.
pub(crate) fn cast<T: Any>(value: &dyn Any) -> Option<&T> {
    value.downcast_ref()
}
