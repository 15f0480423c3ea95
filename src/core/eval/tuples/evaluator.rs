//! A tuple network in the form that plays: tables, and each window's index kept move by move.

use super::{
    MOST_FEATURES, TupleBoard,
    layout::{Indices, Layout},
    network::Phase,
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Side},
    simd,
};
use std::{marker::PhantomData, sync::Arc};

/// The score of a weight of 1. Gains and features that add up to 1,040 then stay below the score limit.
pub(crate) const UNIT: f32 = 256.0;

/// A weight of one phase plus 2³² × that of the next, so that one addition sums both.
type Pair = i64;

/// The stages from one phase to the next.
#[derive(Debug)]
struct Span {
    /// For each side that may have just moved.
    entries: [Vec<Pair>; 2],
    features: [Pair; MOST_FEATURES],
}

#[derive(Clone, Debug)]
pub(crate) struct TupleEvaluator<T> {
    layout: Arc<Layout>,
    spans: Arc<[Span]>,
    /// The indices of every position since the last reset.
    line: Vec<Indices>,
    tuple_board: PhantomData<T>,
}

impl Span {
    fn new(layout: &Layout, early: &Phase, late: &Phase) -> Self {
        let pair = |(&early, &late): (&i32, &i32)| Pair::from(early) + (Pair::from(late) << 32);
        let weights: Vec<Pair> = early.tuples.iter().zip(&late.tuples).map(pair).collect();
        let entries = Side::BOTH.map(|side| {
            let (mut entries, mut origin) = (vec![0; layout.padded_entries()], 0);
            for table in &layout.tables {
                for slots in &table.terms {
                    let terms = entries[origin..].iter_mut().zip(&slots[side.index()]);
                    terms.for_each(|(entry, &slot)| *entry += weights[slot as usize]);
                }
                origin += table.entries;
            }
            entries
        });
        let mut features = early.features.iter().zip(&late.features).map(pair);
        Self {
            entries,
            features: std::array::from_fn(|_| features.next().unwrap_or(0)),
        }
    }
}

impl<T: TupleBoard> TupleEvaluator<T> {
    pub(crate) fn new(layout: Arc<Layout>, phases: &[Phase]) -> Self {
        let spans = match phases {
            [only] => [Span::new(&layout, only, only)].into(),
            _ => phases
                .windows(2)
                .map(|ends| Span::new(&layout, &ends[0], &ends[1]))
                .collect(),
        };
        Self {
            layout,
            spans,
            line: Vec::new(),
            tuple_board: PhantomData,
        }
    }

    #[inline(always)]
    fn pieces(position: &T::Game) -> [u64; 2] {
        [
            T::pieces(position, Side::First),
            T::pieces(position, Side::Second),
        ]
    }

    #[inline(always)]
    fn latest(&self) -> &Indices {
        self.line.last().unwrap_or(&self.layout.origins)
    }

    /// Extends the line by a position that differs from the latest as `after` does from `before`.
    #[inline(always)]
    fn push(&mut self, before: [u64; 2], after: [u64; 2]) {
        let mut indices = *self.latest();
        let mut changed = (before[0] ^ after[0]) | (before[1] ^ after[1]);
        while changed != 0 {
            let square = changed.trailing_zeros() as usize;
            let digit = |[first, second]: [u64; 2]| {
                (first >> square & 1) as u16 + 2 * (second >> square & 1) as u16
            };
            let (rise, strides) = (
                digit(after).wrapping_sub(digit(before)),
                &self.layout.strides[square],
            );
            for window in 0..T::WINDOWS {
                indices.0[window] =
                    indices.0[window].wrapping_add(rise.wrapping_mul(strides.0[window]));
            }
            changed &= changed - 1;
        }
        self.line.push(indices);
    }

    #[inline(always)]
    fn worth_to_last_mover(&self, position: &T::Game) -> Score {
        let (stage, features) = simd::dispatch(
            #[inline(always)]
            || (T::stage(position), T::features(position)),
        );
        let progress = stage * self.spans.len();
        let span = &self.spans[progress / T::STAGES];
        let entries = span.entries[(!position.side_to_move()).index()].as_slice();
        let Some(mask) = entries.len().checked_sub(1) else {
            return 0;
        };
        let mut sum: Pair = self.latest().0[..T::WINDOWS]
            .iter()
            .map(|&index| entries[usize::from(index) & mask])
            .sum();
        for (weight, &feature) in span.features.iter().zip(&features[..T::FEATURES]) {
            sum += weight * Pair::from(feature);
        }
        let early = i64::from(sum as i32);
        let (late, stages, share) = (
            (sum - early) >> 32,
            T::STAGES as i64,
            (progress % T::STAGES) as i64,
        );
        ((early * (stages - share) + late * share) / stages) as Score
    }
}

impl<T: TupleBoard> Evaluator<T::Game> for TupleEvaluator<T> {
    #[inline]
    fn score(&mut self, position: &T::Game) -> Score {
        -self.worth_to_last_mover(position)
    }

    fn reset(&mut self, position: &T::Game, _root: Side) {
        self.line.clear();
        self.line.reserve(80);
        self.push([0, 0], Self::pieces(position));
    }

    #[inline]
    fn make(
        &mut self,
        position: &mut T::Game,
        mv: <T::Game as Game>::Move,
    ) -> <T::Game as Game>::Undo {
        let before = Self::pieces(position);
        let undo = position.play_unchecked(mv);
        self.push(before, Self::pieces(position));
        undo
    }

    #[inline]
    fn unmake(
        &mut self,
        position: &mut T::Game,
        mv: <T::Game as Game>::Move,
        undo: <T::Game as Game>::Undo,
    ) {
        position.undo(mv, undo);
        self.line.pop();
    }

    fn unit(&self) -> f64 {
        UNIT.into()
    }
}
