//! Plays the `lines` network.

use super::{
    accumulator::{DynAccumulator, Placement},
    quantised::UNIT,
};
use crate::{
    core::{
        eval::{Evaluator, Score},
        game::{Game, Side},
    },
    games::gomoku::rules::{Cell, Gomoku, Undo},
};

/// Follows a search lazily. Many positions are settled by the rules or the transposition table and
/// never scored, so a move reaches the accumulator only when a score or a rank is asked for.
pub(crate) struct LinesEvaluator {
    accumulator: Box<dyn DynAccumulator>,
    /// The moves made that the accumulator has not seen yet.
    pending: Vec<Placement>,
    /// Whether the accumulator has been given a position.
    is_started: bool,
}

impl LinesEvaluator {
    pub(super) fn new(accumulator: Box<dyn DynAccumulator>) -> Self {
        Self {
            accumulator,
            pending: Vec::new(),
            is_started: false,
        }
    }

    /// Brings the accumulator up to `position`.
    #[inline(always)]
    fn catch_up(&mut self, position: &Gomoku) {
        if !self.is_started {
            self.reset(position, position.side_to_move());
        }
        for placement in &self.pending {
            self.accumulator.place(placement);
        }
        self.pending.clear();
    }
}

impl Clone for LinesEvaluator {
    fn clone(&self) -> Self {
        Self {
            accumulator: self.accumulator.boxed_clone(),
            pending: self.pending.clone(),
            is_started: self.is_started,
        }
    }
}

impl Evaluator<Gomoku> for LinesEvaluator {
    const RANK_IS_SCORE: bool = false;

    #[inline]
    fn score(&mut self, position: &Gomoku) -> Score {
        self.catch_up(position);
        self.accumulator.score(position.side_to_move())
    }

    /// The last move stays pending, as its score needs only one view and nothing to take back.
    #[inline]
    fn score_leaf(&mut self, position: &Gomoku) -> Score {
        if self.is_started
            && let Some(last) = self.pending.pop()
        {
            self.catch_up(position);
            self.pending.push(last);
            return self.accumulator.score_after(&last);
        }
        self.score(position)
    }

    fn reset(&mut self, position: &Gomoku, _root: Side) {
        self.accumulator.reset(position);
        self.pending.clear();
        self.is_started = true;
    }

    #[inline]
    fn make(&mut self, position: &mut Gomoku, cell: Cell) -> Undo {
        self.pending.push(Placement::new(position, cell));
        position.play_unchecked(cell)
    }

    fn advance(&mut self, position: &mut Gomoku, cell: Cell) {
        self.make(position, cell);
        self.catch_up(position);
        self.accumulator.forget_history();
    }

    #[inline]
    fn unmake(&mut self, position: &mut Gomoku, cell: Cell, undo: Undo) {
        if self.pending.pop().is_none() {
            self.accumulator.take_back();
        }
        position.undo(cell, undo);
    }

    #[inline]
    fn score_after(&mut self, position: &mut Gomoku, cell: Cell) -> Score {
        self.catch_up(position);
        let placement = Placement::new(position, cell);
        -self.accumulator.score_after(&placement)
    }

    #[inline]
    fn rank(&mut self, position: &mut Gomoku, moves: &[Cell], ranks: &mut [Score]) {
        self.catch_up(position);
        self.accumulator.rank(position.side_to_move(), moves, ranks);
    }

    fn unit(&self) -> f64 {
        UNIT.into()
    }
}
