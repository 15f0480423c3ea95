//! Moves that caused cut-offs elsewhere in the tree: killers by ply, and a history by side.

use super::fixed::MAX_PLY;
use crate::game::Side;

const SLOTS: usize = 1024;

#[derive(Debug, Default)]
pub(super) struct Hints {
    killers: Vec<usize>,
    history: Vec<u32>,
}

impl Hints {
    /// Begins a search: the killers no longer fit their plies, and the history fades.
    pub(super) fn age(&mut self) {
        self.killers.clear();
        self.killers.resize(MAX_PLY + 1, SLOTS);
        self.history.resize(2 * SLOTS, 0);
        self.history.iter_mut().for_each(|count| *count /= 4);
    }

    #[inline(always)]
    pub(super) fn reward(&mut self, side: Side, ply: usize, slot: usize, depth: u8) {
        self.killers[ply] = slot;
        let count = &mut self.history[side.index() * SLOTS + slot % SLOTS];
        *count = count.saturating_add(u32::from(depth) * u32::from(depth));
    }

    #[inline(always)]
    pub(super) fn killer(&self, ply: usize) -> usize {
        self.killers[ply]
    }

    #[inline(always)]
    pub(super) fn history(&self, side: Side, slot: usize) -> u32 {
        self.history[side.index() * SLOTS + slot % SLOTS]
    }
}
