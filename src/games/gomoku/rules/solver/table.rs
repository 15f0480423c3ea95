//! What the search knows of each position, in a table that grows up to a limit.

use super::Cell;
use std::ops::Range;

/// The proof number of a position that the attacker wins.
pub(super) const WON: u32 = 0;
/// The proof number of a position in which the attacker has no win.
pub(super) const NO_WIN: u32 = u32::MAX;

/// A position may take any of so many neighbouring slots.
const BUCKET: usize = 4;
const FIRST_SLOTS: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    pub key: u64,
    /// An estimate of the work that a proof still needs, or [`WON`] or [`NO_WIN`].
    pub proof: u32,
    /// The steps that were spent on it, or 0 in a free slot. The cheapest is replaced first.
    pub work: u32,
    /// Where its moves lie in the solver's list, unless they have been dropped.
    pub edges: Range<u32>,
    /// The longest line that is proven so far.
    pub plies: u16,
    /// Whether some of the attacker's moves are left out.
    pub is_partial: bool,
    /// The first move of that line, unless a search by fours finds the line again.
    pub best: Option<Cell>,
}

impl Node {
    pub(super) fn edge_indices(&self) -> Range<usize> {
        self.edges.start as usize..self.edges.end as usize
    }
}

pub(super) struct Table {
    slots: Vec<Node>,
    filled: usize,
    most_slots: usize,
}

impl Table {
    pub(super) fn new(bytes: usize) -> Self {
        Self {
            slots: vec![Node::default(); FIRST_SLOTS],
            filled: 0,
            // While it doubles, the old slots take half as much again.
            most_slots: bytes / size_of::<Node>() / 3 * 2,
        }
    }

    fn bucket(&self, key: u64) -> Range<usize> {
        let first = key as usize & (self.slots.len() - BUCKET);
        first..first + BUCKET
    }

    pub(super) fn get(&self, key: u64) -> Option<Node> {
        let mut bucket = self.slots[self.bucket(key)].iter();
        bucket.find(|it| it.key == key && it.work > 0).cloned()
    }

    pub(super) fn put(&mut self, node: Node) {
        if 4 * self.filled > self.slots.len() && 2 * self.slots.len() <= self.most_slots {
            self.grow();
        }
        let bucket = self.bucket(node.key);
        let worth = |it: &&mut Node| (it.key != node.key, it.work);
        if let Some(slot) = self.slots[bucket].iter_mut().min_by_key(worth) {
            self.filled += usize::from(slot.work == 0);
            *slot = node;
        }
    }

    /// Doubles the slots, if the system has the memory.
    fn grow(&mut self) {
        let mut slots = Vec::new();
        if slots.try_reserve_exact(2 * self.slots.len()).is_err() {
            self.most_slots = 0;
            return;
        }
        slots.resize(2 * self.slots.len(), Node::default());
        self.filled = 0;
        for node in std::mem::replace(&mut self.slots, slots) {
            if node.work > 0 {
                self.put(node);
            }
        }
    }

    /// Forgets where every node's moves lie.
    pub(super) fn drop_edges(&mut self) {
        self.slots.iter_mut().for_each(|node| node.edges = 0..0);
    }

    /// Forgets all but the wins, which hold whatever a later search may try.
    pub(super) fn keep_wins(&mut self) {
        for node in self.slots.iter_mut().filter(|node| node.proof != WON) {
            *node = Node::default();
            self.filled -= 1;
        }
    }
}
