//! Gathers neighbouring tuples into windows, each scored by one lookup in a table small enough to
//! stay in the cache. Every genome of a network shares this plan.

use super::{
    TupleBoard,
    weights::{Numbering, Slot, power},
};
use crate::core::game::Side;

const MOST_WINDOWS: usize = 64;
/// A longer line is split into two windows.
const LONGEST_WHOLE_LINE: usize = 6;

/// A number for each window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Indices(pub [u16; MOST_WINDOWS]);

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
    pub terms: Vec<[Vec<Slot>; 2]>,
}

#[derive(Debug)]
pub(crate) struct Layout {
    pub tuples: Vec<Tuple>,
    /// They lie end to end in an evaluator.
    pub tables: Vec<Table>,
    /// One for each of a phase's tuple weights.
    pub gains: Vec<i32>,
    /// Where each window's table begins, which is its entry on an empty board.
    pub origins: Indices,
    /// What a piece of the first side on each square adds to the indices; the second's adds double.
    pub strides: Box<[Indices; 64]>,
}

impl Layout {
    pub(crate) fn new<T: TupleBoard>(tuple_length: usize, tempo: bool) -> Self {
        let mut windows = Vec::new();
        for line in T::lines() {
            let length = tuple_length.clamp(1, line.len());
            windows.extend(
                split(line, length)
                    .into_iter()
                    .map(|squares| (squares, length)),
            );
        }
        windows.extend(
            T::blocks()
                .into_iter()
                .map(|block| (block.clone(), block.len())),
        );
        debug_assert_eq!(windows.len(), T::WINDOWS);

        let zeros = Indices([0; MOST_WINDOWS]);
        let (mut origins, mut strides) = (zeros, Box::new([zeros; 64]));
        let (mut tuples, mut tables, mut numbering) =
            (Vec::new(), Vec::<Table>::new(), Numbering::new(tempo));
        for (window, (squares, length)) in windows.into_iter().enumerate() {
            let mut table = Table {
                entries: power(squares.len()),
                terms: Vec::new(),
            };
            for (first, run) in squares.windows(length).enumerate() {
                let slots = Side::BOTH.map(|side| numbering.slots::<T>(run, side));
                let spread = |slots: &Vec<Slot>| {
                    let below = power(first);
                    (0..table.entries)
                        .map(|entry| slots[entry / below % slots.len()])
                        .collect()
                };
                table.terms.push(slots.each_ref().map(spread));
                tuples.push(Tuple {
                    squares: run.to_vec(),
                    slots,
                });
            }
            let earlier = tables.iter().take_while(|known| **known != table);
            origins.0[window] = earlier.map(|known| known.entries).sum::<usize>() as u16;
            if !tables.contains(&table) {
                tables.push(table);
            }
            for (place, &square) in squares.iter().enumerate() {
                strides[usize::from(square)].0[window] = power(place) as u16;
            }
        }
        Self {
            tuples,
            tables,
            gains: numbering.gains::<T>(),
            origins,
            strides,
        }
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

/// Windows that hold each of a line's tuples once. Halves run inwards, so that they mirror each other.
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
