//! A tuple network in the form that plays.
//!
//! A move changes few squares, so each window's table index is updated move by move rather than
//! read from the board. A score is one lookup for each window plus the features. It is worked out
//! for the phases before and after the position's stage, and blended linearly between the two.

use super::{
    MOST_FEATURES, TupleBoard,
    layout::{TupleLayout, WindowIndices, digit},
};
use crate::core::{
    eval::{Evaluator, Score},
    game::Side,
    inlined, simd,
};
use std::sync::Arc;

/// The score of a weight of 1. Gains and features that add up to 1,040 then stay below the score
/// limit.
pub(super) const UNIT: f32 = 256.0;

/// One phase's weights, scaled by [`UNIT`].
pub(super) struct Phase {
    /// The signed tuple weights, indexed by [`WeightSlot`](super::layout::WeightSlot).
    pub tuples: Vec<i32>,
    /// A weight for each hand-written feature.
    pub features: Vec<i32>,
}

/// The number of positions for which room is made in advance, so that a search seldom allocates.
const RESERVED_PLIES: usize = 80;

/// A weight of one phase plus 2³² × that of the next, so that one addition sums both.
type WeightPair = i64;

/// The early and the late part of a sum of pairs. A negative early part has borrowed from the
/// high half, so it is subtracted before the shift.
#[inline(always)]
fn unpack(pair: WeightPair) -> (i64, i64) {
    let early = i64::from(pair as i32);
    let late = (pair - early) >> 32;
    (early, late)
}

/// The weights for the stages from one phase to the next.
#[derive(Debug)]
struct Span {
    /// All tables end to end, for each side that may have just moved.
    entries: [Vec<WeightPair>; 2],
    features: [WeightPair; MOST_FEATURES],
}

/// Scores positions with one genome's weights. Clones share the tables.
#[derive(Clone, Debug)]
pub(crate) struct TupleEvaluator {
    layout: Arc<TupleLayout>,
    spans: Arc<[Span]>,
    has_features: bool,
    /// The indices of every position since the last reset.
    line: Vec<WindowIndices>,
}

impl Span {
    fn new(layout: &TupleLayout, early: &Phase, late: &Phase) -> Self {
        let pair = |(&early, &late): (&i32, &i32)| i64::from(early) + (i64::from(late) << 32);
        let weights: Vec<WeightPair> = early.tuples.iter().zip(&late.tuples).map(pair).collect();
        let entries = Side::BOTH.map(|side| fill_tables(layout, &weights, side));

        let mut features = [0; MOST_FEATURES];
        for (feature, weights) in early.features.iter().zip(&late.features).enumerate() {
            features[feature] = pair(weights);
        }
        Self { entries, features }
    }
}

/// Every table's entries, each the sum of the weights that its window's tuples select.
fn fill_tables(layout: &TupleLayout, weights: &[WeightPair], last_mover: Side) -> Vec<WeightPair> {
    let mut entries = vec![0; layout.padded_entries()];
    for &(origin, ref table) in &layout.tables {
        for slots in table {
            for (entry, &slot) in
                inlined::zip(entries[origin..].iter_mut(), &slots[last_mover.index()])
            {
                *entry += weights[slot as usize];
            }
        }
    }
    entries
}

impl TupleEvaluator {
    pub(super) fn new(layout: Arc<TupleLayout>, phases: &[Phase]) -> Self {
        // A single phase is both ends of one span.
        let ends = phases.windows(phases.len().min(2));
        let spans = ends
            .map(|ends| Span::new(&layout, &ends[0], &ends[ends.len() - 1]))
            .collect();
        Self {
            layout,
            spans,
            has_features: phases.iter().any(|phase| !phase.features.is_empty()),
            line: Vec::new(),
        }
    }

    /// The indices of the current position, or of an empty board before the first reset.
    #[inline(always)]
    fn latest(&self) -> &WindowIndices {
        self.line.last().unwrap_or(&self.layout.origins)
    }

    /// Extends the line by a position that differs from the latest as `after` does from `before`.
    #[inline(always)]
    fn push<G: TupleBoard>(&mut self, before: [u64; 2], after: [u64; 2]) {
        let mut indices = *self.latest();
        let mut changed = (before[0] ^ after[0]) | (before[1] ^ after[1]);
        while changed != 0 {
            let square = changed.trailing_zeros() as usize;
            // A digit may fall. Wrapping arithmetic then subtracts the strides.
            let change = digit(after, square).wrapping_sub(digit(before, square));
            let strides = &self.layout.strides[square];
            for window in 0..G::WINDOWS {
                indices.0[window] =
                    indices.0[window].wrapping_add(change.wrapping_mul(strides.0[window]));
            }
            changed &= changed - 1;
        }
        self.line.push(indices);
    }
}

impl<G: TupleBoard> Evaluator<G> for TupleEvaluator {
    #[inline]
    fn score(&mut self, position: &G) -> Score {
        let (stage, features) = simd::dispatch!(match self.has_features {
            true => (position.stage(), Some(position.features())),
            false => (position.stage(), None),
        });

        // The quotient by `STAGES` picks the span, and the remainder is the way through it.
        let progress = stage * self.spans.len();
        let span = &self.spans[progress / G::STAGES];
        let entries = span.entries[(!position.side_to_move()).index()].as_slice();

        // The length is a power of two, so the mask changes no index but saves a bounds check.
        let Some(mask) = entries.len().checked_sub(1) else {
            return 0;
        };
        let mut sum: WeightPair = 0;
        for &index in &self.latest().0[..G::WINDOWS] {
            sum += entries[usize::from(index) & mask];
        }
        if let Some(features) = features {
            for (weight, &feature) in inlined::zip(&span.features, &features[..G::FEATURES.len()]) {
                sum += weight * WeightPair::from(feature);
            }
        }

        let (early, late) = unpack(sum);
        let stages = G::STAGES as i64;
        let late_share = (progress % G::STAGES) as i64;
        let for_last_mover = (early * (stages - late_share) + late * late_share) / stages;
        -(for_last_mover as Score)
    }

    fn reset(&mut self, position: &G, _root: Side) {
        self.line.clear();
        self.line.reserve(RESERVED_PLIES);
        self.push::<G>([0, 0], position.both_sides());
    }

    #[inline]
    fn make(&mut self, position: &mut G, mv: G::Move) -> G::Undo {
        let before = position.both_sides();
        let undo = position.play_unchecked(mv);
        self.push::<G>(before, position.both_sides());
        undo
    }

    #[inline]
    fn unmake(&mut self, position: &mut G, mv: G::Move, undo: G::Undo) {
        position.undo(mv, undo);
        self.line.pop();
    }

    fn unit(&self) -> f64 {
        UNIT.into()
    }
}
