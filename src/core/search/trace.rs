//! A record of a search, step by step, for people learning minimax.

use crate::core::eval::Score;

/// One step of a search. Scores and windows are for the side to move at the node concerned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step<M> {
    /// The search plays a move, and enters the node after it with this window and depth to go.
    Enter {
        mv: M,
        depth: u8,
        alpha: Score,
        beta: Score,
    },
    /// It takes the move back with this score for the side that played it.
    Leave { score: Score },
    /// The rules alone show that this move wins.
    KnownWin { mv: M },
    /// The last score reached beta, so this many moves go unsearched.
    CutOff { skipped: usize },
}

/// Receives the steps. `()` ignores them, at no cost.
pub(super) trait Tracer<M> {
    /// Whether the steps are wanted. The search then takes no shortcut that would hide one.
    const IS_ON: bool;

    fn note(&mut self, step: Step<M>);
}

impl<M> Tracer<M> for () {
    const IS_ON: bool = false;

    #[inline(always)]
    fn note(&mut self, _step: Step<M>) {}
}

impl<M> Tracer<M> for &mut dyn FnMut(Step<M>) {
    const IS_ON: bool = true;

    fn note(&mut self, step: Step<M>) {
        self(step);
    }
}
