//! Finds and numbers the patterns. Nothing about them is judged by hand.
//!
//! A *ray* is what one side sees from an empty cell in one way: up to four cells, each empty or its
//! own, that end at an opposing stone or the wall. It is written in binary, with the nearest cell
//! lowest and a leading 1 that marks the length, so the rays are the numbers from 1 to 31.
//!
//! A pattern is two opposite rays, in either order. Of those 496 pairs, 15 hold no stone and count
//! as one.

use crate::games::gomoku::rules::Line;
use std::{collections::HashMap, sync::LazyLock};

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

/// The number of ways to fill the four cells on either side of a cell.
const SURROUNDINGS: usize = 1 << (4 * REACH);

/// The tables, which are built at first use.
pub(super) static PATTERNS: LazyLock<Patterns> = LazyLock::new(Patterns::find);

/// Every pattern, and the way from a line to its patterns.
pub(super) struct Patterns {
    /// The two rays of each pattern that holds a stone, the higher first, in rising order.
    pub rays: Vec<[usize; 2]>,
    /// The mover's and the waiting side's patterns that can share a cell and a direction. Looking
    /// up both at once halves the work. Flipping an index's lowest bit swaps the two sides.
    pub pairs: Vec<[u16; 2]>,
    /// The index into `pairs` for each result of [`surroundings`].
    pair_indices: Box<[u16; SURROUNDINGS]>,
}

impl Patterns {
    fn find() -> Self {
        let mut rays = Vec::new();
        let mut numbers = [[0; RAYS]; RAYS];
        for high in 1..RAYS {
            for low in 1..=high {
                let has_stone = !high.is_power_of_two() || !low.is_power_of_two();
                if has_stone {
                    rays.push([high, low]);
                    numbers[high][low] = rays.len() as u16;
                    numbers[low][high] = rays.len() as u16;
                }
            }
        }

        let mut pairs = Vec::new();
        let mut known_pairs = HashMap::new();
        let mut pair_indices = Box::new([0; SURROUNDINGS]);
        for (codes, pair_index) in pair_indices.iter_mut().enumerate() {
            let pair = [MOVER, WAITER].map(|side| {
                let before = read_ray(codes, [3, 2, 1, 0], side);
                let after = read_ray(codes, [4, 5, 6, 7], side);
                numbers[before][after]
            });
            if !known_pairs.contains_key(&pair) {
                for entry in [pair, [pair[1], pair[0]]] {
                    known_pairs.entry(entry).or_insert(pairs.len() as u16);
                    pairs.push(entry);
                }
            }
            *pair_index = known_pairs[&pair];
        }

        Self {
            rays,
            pairs,
            pair_indices,
        }
    }

    /// The index into `pairs` of the patterns in these surroundings.
    #[inline(always)]
    pub(super) fn pair_index(&self, surroundings: u16) -> usize {
        usize::from(self.pair_indices[usize::from(surroundings)]) % PAIR_SLOTS
    }

    /// The index into `pairs` of the patterns at a place on a line, with the first side to move.
    #[inline(always)]
    pub(super) fn pair_at(&self, line: Line, place: usize) -> usize {
        self.pair_index(surroundings(line.codes_from(place, REACH) as u64))
    }
}

/// Takes the codes of nine cells in a row and drops the middle one.
#[inline(always)]
pub(super) fn surroundings(codes: u64) -> u16 {
    (codes & 0x00ff | codes >> 2 & 0xff00) as u16
}

/// The ray that `side` sees along these cells of its surroundings, the nearest first.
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
