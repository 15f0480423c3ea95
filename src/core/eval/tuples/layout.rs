//! Decides which weight belongs to each of a tuple's contents, and plans the lookup tables. Every
//! genome of a network shares this plan.
//!
//! Contents that a symmetry of the board maps onto each other share one weight, which Lucas calls
//! symmetric sampling. That leaves fewer genes to evolve, and symmetric positions score alike.
//!
//! The tuples along a line overlap, so they are gathered into a window: a whole short line, or half
//! of a long one. A window's table holds the sum of its tuples' weights for each of the window's
//! contents. One lookup then scores them all, and the tables are small enough to stay in the cache.

use super::TupleBoard;
use crate::core::game::Side;
use std::collections::HashMap;

/// The upper limit of [`TupleBoard::WINDOWS`].
const MOST_WINDOWS: usize = 64;
/// A longer line is split into two windows.
const LONGEST_WHOLE_LINE: usize = 6;

/// A number for each window, aligned so that vector instructions can update many at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct WindowIndices(pub [u16; MOST_WINDOWS]);

/// A list of squares whose contents select one weight.
#[derive(Debug)]
pub(super) struct Tuple {
    pub squares: Vec<u8>,
    /// For each side that may have just moved, the slot of each of the contents.
    pub slots: [Vec<WeightSlot>; 2],
}

impl Tuple {
    /// Its contents among each side's pieces. They count in base 3 from the first square: 0 is
    /// empty, 1 the first side's piece and 2 the second's.
    #[inline]
    pub(super) fn contents(&self, pieces: [u64; 2]) -> usize {
        let from_highest = self.squares.iter().rev();
        from_highest.fold(0, |contents, &square| {
            3 * contents + digit(pieces, square.into()) as usize
        })
    }
}

/// What stands on a square, as a digit of some contents.
#[inline(always)]
pub(super) fn digit([first, second]: [u64; 2], square: usize) -> u16 {
    (first >> square & 1) as u16 + 2 * (second >> square & 1) as u16
}

/// The table of one window, and of all those that a symmetry makes equal to it. For each of the
/// window's tuples and each side, it has the slot that is added to each entry.
type WindowTable = Vec<[Vec<WeightSlot>; 2]>;

/// The tuples of a network, and where an evaluator finds their weights.
#[derive(Debug)]
pub(super) struct TupleLayout {
    pub tuples: Vec<Tuple>,
    /// The distinct tables, which lie end to end in an evaluator, each with where it begins.
    pub tables: Vec<(usize, WindowTable)>,
    /// The number of entries in all of them.
    entries: usize,
    /// The [`TupleBoard::gain`] of each of a phase's tuple weights.
    pub gains: Vec<i32>,
    /// Where each window's table begins, which is its entry on an empty board.
    pub origins: WindowIndices,
    /// What a piece of the first side on each square adds to the indices. A piece of the second
    /// side adds twice as much.
    pub strides: Box<[WindowIndices; 64]>,
}

impl TupleLayout {
    pub(super) fn new<G: TupleBoard>(tuple_length: usize, tempo: bool) -> Self {
        let windows = windows::<G>(tuple_length);
        debug_assert_eq!(windows.len(), G::WINDOWS);

        let zeros = WindowIndices([0; MOST_WINDOWS]);
        let mut layout = Self {
            tuples: Vec::new(),
            tables: Vec::new(),
            entries: 0,
            gains: Vec::new(),
            origins: zeros,
            strides: Box::new([zeros; 64]),
        };
        let mut numbers = HashMap::new();
        for (index, (window, tuple_length)) in windows.into_iter().enumerate() {
            let entries = power_of_three(window.len());
            let mut table = Vec::new();
            for (offset, squares) in window.windows(tuple_length).enumerate() {
                let slots: [Vec<WeightSlot>; 2] = Side::BOTH.map(|viewer| {
                    let patterns = patterns::<G>(squares, viewer);
                    patterns
                        .map(|pattern| layout.slot::<G>(pattern, tempo, &mut numbers))
                        .collect()
                });

                // The tuple's contents are the base-3 digits of the entry from `offset` onwards.
                let place_value = power_of_three(offset);
                table.push(slots.each_ref().map(|slots| {
                    (0..entries)
                        .map(|entry| slots[entry / place_value % slots.len()])
                        .collect()
                }));
                let squares = squares.to_vec();
                layout.tuples.push(Tuple { squares, slots });
            }

            let known = layout.tables.iter().find(|(_, known)| *known == table);
            let origin = known.map_or(layout.entries, |&(origin, _)| origin);
            if known.is_none() {
                layout.tables.push((origin, table));
                layout.entries += entries;
            }
            layout.origins.0[index] = origin as u16;
            for (place, &square) in window.iter().enumerate() {
                layout.strides[usize::from(square)].0[index] = power_of_three(place) as u16;
            }
        }
        layout
    }

