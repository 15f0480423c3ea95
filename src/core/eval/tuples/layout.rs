//! Plans the lookup tables. Every genome of a network shares this plan.
//!
//! The tuples along a line overlap, so they are gathered into a window: a whole short line, or half
//! of a long one. A window's table holds the sum of its tuples' weights for each of the window's
//! contents. One lookup then scores them all, and the tables are small enough to stay in the cache.

use super::{
    TupleBoard,
    weights::{Numbering, Slot, power_of_three},
};
use crate::core::game::Side;

/// The upper limit of [`TupleBoard::WINDOWS`].
const MOST_WINDOWS: usize = 64;
/// A longer line is split into two windows.
const LONGEST_WHOLE_LINE: usize = 6;

/// A number for each window, aligned so that vector instructions can update many at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Indices(pub [u16; MOST_WINDOWS]);

/// A list of squares whose contents select one weight.
#[derive(Debug)]
pub(crate) struct Tuple {
    pub squares: Vec<u8>,
    /// For each side that may have just moved, the slot of each of the contents.
    pub slots: [Vec<Slot>; 2],
}

/// The table of one window, and of all those that a symmetry makes equal to it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Table {
    pub entries: usize,
    /// For each of the window's tuples and each side, the slot that it adds to each entry.
    pub tuple_slots: Vec<[Vec<Slot>; 2]>,
}

/// The tuples of a network, and where an evaluator finds their weights.
#[derive(Debug)]
pub(crate) struct Layout {
    pub tuples: Vec<Tuple>,
    /// The distinct tables, which lie end to end in an evaluator.
    pub tables: Vec<Table>,
    /// The [`TupleBoard::gain`] of each of a phase's tuple weights.
    pub gains: Vec<i32>,
    /// Where each window's table begins, which is its entry on an empty board.
    pub origins: Indices,
    /// What a piece of the first side on each square adds to the indices. A piece of the second
    /// side adds twice as much.
    pub strides: Box<[Indices; 64]>,
}

/// Squares that are scored by one lookup. Each run of `tuple_length` of them is a tuple.
struct Window {
    squares: Vec<u8>,
    tuple_length: usize,
}

impl Layout {
    pub(crate) fn new<T: TupleBoard>(tuple_length: usize, tempo: bool) -> Self {
        let windows = windows::<T>(tuple_length);
        debug_assert_eq!(windows.len(), T::WINDOWS);

        let zeros = Indices([0; MOST_WINDOWS]);
        let mut layout = Self {
            tuples: Vec::new(),
            tables: Vec::new(),
            gains: Vec::new(),
            origins: zeros,
            strides: Box::new([zeros; 64]),
        };
        let mut numbering = Numbering::new(tempo);
        for (index, window) in windows.iter().enumerate() {
            let table = layout.add_tuples::<T>(window, &mut numbering);
            layout.origins.0[index] = layout.add_table(table) as u16;
            for (place, &square) in window.squares.iter().enumerate() {
                layout.strides[usize::from(square)].0[index] = power_of_three(place) as u16;
            }
        }
        layout.gains = numbering.gains::<T>();
        layout
    }

    /// Adds a window's tuples, and returns the table that sums them.
    fn add_tuples<T: TupleBoard>(&mut self, window: &Window, numbering: &mut Numbering) -> Table {
        let entries = power_of_three(window.squares.len());
        let mut tuple_slots = Vec::new();
        for (offset, squares) in window.squares.windows(window.tuple_length).enumerate() {
            let slots = Side::BOTH.map(|side| numbering.slots::<T>(squares, side));

            // The tuple's contents are the base-3 digits of the entry from `offset` onwards.
            let place_value = power_of_three(offset);
            let by_entry = |slots: &Vec<Slot>| {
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
        Table {
            entries,
            tuple_slots,
        }
    }

    /// Adds a table unless an equal one is there already, and returns where it begins.
    fn add_table(&mut self, table: Table) -> usize {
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
    pub(crate) fn padded_entries(&self) -> usize {
        self.tables
            .iter()
            .map(|table| table.entries)
            .sum::<usize>()
            .next_power_of_two()
    }
}

/// The windows of the lines, then those of the blocks. This order fixes the order of the genes.
fn windows<T: TupleBoard>(tuple_length: usize) -> Vec<Window> {
    let mut windows = Vec::new();
    for line in T::lines() {
        let tuple_length = tuple_length.clamp(1, line.len());
        for squares in split(line, tuple_length) {
            windows.push(Window {
                squares,
                tuple_length,
            });
        }
    }
    for squares in T::blocks() {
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
