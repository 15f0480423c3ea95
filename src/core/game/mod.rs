//! The [`Game`] trait: the rules of a two-player game, as the search and the trainer see them.

pub(crate) mod bits;
pub(crate) mod diagram;
pub(crate) mod grid;
mod move_index;
pub(crate) mod notation;
pub(crate) mod perft;
#[cfg(test)]
pub(crate) mod properties;
pub(crate) mod refusal;
pub(crate) mod rules;
pub(crate) mod side;
pub(crate) mod urgency;

pub(crate) use bits::squares;
pub(crate) use diagram::Piece;
pub use diagram::{Diagram, Look};
pub(crate) use move_index::{MoveIndex, MoveIndexer};
pub use notation::Notation;
pub(crate) use rules::play_line;
pub use rules::{Force, Game, Tactics};
pub use side::{Outcome, Side};
