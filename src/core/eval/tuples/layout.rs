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

/// The table of one window, and of all those that a symmetry makes equal to it.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct WindowTable {
    pub entries: usize,
    /// For each of the window's tuples and each side, the slot that it adds to each entry.
    pub tuple_slots: Vec<[Vec<WeightSlot>; 2]>,
}

/// The tuples of a network, and where an evaluator finds their weights.
#[derive(Debug)]
pub(super) struct TupleLayout {
    pub tuples: Vec<Tuple>,
    /// The distinct tables, which lie end to end in an evaluator.
    pub tables: Vec<WindowTable>,
    /// The [`TupleBoard::gain`] of each of a phase's tuple weights.
    pub gains: Vec<i32>,
    /// Where each window's table begins, which is its entry on an empty board.
    pub origins: WindowIndices,
    /// What a piece of the first side on each square adds to the indices. A piece of the second
    /// side adds twice as much.
    pub strides: Box<[WindowIndices; 64]>,
}

/// Squares that are scored by one lookup. Each run of `tuple_length` of them is a tuple.
struct Window {
    squares: Vec<u8>,
    tuple_length: usize,
}

impl TupleLayout {
    pub(super) fn new<G: TupleBoard>(tuple_length: usize, tempo: bool) -> Self {
        let windows = windows::<G>(tuple_length);
        debug_assert_eq!(windows.len(), G::WINDOWS);

        let zeros = WindowIndices([0; MOST_WINDOWS]);
        let mut layout = Self {
            tuples: Vec::new(),
            tables: Vec::new(),
            gains: Vec::new(),
            origins: zeros,
            strides: Box::new([zeros; 64]),
        };
        let mut numbering = WeightNumbering::new(tempo);
        for (index, window) in windows.iter().enumerate() {
            let table = layout.add_tuples::<G>(window, &mut numbering);
            layout.origins.0[index] = layout.add_table(table) as u16;
            for (place, &square) in window.squares.iter().enumerate() {
                layout.strides[usize::from(square)].0[index] = power_of_three(place) as u16;
            }
        }
        layout.gains = numbering.gains::<G>();
        layout
    }

    /// Adds a window's tuples, and returns the table that sums them.
    fn add_tuples<G: TupleBoard>(
        &mut self,
        window: &Window,
        numbering: &mut WeightNumbering,
    ) -> WindowTable {
        let entries = power_of_three(window.squares.len());
        let mut tuple_slots = Vec::new();
        for (offset, squares) in window.squares.windows(window.tuple_length).enumerate() {
            let slots = Side::BOTH.map(|side| numbering.slots::<G>(squares, side));

            // The tuple's contents are the base-3 digits of the entry from `offset` onwards.
            let place_value = power_of_three(offset);
            let by_entry = |slots: &Vec<WeightSlot>| {
                (0..entries)
                    .map(|entry| slots[entry / place_value % slots.len()])
                    .collect()
            };
            tuple_slots.push(slots.each_ref().map(by_entry));
            self.tuples.push(Tuple {
                squares: squares.to_vec(),
                slots,
            });
        }
        WindowTable {
            entries,
            tuple_slots,
        }
    }

    /// Adds a table unless an equal one is there already, and returns where it begins.
    fn add_table(&mut self, table: WindowTable) -> usize {
        let mut origin = 0;
        for known in &self.tables {
            if *known == table {
                return origin;
            }
            origin += known.entries;
        }
        self.tables.push(table);
        origin
    }

    /// The entries of all tables, rounded up so that a mask can stand in for a bounds check.
    pub(super) fn padded_entries(&self) -> usize {
        self.tables
            .iter()
            .map(|table| table.entries)
            .sum::<usize>()
            .next_power_of_two()
    }
}

/// The windows of the lines, then those of the blocks. This order fixes the order of the genes.
fn windows<G: TupleBoard>(tuple_length: usize) -> Vec<Window> {
    let mut windows = Vec::new();
    for line in G::lines() {
        let tuple_length = tuple_length.clamp(1, line.len());
        for squares in split(line, tuple_length) {
            windows.push(Window {
                squares,
                tuple_length,
            });
        }
    }
    for squares in G::blocks() {
        windows.push(Window {
            tuple_length: squares.len(),
            squares,
        });
    }
    windows
}