    /// The slot of one pattern. `numbers` has the weight of each canonical pattern so far, and one
    /// that is new takes the next. `tempo` is whether having the move may matter.
    fn slot<G: TupleBoard>(
        &mut self,
        pattern: TuplePattern,
        tempo: bool,
        numbers: &mut HashMap<TuplePattern, WeightSlot>,
    ) -> WeightSlot {
        let own = canonical::<G>(pattern);
        let opposite = canonical::<G>(for_opponent::<G>(pattern));

        // Without tempo, a pattern is worth to one side exactly what it costs the other, so these
        // two share a weight with opposite signs. If they are the same, it can only be zero.
        if !tempo && own == opposite {
            return ZERO_SLOT;
        }
        let is_negated = !tempo && opposite < own;
        let key = if is_negated { opposite } else { own };
        let number = *numbers.entry(key).or_insert_with(|| {
            self.gains.push(G::gain(key[0]));
            self.gains.len() as WeightSlot - 1
        });
        2 * number + 1 + WeightSlot::from(is_negated)
    }

    /// The entries of all tables, rounded up so that a mask can stand in for a bounds check.
    pub(super) fn padded_entries(&self) -> usize {
        self.entries.next_power_of_two()
    }
}

/// The squares of each window, and the length of the runs of them that are tuples. The lines come
/// before the blocks, and this order fixes that of the genes.
fn windows<G: TupleBoard>(tuple_length: usize) -> Vec<(Vec<u8>, usize)> {
    let mut windows = Vec::new();
    for line in G::lines() {
        let length = tuple_length.clamp(1, line.len());
        if line.len() <= LONGEST_WHOLE_LINE {
            windows.push((line, length));
            continue;
        }
        // Each tuple lies in one half. Both halves run inwards, so that they mirror each other and
        // can share a table.
        let in_first_half = (line.len() + 1 - length).div_ceil(2);
        let second_half = line[in_first_half..].iter().rev().copied().collect();
        windows.push((line[..in_first_half + length - 1].to_vec(), length));
        windows.push((second_half, length));
    }
    for block in G::blocks() {
        let length = block.len();
        windows.push((block, length));
    }
    windows
}

/// A place in a list of signed weights: 0 holds zero, 2n + 1 weight n, and 2n + 2 its negation.
pub(super) type WeightSlot = u32;

/// The slot that always holds zero.
const ZERO_SLOT: WeightSlot = 0;

/// The number of the weight in a slot and its sign, unless the slot holds zero.
pub(super) fn weight_in(slot: WeightSlot) -> Option<(usize, i32)> {
    let place = slot.checked_sub(1)? as usize;
    let sign = if place.is_multiple_of(2) { 1 } else { -1 };
    Some((place / 2, sign))
}

/// A tuple's contents as one side sees them: bitboards of its squares, the own pieces and the
/// others. Patterns compare in this order, and that decides the signs of genes.
type TuplePattern = [u64; 3];

/// The pattern that `viewer` sees for each of the contents of these squares.
fn patterns<G: TupleBoard>(squares: &[u8], viewer: Side) -> impl Iterator<Item = TuplePattern> {
    (0..power_of_three(squares.len())).map(move |contents| {
        let mut pattern = [0; 3];
        for (place, square) in squares.iter().enumerate() {
            pattern[0] |= 1 << square;
            pattern[contents / power_of_three(place) % 3] |= 1 << square;
        }
        match viewer {
            Side::First => pattern,
            Side::Second => for_opponent::<G>(pattern),
        }
    })
}

/// The same pieces as the opponent sees them.
fn for_opponent<G: TupleBoard>([squares, own, other]: TuplePattern) -> TuplePattern {
    [squares, other, own].map(G::from_other_side)
}

/// The least of a pattern's symmetric images, which stands for them all.
fn canonical<G: TupleBoard>(pattern: TuplePattern) -> TuplePattern {
    let [squares, own, other] = pattern.map(G::symmetries);
    let images = squares.zip(own).zip(other);
    images
        .map(|((squares, own), other)| [squares, own, other])
        .fold(pattern, Ord::min)
}

/// The number of contents that `exponent` squares can have, and so the value of that base-3 place.
pub(super) fn power_of_three(exponent: usize) -> usize {
    3usize.pow(exponent as u32)
}
