//! The transposition table: what earlier searches learned about a position.

use super::score;
use crate::core::{eval::Score, game::Game};

const MIN_ENTRIES: usize = 1024;
/// 2^64 divided by the golden ratio, the multiplier of Fibonacci hashing.
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

// Where the fields lie in a packed entry. The score takes the low 32 bits.
const TAG_SHIFT: u32 = 32;
const DEPTH_SHIFT: u32 = 54;
const BOUND_SHIFT: u32 = 62;
const TAG_MASK: usize = (1 << (DEPTH_SHIFT - TAG_SHIFT)) - 1;

/// How an entry's score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// The search failed low: the true score is at most this.
    Upper,
    /// The search failed high: the true score is at least this.
    Lower,
    Exact,
}

/// The result of searching one position to `depth`.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub score: Score,
    pub bound: Bound,
    pub depth: u8,
    /// The best move's [tag](tag_of).
    pub tag: usize,
}

impl Entry {
    /// The depth of a search that followed every line to the end of the game.
    pub(super) const TO_THE_END: u8 = u8::MAX;

    /// An entry for a search of the window from `alpha` to `beta`.
    pub(super) fn new(score: Score, (alpha, beta): (Score, Score), depth: u8, tag: usize) -> Self {
        let bound = if score <= alpha {
            Bound::Upper
        } else if score >= beta {
            Bound::Lower
        } else {
            Bound::Exact
        };
        Self {
            score,
            bound,
            depth,
            tag,
        }
    }

    /// Whether it shows a forced win or loss, which no deeper search can overturn.
    pub(super) fn is_proof(self) -> bool {
        score::is_win(self.score) && self.bound != Bound::Upper
            || score::is_loss(self.score) && self.bound != Bound::Lower
    }

    /// Whether the score answers a search of this window.
    pub(super) fn allows_cutoff(self, alpha: Score, beta: Score) -> bool {
        match self.bound {
            Bound::Upper => self.score <= alpha,
            Bound::Lower => self.score >= beta,
            Bound::Exact => true,
        }
    }
}

/// Pairs of a key and a packed entry, a power of two in number. A new entry always replaces the old
/// one. All zeros is an empty pair, so a new table costs nothing until it is touched.
#[derive(Default)]
pub(super) struct TranspositionTable(Vec<[u64; 2]>);

impl TranspositionTable {
    /// Makes room for about `entries` within `memory` bytes. A table of a suitable size keeps its
    /// contents.
    pub(super) fn prepare(&mut self, entries: u64, memory: usize) {
        let max_entries = 1 << (memory / size_of::<[u64; 2]>()).max(MIN_ENTRIES).ilog2();
        let wanted = (entries.clamp(MIN_ENTRIES as u64, max_entries) as usize).next_power_of_two();
        if self.0.len() < wanted || self.0.len() as u64 > max_entries {
            // The old table is freed first, so that the two never take up memory together.
            self.0 = Vec::new();
            self.0 = vec![[0; 2]; wanted];
        }
    }

    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        // The key is hashed again, because a user's game may have keys that differ in few bits.
        let hash = (key.wrapping_mul(HASH_MULTIPLIER) >> 32) as usize;
        hash & self.0.len().wrapping_sub(1)
    }

    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> Option<Entry> {
        let &[stored_key, data] = self.0.get(self.index(key))?;
        if stored_key != key {
            return None;
        }

        let bound = match data >> BOUND_SHIFT {
            1 => Bound::Upper,
            2 => Bound::Lower,
            3 => Bound::Exact,
            _ => return None,
        };
        Some(Entry {
            score: data as Score,
            bound,
            depth: (data >> DEPTH_SHIFT) as u8,
            tag: (data >> TAG_SHIFT) as usize & TAG_MASK,
        })
    }

    #[inline(always)]
    pub(super) fn put(&mut self, key: u64, entry: Entry) {
        // Bounds are numbered from 1, which leaves 0 for an empty pair.
        let data = u64::from(entry.score as u32)
            | ((entry.tag & TAG_MASK) as u64) << TAG_SHIFT
            | u64::from(entry.depth) << DEPTH_SHIFT
            | (entry.bound as u64 + 1) << BOUND_SHIFT;
        let index = self.index(key);
        if let Some(stored) = self.0.get_mut(index) {
            *stored = [key, data];
        }
    }
}

/// A move's slot is below this.
pub(super) const SLOTS: usize = 1024;

/// The *tag* of `mv` among the `moves` of its position: the number by which the table remembers it.
///
/// A move's [slot](Game::move_slot) is only a hint: two captures may share one, and in a game that
/// defines none all moves do. So a tag also counts the moves with the same slot that are listed
/// earlier, which makes it name one move of its position.
#[inline]
pub(super) fn tag_of<G: Game>(moves: &[G::Move], mv: G::Move) -> usize {
    let slot = G::move_slot(mv) % SLOTS;
    let earlier = with_slot::<G>(moves, slot).take_while(|&other| other != mv);
    slot + SLOTS * earlier.count()
}

/// The move with this tag, among `moves` that are listed as they were for [`tag_of`].
#[inline]
pub(super) fn tagged<G: Game>(moves: &[G::Move], tag: usize) -> Option<G::Move> {
    with_slot::<G>(moves, tag % SLOTS).nth(tag / SLOTS)
}

#[inline(always)]
fn with_slot<G: Game>(moves: &[G::Move], slot: usize) -> impl Iterator<Item = G::Move> {
    let moves = moves.iter().copied();
    moves.filter(move |&mv| G::move_slot(mv) % SLOTS == slot)
}

/// A position in which threat search found no proof.
#[derive(Clone, Copy, Default)]
pub(super) struct Failure {
    pub key: u64,
    /// There is no proof with fewer threatening moves than this. It is 0 in an empty slot.
    pub needs_at_least: u8,
}