/// Splits a line into windows that hold each of its tuples once. Both halves of a long line run
/// inwards, so that they mirror each other and can share a table.
fn split(line: Vec<u8>, length: usize) -> Vec<Vec<u8>> {
    if line.len() <= LONGEST_WHOLE_LINE {
        return vec![line];
    }
    let in_first_half = (line.len() + 1 - length).div_ceil(2);
    vec![
        line[..in_first_half + length - 1].to_vec(),
        line[in_first_half..].iter().rev().copied().collect(),
    ]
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

/// A tuple's contents as one side sees them, in bitboards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct TupleContents {
    // They compare field by field, and that decides the signs of genes: keep this order.
    squares: u64,
    own: u64,
    other: u64,
}

impl TupleContents {
    /// The pattern that the first side sees when `squares` have these `contents`.
    fn new(squares: &[u8], contents: usize) -> Self {
        let mut pattern = Self {
            squares: 0,
            own: 0,
            other: 0,
        };
        for (place, square) in squares.iter().enumerate() {
            let bit = 1 << square;
            pattern.squares |= bit;
            match contents / power_of_three(place) % 3 {
                1 => pattern.own |= bit,
                2 => pattern.other |= bit,
                _ => {}
            }
        }
        pattern
    }

    /// The same pieces as the opponent sees them.
    fn for_opponent<G: TupleBoard>(self) -> Self {
        Self {
            squares: G::from_other_side(self.squares),
            own: G::from_other_side(self.other),
            other: G::from_other_side(self.own),
        }
    }

    /// The least of the pattern's symmetric images, which stands for them all.
    fn canonical<G: TupleBoard>(self) -> Self {
        G::symmetries(self.squares)
            .zip(G::symmetries(self.own))
            .zip(G::symmetries(self.other))
            .map(|((squares, own), other)| Self {
                squares,
                own,
                other,
            })
            .min()
            .unwrap_or(self)
    }
}

/// Numbers weights in the order in which they are first asked for.
struct WeightNumbering {
    /// Whether having the move may matter. If not, a pattern is worth to one side exactly what it
    /// costs the other.
    tempo: bool,
    /// The number of each canonical pattern's weight.
    numbers: HashMap<TupleContents, WeightSlot>,
}

impl WeightNumbering {
    fn new(tempo: bool) -> Self {
        Self {
            tempo,
            numbers: HashMap::new(),
        }
    }

    /// The gain of each weight.
    pub(super) fn gains<G: TupleBoard>(&self) -> Vec<i32> {
        let mut gains = vec![0; self.numbers.len()];
        for (pattern, &number) in &self.numbers {
            gains[number as usize] = G::gain(pattern.squares);
        }
        gains
    }

    /// A slot for each of the tuple's contents, as `viewer` sees them. Contents count in base 3
    /// from the first square: 0 is empty, 1 the first side's piece and 2 the second's.
    pub(super) fn slots<G: TupleBoard>(&mut self, squares: &[u8], viewer: Side) -> Vec<WeightSlot> {
        let mut slots = Vec::new();
        for contents in 0..power_of_three(squares.len()) {
            let mut pattern = TupleContents::new(squares, contents);
            if viewer == Side::Second {
                pattern = pattern.for_opponent::<G>();
            }
            slots.push(self.slot::<G>(pattern));
        }
        slots
    }

    /// The slot of one pattern. A pattern not seen before takes the next weight.
    fn slot<G: TupleBoard>(&mut self, pattern: TupleContents) -> WeightSlot {
        let own = pattern.canonical::<G>();
        let opposite = pattern.for_opponent::<G>().canonical::<G>();

        // Without tempo, these two views share a weight with opposite signs. If they are the same
        // pattern, that weight can only be zero.
        if !self.tempo && own == opposite {
            return ZERO_SLOT;
        }
        let is_negated = !self.tempo && opposite < own;
        let key = if is_negated { opposite } else { own };

        let next_number = self.numbers.len() as WeightSlot;
        let number = *self.numbers.entry(key).or_insert(next_number);
        2 * number + 1 + WeightSlot::from(is_negated)
    }
}

/// The number of contents that `exponent` squares can have, and so the value of that base-3 place.
pub(super) fn power_of_three(exponent: usize) -> usize {
    3usize.pow(exponent as u32)
}
