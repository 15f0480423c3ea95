//! Finds and numbers the patterns. Nothing about them is judged by hand.
//!
//! A *ray* is what one side sees from an empty cell in one way: up to four cells, each empty or its
//! own, that end at an opposing stone or the wall. It is written in binary, with the nearest cell
//! lowest and a leading 1 that marks the length, so the rays are the numbers from 1 to 31.
//!
//! A pattern is two opposite rays, in either order. Of those 496 pairs, 15 hold no stone and count
//! as one.

#[cfg(feature = "gpu")]
use crate::games::gomoku::eval::gpu::codes_of_four_cells;
use crate::games::gomoku::rules::Line;
use std::{array::from_fn, collections::HashMap, sync::LazyLock};

/// How many cells a ray can cover.
pub(super) const REACH: usize = 4;

/// The number of patterns that hold a stone. They are numbered from 1, and 0 is the one with none.
pub(super) const STONE_PATTERNS: usize = 481;

/// A power of two above the number of pattern pairs, so that a remainder spares a bounds check.
pub(super) const PAIR_SLOTS: usize = 2048;

// The codes of a line's cells, once it is seen by the side to move.
const EMPTY: usize = 0;
const MOVER: usize = 1;
const WAITER: usize = 2;

/// One more than the highest ray.
const RAYS: usize = 2 << REACH;

/// The number of ways to fill the four cells on one side of a cell.
const FILLINGS: usize = 1 << (2 * REACH);

/// A power of two above the number of *halves*: the 57 ways in which the two sides' rays can look
/// together along the same four cells.
const HALF_SLOTS: usize = 64;

/// The tables, which are built at first use.
pub(super) static PATTERNS: LazyLock<Patterns> = LazyLock::new(Patterns::find);

/// Every pattern, and the way from a line to its patterns.
pub(super) struct Patterns {
    /// The two rays of each pattern that holds a stone, the higher first, in rising order.
    pub rays: Vec<[usize; 2]>,
    /// The mover's and the waiting side's patterns that can share a cell and a direction. Looking
    /// up both at once halves the work. Flipping an index's lowest bit swaps the two sides.
    pub pairs: Vec<[u16; 2]>,
    /// For the codes of the four cells before a cell, their half's number times [`HALF_SLOTS`].
    halves_before: [u16; FILLINGS],
    /// For the codes of the four cells after a cell, their half's number.
    halves_after: [u16; FILLINGS],
    /// The index into `pairs` for the sum of those two. One table by all eight codes would be
    /// simpler, but too large for the fastest cache.
    pair_indices: [u16; HALF_SLOTS * HALF_SLOTS],
}

impl Patterns {
    fn find() -> Self {
        let mut rays = Vec::new();
        for high in 1..RAYS {
            for low in 1..=high {
                let has_stone = !high.is_power_of_two() || !low.is_power_of_two();
                if has_stone {
                    rays.push([high, low]);
                }
            }
        }
        let number_of = |one: usize, other: usize| {
            let found = rays.binary_search(&[one.max(other), one.min(other)]);
            found.map_or(0, |index| index as u16 + 1)
        };

        let mut halves = Vec::new();
        let mut number_half = |codes: usize, cells: [usize; REACH]| {
            let half = [MOVER, WAITER].map(|side| read_ray(codes, cells, side));
            let known = halves.iter().position(|&other| other == half);
            known.unwrap_or_else(|| {
                halves.push(half);
                halves.len() - 1
            })
        };
        let halves_before = from_fn(|codes| (number_half(codes, [3, 2, 1, 0]) * HALF_SLOTS) as u16);
        let halves_after = from_fn(|codes| number_half(codes, [0, 1, 2, 3]) as u16);

        let mut pairs = Vec::new();
        let mut known_pairs = HashMap::new();
        let mut pair_indices = [0; HALF_SLOTS * HALF_SLOTS];
        for (row, before) in halves.iter().enumerate() {
            for (column, after) in halves.iter().enumerate() {
                let pair = [0, 1].map(|role| number_of(before[role], after[role]));
                if !known_pairs.contains_key(&pair) {
                    for entry in [pair, [pair[1], pair[0]]] {
                        known_pairs.entry(entry).or_insert(pairs.len() as u16);
                        pairs.push(entry);
                    }
                }
                pair_indices[row * HALF_SLOTS + column] = known_pairs[&pair];
            }
        }

        Self {
            rays,
            pairs,
            halves_before,
            halves_after,
            pair_indices,
        }
    }

    /// The index into `pairs` for the middle one of nine cells in a row, whose codes are the lowest
    /// bits of `codes`, with the first side to move.
    #[inline(always)]
    pub(super) fn pair_index(&self, codes: u64) -> usize {
        let before = self.halves_before[codes as usize % FILLINGS];
        let after = self.halves_after[(codes >> (2 * REACH + 2)) as usize % FILLINGS];
        let halves = usize::from(before | after) % self.pair_indices.len();
        usize::from(self.pair_indices[halves]) % PAIR_SLOTS
    }

    /// The three tables of [`Self::pair_index`], as a shader reads them.
    #[cfg(feature = "gpu")]
    pub(super) fn gpu_lookups(&self) -> Vec<u32> {
        let before = codes_of_four_cells().map(|codes| self.halves_before[codes]);
        let after = codes_of_four_cells().map(|codes| self.halves_after[codes]);
        let all = before.chain(after).chain(self.pair_indices);
        all.map(u32::from).collect()
    }

    /// The same for a place on a line.
    #[inline(always)]
    pub(super) fn pair_at(&self, line: Line, place: usize) -> usize {
        self.pair_index(line.codes_from(place, REACH) as u64)
    }
}

/// The ray that `side` sees along these of four cells, the nearest first.
fn read_ray(codes: usize, cells: [usize; REACH], side: usize) -> usize {
    let mut stones = 0;
    for (distance, cell) in cells.into_iter().enumerate() {
        let code = codes >> (2 * cell) & 3;
        if code == side {
            stones |= 1 << distance;
        } else if code != EMPTY {
            return stones | 1 << distance;
        }
    }
    stones | 1 << REACH
}

/// A pattern from left to right: `*` is the empty cell, `X` a black stone, and `O` a white one where
/// a ray is cut short.
pub(super) fn line_of([left, right]: [usize; 2]) -> String {
    let symbol = |ray: usize, distance: usize| {
        if ray >> distance & 1 == 0 {
            '.'
        } else if distance == ray.ilog2() as usize {
            'O'
        } else {
            'X'
        }
    };
    let before = (0..REACH).rev().map(|distance| symbol(left, distance));
    let after = (0..REACH).map(|distance| symbol(right, distance));
    before.chain(['*']).chain(after).collect()
}
