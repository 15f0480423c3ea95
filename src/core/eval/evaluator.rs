//! The `Evaluator` trait.

use crate::core::game::{Game, Side};

/// A position's worth in an evaluator's own units. Integers make sums exact in any order.
pub type Score = i32;

/// The search clamps an evaluator's scores to ± this, which is below the score of every win.
pub const SCORE_LIMIT: Score = 1 << 29;

/// Scores positions. Only [`Evaluator::score`] is required; the rest lets an evaluator keep state
/// and update it move by move. A clone shares the weights and has state of its own.
pub trait Evaluator<G: Game>: Clone + Send + Sync + 'static {
    /// Whether [`Evaluator::rank`] gives exactly [`Evaluator::score_after`].
    const RANK_IS_SCORE: bool = true;

    /// The worth of the current position to the side to move.
    fn score(&mut self, position: &G) -> Score;

    /// The same as [`Evaluator::score`], for a position in which the search will probably go no
    /// further. An evaluator may then skip the work that only deeper positions need.
    #[doc(hidden)]
    #[inline]
    fn score_leaf(&mut self, position: &G) -> Score {
        self.score(position)
    }

    /// Starts afresh at `position`, for searches on behalf of `root`. Call it before scoring.
    fn reset(&mut self, _position: &G, _root: Side) {}

    /// Plays a legal move, and updates any state that the evaluator keeps.
    #[inline]
    fn make(&mut self, position: &mut G, mv: G::Move) -> G::Undo {
        position.play_unchecked(mv)
    }

    /// Plays a legal move of the game itself. Neither it nor any before it will be taken back.
    #[inline]
    fn advance(&mut self, position: &mut G, mv: G::Move) {
        self.make(position, mv);
    }

    /// Takes back the last move made.
    #[inline]
    fn unmake(&mut self, position: &mut G, mv: G::Move, undo: G::Undo) {
        position.undo(mv, undo);
    }

    /// The worth, to the side that plays it, of the position after a legal move.
    #[inline]
    fn score_after(&mut self, position: &mut G, mv: G::Move) -> Score {
        let undo = self.make(position, mv);
        let score = self.score(position).saturating_neg();
        self.unmake(position, mv, undo);
        score
    }

    /// Gives each move a rank; the search tries the highest first.
    #[inline]
    fn rank(&mut self, position: &mut G, moves: &[G::Move], ranks: &mut [Score]) {
        for (&mv, rank) in moves.iter().zip(ranks) {
            *rank = self.score_after(position, mv);
        }
    }

    /// Like [`Evaluator::rank`], but only the highest rank must be exact. The others may be
    /// estimates, as long as they stay below it.
    #[inline]
    fn rank_highest(&mut self, position: &mut G, moves: &[G::Move], ranks: &mut [Score]) {
        self.rank(position, moves, ranks);
    }

    /// For a training game: adds `bonus` to the output for each piece by which the lead of the side
    /// to move has grown since `root`. Only large tuple networks do.
    #[doc(hidden)]
    fn set_piece_bonus(&mut self, _root: &G, _bonus: f32) {}

    /// The score that stands for an output of 1.
    fn unit(&self) -> f64 {
        1.0
    }
}
