//! What a stone changes: one pair of patterns in each of its *neighbours*, the empty cells among the
//! 32 that lie within four steps of it on a line. An accumulator keeps its cells in a *grid*.

use super::pattern::{Patterns, REACH};
use crate::{
    core::{
        game::{Game, Side},
        inlined,
    },
    games::gomoku::rules::{Cell, Gomoku, MAX_SIZE},
};

/// The width of the grid of sums: the largest board, with a margin that a stone's reach stays in.
const WIDTH: usize = MAX_SIZE as usize + 2 * REACH;

/// How the index into the grid grows with each step along the lines of [`Cell::crossings`].
const STEPS: [isize; 4] = [1, WIDTH as isize, WIDTH as isize + 1, 1 - WIDTH as isize];

/// The most neighbours that a stone has.
pub(super) const MOST_NEIGHBOURS: usize = 4 * 2 * REACH;

/// The changes to this many cells add up within an `i16`.
pub(super) const CELLS_PER_SUM: usize = 8;

/// Of the nine cells that a stone is the middle of, the low bit of each one's code but its own.
const AROUND_STONE: u64 = 0x1_5455;

/// How far an index can be from that of the stone which changes it.
pub(super) const SPAN: usize = REACH * (WIDTH + 1);

/// The length of a cell's *area*: the stretch of the grid that a stone there can change, padded so
/// that a byte indexes it with no bounds check.
pub(super) const AREA: usize = 256;
const _: () = assert!(2 * SPAN < AREA);

pub(super) const GRID_LENGTH: usize = WIDTH * WIDTH + AREA - 2 * SPAN;

/// A stone about to be placed, with all that is needed to update the sums later.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub cell: Cell,
    pub side: Side,
    /// In each direction, the codes of the seventeen cells around the stone, without it.
    codes: [u64; 4],
}

impl Placement {
    #[inline(always)]
    pub(super) fn new(position: &Gomoku, cell: Cell) -> Self {
        let mut codes = [0; 4];
        for (codes, (line, place)) in inlined::zip(&mut codes, cell.crossings()) {
            *codes = position.line(line).eight_each_way(place);
        }
        Self {
            cell,
            side: position.side_to_move(),
            codes,
        }
    }

    /// Lists what the stone does to each neighbour. Doing that first leaves the arithmetic as one
    /// loop with no branch in it.
    #[inline(always)]
    pub(super) fn list_changes(
        &self,
        patterns: &Patterns,
        changes: &mut [PairChange; MOST_NEIGHBOURS],
    ) -> usize {
        let mut count = 0;
        for (before, step) in inlined::zip(self.codes, STEPS) {
            let after = before | (self.side.index() as u64 + 1) << (4 * REACH);
            let empties = !(before | before >> 1) >> (2 * REACH) & AROUND_STONE;
            for place in [0, 1, 2, 3, 5, 6, 7, 8] {
                // Every cell is written and only the empty ones that change are counted, which
                // spares a branch.
                let shift = 2 * place;
                let old_pair = patterns.pair_index(before >> shift) as u16;
                let new_pair = patterns.pair_index(after >> shift) as u16;
                changes[count % MOST_NEIGHBOURS] = PairChange {
                    old_pair,
                    new_pair,
                    index: (SPAN as isize + step * (place as isize - REACH as isize)) as u8,
                };
                count += (empties >> shift) as usize & usize::from(old_pair != new_pair);
            }
        }
        count.min(MOST_NEIGHBOURS)
    }
}

/// A cell's pair of patterns in one direction before and after a stone, in the first side's view.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(super) struct PairChange {
    pub old_pair: u16,
    pub new_pair: u16,
    /// The cell's index within the stone's area.
    pub index: u8,
}

/// Adds to the pool what some cells' activations have grown by.
#[inline(always)]
pub(super) fn add_growth<const C: usize>(pooled: &mut [i32; C], growth: &[i16; C]) {
    for channel in 0..C {
        pooled[channel] += i32::from(growth[channel]);
    }
}

#[inline(always)]
pub(super) fn grid_index(cell: Cell) -> usize {
    area_start(cell) + SPAN
}

/// The index into the grid at which a cell's area begins.
#[inline(always)]
pub(super) fn area_start(cell: Cell) -> usize {
    cell.row() * WIDTH + cell.column()
}
