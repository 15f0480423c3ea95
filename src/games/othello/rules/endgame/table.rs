//! The solver's transposition table, which threads share without a lock.

use super::board::{ALL_DISCS, Board, PASS};
use crate::core::random::mix;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// What is known of a position. Its margin lies from `lower` to `upper`.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub lower: i8,
    pub upper: i8,
    /// The move that reaches `lower`.
    pub square: u8,
    pub empties: u8,
}

impl Entry {
    /// Its `lower` is below every margin, so that no search ends here for want of a move.
    const UNKNOWN: Self = Self {
        lower: -ALL_DISCS as i8 - 2,
        upper: ALL_DISCS as i8,
        square: PASS,
        empties: 0,
    };

    #[inline(always)]
    fn pack(self) -> u64 {
        let bytes = [
            self.lower as u8,
            self.upper as u8,
            self.square,
            self.empties,
        ];
        u32::from_le_bytes(bytes).into()
    }

    #[inline(always)]
    fn unpack(word: u64) -> Self {
        let [lower, upper, square, empties] = (word as u32).to_le_bytes();
        Self {
            lower: lower as i8,
            upper: upper as i8,
            square,
            empties,
        }
    }
}

/// A hash of a position. Its two halves are independent: one chooses the bucket, and all 64 bits
/// of the other must match, so that one position is not taken for another.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub place: usize,
    pub check: u64,
}

impl Key {
    #[inline(always)]
    pub(super) fn of(board: Board) -> Self {
        let own = mix(board.own);
        let other = mix(!board.other);
        Self {
            place: own.wrapping_add(other) as usize,
            check: own ^ other.rotate_left(32),
        }
    }
}

/// An entry, and its key's check XOR the entry. If two threads write at once, the words no longer
/// agree, and the slot matches nothing.
#[derive(Default)]
struct Slot {
    entry: AtomicU64,
    check: AtomicU64,
}

/// The slots that a position may use. They share a cache line.
#[derive(Default)]
#[repr(align(32))]
struct Bucket([Slot; 2]);

pub(super) struct Table(Vec<Bucket>);

impl Table {
    /// A table of at most so many bytes, or a smaller one if the memory is not to be had.
    pub(super) fn new(bytes: usize) -> Self {
        let mut length = 1 << (bytes / size_of::<Bucket>()).max(1).ilog2();
        let mut buckets = Vec::new();
        while length > 1 && buckets.try_reserve_exact(length).is_err() {
            length /= 2;
        }
        buckets.resize_with(length, Bucket::default);
        Self(buckets)
    }

    #[inline(always)]
    fn slots(&self, key: Key) -> &[Slot; 2] {
        &self.0[key.place & (self.0.len() - 1)].0
    }

    #[inline(always)]
    pub(super) fn get(&self, key: Key) -> Entry {
        for slot in self.slots(key) {
            let entry = slot.entry.load(Relaxed);
            if slot.check.load(Relaxed) ^ entry == key.check {
                return Entry::unpack(entry);
            }
        }
        Entry::UNKNOWN
    }

    /// The first slot keeps the position with the most empty squares, which took the most work.
    /// The second takes whatever comes.
    #[inline(always)]
    pub(super) fn put(&self, key: Key, entry: Entry) {
        let [first, second] = self.slots(key);
        let is_larger = entry.empties >= Entry::unpack(first.entry.load(Relaxed)).empties;
        let slot = if is_larger { first } else { second };
        slot.entry.store(entry.pack(), Relaxed);
        slot.check.store(key.check ^ entry.pack(), Relaxed);
    }
}
