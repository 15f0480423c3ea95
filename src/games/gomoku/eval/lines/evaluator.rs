//! Plays the `lines` and `regions` networks.

use super::{
    accumulator::Accumulator, placement::Placement, quantised::UNIT, regions::RegionAccumulator,
};
use crate::{
    core::{
        eval::{Evaluator, Score, ScoreCache},
        game::{Game, Side},
    },
    games::gomoku::rules::{Cell, Gomoku, Undo},
};

const CACHE_SLOTS: usize = 1 << 14;

/// An accumulator of any network, so that the search is compiled once for them all.
#[derive(Clone)]
pub(super) enum AnyAccumulator {
    Of16(Accumulator<16, 16>),
    Of32(Accumulator<32, 32>),
    Of48(Accumulator<48, 32>),
    Of64(Accumulator<64, 32>),
    Regions(RegionAccumulator),
}

/// Calls a method of the accumulator, whatever its network.
macro_rules! of_any_network {
    ($self:ident.accumulator.$($call:tt)*) => {
        match &mut $self.accumulator {
            AnyAccumulator::Of16(accumulator) => accumulator.$($call)*,
            AnyAccumulator::Of32(accumulator) => accumulator.$($call)*,
            AnyAccumulator::Of48(accumulator) => accumulator.$($call)*,
            AnyAccumulator::Of64(accumulator) => accumulator.$($call)*,
            AnyAccumulator::Regions(accumulator) => accumulator.$($call)*,
        }
    };
}

/// Follows a search lazily. Many positions are settled by the rules or the transposition table and
/// never scored, so a move reaches the accumulator only when a score or a rank is asked for.
#[derive(Clone)]
pub(crate) struct LinesEvaluator {
    pub(super) accumulator: AnyAccumulator,
    /// The moves made that the accumulator has not seen yet.
    pending: Vec<Placement>,
    cache: ScoreCache<CACHE_SLOTS>,
}

impl LinesEvaluator {
    pub(super) fn new(accumulator: AnyAccumulator) -> Self {
        Self {
            accumulator,
            pending: Vec::new(),
            cache: ScoreCache::default(),
        }
    }

    /// The last move stays pending, as its score needs only one view and nothing to take back.
    #[inline(always)]
    fn score_lazily(&mut self, position: &Gomoku) -> Score {
        if let Some(last) = self.pending.pop() {
            self.catch_up();
            self.pending.push(last);
            return of_any_network!(self.accumulator.score_after(&last));
        }
        self.score(position)
    }

    /// Gives the accumulator the moves that it has not seen.
    #[inline(always)]
    fn catch_up(&mut self) {
        for placement in &self.pending {
            of_any_network!(self.accumulator.place(placement));
        }
        self.pending.clear();
    }
}

impl Evaluator<Gomoku> for LinesEvaluator {
    const RANK_IS_SCORE: bool = false;

    #[inline]
    fn score(&mut self, position: &Gomoku) -> Score {
        self.catch_up();
        of_any_network!(self.accumulator.score(position.side_to_move()))
    }

    #[inline]
    fn score_leaf(&mut self, position: &Gomoku) -> Score {
        let key = position.key();
        self.cache.get(key).unwrap_or_else(|| {
            let score = self.score_lazily(position);
            self.cache.put(key, score);
            score
        })
    }

    fn reset(&mut self, position: &Gomoku, _root: Side) {
        of_any_network!(self.accumulator.reset(position));
        self.pending.clear();
        // A key does not tell boards or rules apart.
        self.cache.clear();
    }

    #[inline]
    fn make(&mut self, position: &mut Gomoku, cell: Cell) -> Undo {
        self.pending.push(Placement::new(position, cell));
        position.play_unchecked(cell)
    }

    fn advance(&mut self, position: &mut Gomoku, cell: Cell) {
        self.make(position, cell);
        self.catch_up();
        of_any_network!(self.accumulator.commit());
    }

    #[inline]
    fn unmake(&mut self, position: &mut Gomoku, cell: Cell, undo: Undo) {
        if self.pending.pop().is_none() {
            of_any_network!(self.accumulator.take_back());
        }
        position.undo(cell, undo);
    }

    #[inline]
    fn score_after(&mut self, position: &mut Gomoku, cell: Cell) -> Score {
        self.catch_up();
        let placement = Placement::new(position, cell);
        -of_any_network!(self.accumulator.score_after(&placement))
    }

    #[inline]
    fn rank(&mut self, position: &mut Gomoku, moves: &[Cell], ranks: &mut [Score]) {
        self.catch_up();
        of_any_network!(self.accumulator.rank(position.side_to_move(), moves, ranks));
    }

    fn unit(&self) -> f64 {
        UNIT.into()
    }
}
