//! A position as the gradient reads it: the pattern vectors of each empty cell.
//!
//! The network does not care where a cell is, so cells are stored in *groups* by how many vectors
//! they have. That needs no length for each cell, and makes the loops over them predictable.
//!
//! The numbers are: the index of the chosen move among the candidate cells; the size of each group;
//! and then the cells' vector indices, group by group. The first nine groups are the candidates
//! with 0 to 8 vectors, and the next nine the other cells. Other cells with no vector are left out.

use super::{
    pattern::{PAIR_SLOTS, PATTERNS},
    vector_index,
};
use crate::{
    core::{game::Game, inlined, simd},
    games::gomoku::rules::{Cell, Gomoku, LINES, MAX_SIZE},
};
use std::sync::LazyLock;

pub(super) const MAX_CELLS: usize = MAX_SIZE as usize * MAX_SIZE as usize;

/// A cell has up to one vector for each side and direction.
const MAX_VECTORS: usize = 8;
const CANDIDATE_GROUPS: usize = MAX_VECTORS + 1;
const GROUPS: usize = 2 * CANDIDATE_GROUPS;

/// The number of cell slots up to the last row of the largest board.
const SLOTS: usize = 32 * MAX_SIZE as usize;

/// The vectors of one pair of patterns: the first `count` of `indices`.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct PairVectors {
    indices: [u16; 2],
    count: u8,
}

/// Those of each pair, by its index.
static PAIR_VECTORS: LazyLock<[PairVectors; PAIR_SLOTS]> = LazyLock::new(|| {
    let mut table = [PairVectors::default(); PAIR_SLOTS];
    for (entry, pair) in table.iter_mut().zip(&PATTERNS.pairs) {
        for index in (0..2).filter_map(|role| vector_index(pair[role], role)) {
            entry.indices[usize::from(entry.count)] = index as u16;
            entry.count += 1;
        }
    }
    table
});

/// The vector indices of every empty cell, by its slot.
pub(super) struct CellVectors {
    indices: [[u16; MAX_VECTORS]; SLOTS],
    counts: [u8; SLOTS],
}

impl CellVectors {
    /// Those of a position, with its side to move as the mover.
    #[inline(always)]
    pub(super) fn of(position: &Gomoku) -> Self {
        let mut vectors = Self {
            indices: [[0; MAX_VECTORS]; SLOTS],
            counts: [0; SLOTS],
        };
        vectors.gather(position);
        vectors
    }

    #[inline(always)]
    pub(super) fn at(&self, cell: Cell) -> &[u16] {
        &self.indices[cell.slot()][..self.counts[cell.slot()].into()]
    }

    /// Adds each line's vectors. Only cells within reach of a stone on the line can have any.
    #[inline(always)]
    fn gather(&mut self, position: &Gomoku) {
        let patterns = &*PATTERNS;
        let pair_vectors = &*PAIR_VECTORS;
        let mover = position.side_to_move();
        for number in 0..LINES {
            let line = position.line(number).seen_by(mover);
            for place in line.empties_near_stones() {
                let vectors = &pair_vectors[patterns.pair_at(line, place)];
                let slot = Cell::on_line(number, place).slot();

                // Both indices are written and only the real ones counted, which spares a branch.
                let count = usize::from(self.counts[slot]);
                inlined::copy(&mut self.indices[slot][count..], &vectors.indices);
                self.counts[slot] += vectors.count;
            }
        }
    }
}

/// Appends the features of a position in which the search chose `best`.
pub(super) fn encode(position: &Gomoku, best: Cell, features: &mut Vec<u16>) {
    let vectors = simd::dispatch!(CellVectors::of(position));

    // Sort the cells into their groups, row by row.
    let first_groups = first_groups(position, best);
    let group_of = |slot: usize| usize::from(first_groups[slot] + vectors.counts[slot]);
    let mut members = [[0u16; MAX_CELLS]; GROUPS];
    let mut sizes = [0u16; GROUPS];
    for row in 0..position.size() {
        for column in position.line(row).empties() {
            let slot = Cell::at(column, row).slot();
            let group = group_of(slot);
            members[group][usize::from(sizes[group])] = slot as u16;
            sizes[group] += 1;
        }
    }
    sizes[CANDIDATE_GROUPS] = 0;
    let members_of = |group: usize| &members[group][..usize::from(sizes[group])];

    let mut candidates = (0..CANDIDATE_GROUPS).flat_map(members_of);
    let chosen = candidates.position(|&slot| usize::from(slot) == best.slot());
    features.push(chosen.unwrap_or(0) as u16);
    features.extend_from_slice(&sizes);

    // Each cell writes all its slots, and the next one overwrites those that were unused.
    let group_length = |group: usize| usize::from(sizes[group]) * (group % CANDIDATE_GROUPS);
    let length: usize = (0..GROUPS).map(group_length).sum();
    let mut end = features.len();
    features.resize(end + length + MAX_VECTORS, 0);
    for group in 0..GROUPS {
        let count = group % CANDIDATE_GROUPS;
        for &slot in members_of(group) {
            inlined::copy(&mut features[end..], &vectors.indices[usize::from(slot)]);
            end += count;
        }
    }
    features.truncate(end);
}

/// For each cell's slot, the group that it would join if it had no vector. The chosen move always
/// counts as a candidate.
fn first_groups(position: &Gomoku, best: Cell) -> [u8; Cell::SLOTS] {
    let mut candidates = Vec::with_capacity(MAX_CELLS);
    position.candidates(&mut candidates);

    let mut groups = [CANDIDATE_GROUPS as u8; Cell::SLOTS];
    groups[best.slot()] = 0;
    for cell in candidates {
        groups[cell.slot()] = 0;
    }
    groups
}

/// Cells that have equally many vectors.
#[derive(Clone, Copy, Default)]
pub(super) struct CellGroup<'a> {
    pub cell_count: usize,
    pub vectors_per_cell: usize,
    pub indices: &'a [u16],
}

/// What [`encode`] wrote.
pub(super) struct Features<'a> {
    /// The index of the chosen move among the cells.
    pub chosen: usize,
    /// So many of the first cells are candidates.
    pub candidate_count: usize,
    pub groups: [CellGroup<'a>; GROUPS],
}

impl<'a> Features<'a> {
    /// Reads the features, unless they are not of this network.
    #[inline(always)]
    pub(super) fn read(features: &'a [u16]) -> Option<Self> {
        let (&chosen, rest) = features.split_first()?;
        let (sizes, mut rest) = rest.split_first_chunk::<GROUPS>()?;

        let mut groups = [CellGroup::default(); GROUPS];
        let mut cell_count = 0;
        let mut candidate_count = 0;
        for (index, group) in groups.iter_mut().enumerate() {
            group.cell_count = sizes[index].into();
            group.vectors_per_cell = index % CANDIDATE_GROUPS;
            let length = group.cell_count * group.vectors_per_cell;
            (group.indices, rest) = rest.split_at_checked(length)?;

            cell_count += group.cell_count;
            if index < CANDIDATE_GROUPS {
                candidate_count = cell_count;
            }
        }

        let chosen = usize::from(chosen);
        (chosen < candidate_count && cell_count <= MAX_CELLS).then_some(Self {
            chosen,
            candidate_count,
            groups,
        })
    }
}
