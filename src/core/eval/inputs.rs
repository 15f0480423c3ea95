//! The `Inputs` trait: a position as a list of numbers.

use crate::core::game::{Game, Side};

/// A game whose positions can be fed to a [`SigmoidNetwork`](super::SigmoidNetwork).
pub trait Inputs: Game {
    /// The number of inputs.
    const INPUTS: usize;

    /// Calls `set` with the index and value of each input that is not 0, as `side` sees the
    /// position: typically 1 for its own pieces and -1 for the opponent's.
    fn inputs(&self, side: Side, set: impl FnMut(usize, i8));
}
