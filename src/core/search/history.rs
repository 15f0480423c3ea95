//! The history heuristic, which assumes that a move that gave a cut-off in one position is good in
//! the similar positions around it. The evaluator's ranking knows nothing of this search.

use crate::core::game::Side;

/// A move's slot is below this.
const SLOTS: usize = 1024;
/// Only so many of the moves that failed before a cut-off are marked down.
const MOST_TRIED: usize = 8;
/// How far a cut-off moves a value towards its limit, for each ply of depth, and at most.
const STEP_PER_PLY: f32 = 0.02;
const LARGEST_STEP: f32 = 0.25;

/// For each side and slot, a value from -1 to 1. It is empty until the full search needs it.
#[derive(Default)]
pub(super) struct History(Vec<[f32; SLOTS]>);

/// The moves tried at a node.
#[derive(Default)]
pub(super) struct Tried {
    first_slots: [u16; MOST_TRIED],
    count: usize,
}

impl Tried {
    pub(super) fn add(&mut self, slot: usize) {
        if let Some(place) = self.first_slots.get_mut(self.count) {
            *place = (slot % SLOTS) as u16;
        }
        self.count += 1;
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }
}

impl History {
    /// Starts afresh, as each move's search does.
    pub(super) fn clear(&mut self) {
        self.0.clear();
        self.0.resize(Side::BOTH.len(), [0.0; SLOTS]);
    }

    #[inline(always)]
    pub(super) fn value(&self, side: Side, slot: usize) -> f32 {
        self.0[side.index()][slot % SLOTS]
    }

    /// Raises the move that gave a cut-off, and lowers those that were tried before it.
    pub(super) fn reward(&mut self, side: Side, best: usize, tried: &Tried, depth: f32) {
        let step = (STEP_PER_PLY * depth).min(LARGEST_STEP);
        let values = &mut self.0[side.index()];
        let failed = tried.first_slots.iter().take(tried.count.saturating_sub(1));
        for &slot in failed {
            let value = &mut values[usize::from(slot)];
            *value += step * (-1.0 - *value);
        }
        let value = &mut values[best % SLOTS];
        *value += step * (1.0 - *value);
    }
}
