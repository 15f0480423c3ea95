//! The transposition table: what earlier searches learned about a position.

use crate::core::eval::Score;

/// How an entry's score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    AtMost,
    AtLeast,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub score: Score,
    pub bound: Bound,
    pub depth: u8,
    /// The best move's slot.
    pub slot: u16,
}

impl Entry {
    /// An entry for a search of the window from `alpha` to `beta`.
    pub(super) fn new(score: Score, (alpha, beta): (Score, Score), depth: u8, slot: usize) -> Self {
        let bound = match score {
            _ if score <= alpha => Bound::AtMost,
            _ if score >= beta => Bound::AtLeast,
            _ => Bound::Exact,
        };
        Self {
            score,
            bound,
            depth,
            slot: slot as u16,
        }
    }

    /// Whether the score answers a search of this window.
    pub(super) fn settles(self, alpha: Score, beta: Score) -> bool {
        match self.bound {
            Bound::AtMost => self.score <= alpha,
            Bound::AtLeast => self.score >= beta,
            Bound::Exact => true,
        }
    }
}

/// Keys beside packed entries. Plain zeroed words cost nothing until they are touched.
#[derive(Debug, Default)]
pub(super) struct Table(Vec<[u64; 2]>);

impl Table {
    /// Makes room for about `entries` within `memory` bytes. A table that will do keeps its contents.
    pub(super) fn prepare(&mut self, entries: u64, memory: usize) {
        let most = 1 << (memory / size_of::<[u64; 2]>()).max(1024).ilog2();
        let wanted = (entries.clamp(1024, most) as usize).next_power_of_two();
        if self.0.len() < wanted || self.0.len() as u64 > most {
            self.0 = Vec::new();
            self.0 = vec![[0; 2]; wanted];
        }
    }

    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        // A user's game may have keys that differ in a few bits only.
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize & self.0.len().wrapping_sub(1)
    }

    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let &[stored_key, data] = self.0.get(self.index(key))?;
        let bound = match data >> 56 {
            _ if stored_key != key => return None,
            1 => Bound::AtMost,
            2 => Bound::AtLeast,
            3 => Bound::Exact,
            _ => return None,
        };
        Some(Entry {
            score: data as Score,
            bound,
            depth: (data >> 48) as u8,
            slot: (data >> 32) as u16,
        })
    }

    #[inline(always)]
    pub(super) fn put(&mut self, key: u64, entry: Entry) {
        let Entry {
            score,
            bound,
            depth,
            slot,
        } = entry;
        let data = u64::from(score as u32)
            | u64::from(slot) << 32
            | u64::from(depth) << 48
            | (bound as u64 + 1) << 56;
        let index = self.index(key);
        if let Some(stored) = self.0.get_mut(index) {
            *stored = [key, data];
        }
    }
}
