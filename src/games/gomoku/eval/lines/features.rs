//! A position as the gradient reads it: the pattern vectors of each empty cell.
//!
//! The network does not care where a cell is, so cells are stored in *groups* by how many vectors
//! they have. That needs no length for each cell, and makes the loops over them predictable.
//!
//! The numbers are: the index of the chosen move among the candidate cells; the size of each group;
//! and then the cells' vector indices, group by group. The first nine groups are the candidates
//! with 0 to 8 vectors, and the next nine the other cells. Other cells with no vector are left out.

use super::{genes::vector_index, pattern::PATTERNS};
use crate::{
    core::game::Game,
    games::gomoku::rules::{Cell, Gomoku, LINES, Line, MAX_SIZE},
};

pub(super) const MAX_CELLS: usize = MAX_SIZE as usize * MAX_SIZE as usize;

/// A cell has up to one vector for each side and direction.
const MAX_VECTORS: usize = 8;
const CANDIDATE_GROUPS: usize = MAX_VECTORS + 1;
const GROUPS: usize = 2 * CANDIDATE_GROUPS;

/// An empty cell, while the cells are being sorted into groups.
#[derive(Clone, Copy, Default)]
struct CellVectors {
    indices: [u16; MAX_VECTORS],
    group: u8,
    /// How many cells of the group come before it.
    place_in_group: u16,
}

/// Appends the features of a position in which the search chose `best`.
pub(super) fn encode(position: &Gomoku, best: Cell, features: &mut Vec<u16>) {
    let patterns = &*PATTERNS;
    let mover = position.side_to_move();
    let lines: [Line; LINES] = std::array::from_fn(|line| position.line(line).seen_by(mover));
    let is_candidate = candidate_table(position, best);

    let mut cells = [CellVectors::default(); MAX_CELLS];
    let mut cell_count = 0;
    let mut sizes = [0u16; GROUPS];
    let mut chosen = CellVectors::default();
    for row in 0..position.size() {
        for column in lines[row].empties() {
            let cell = Cell::at(column, row);
            let entry = &mut cells[cell_count];

            // Every index is written, and kept only if it is real, which spares a branch.
            let mut count = 0;
            for (line, place) in cell.crossings() {
                let pair = patterns.pairs[patterns.pair_at(lines[line % LINES], place)];
                for (role, pattern) in pair.into_iter().enumerate() {
                    let index = vector_index(pattern, role);
                    entry.indices[count % MAX_VECTORS] = index.unwrap_or(0) as u16;
                    count += usize::from(index.is_some());
                }
            }

            let group = count + CANDIDATE_GROUPS * usize::from(!is_candidate[cell.slot()]);
            let is_kept = group != CANDIDATE_GROUPS;
            entry.group = group as u8;
            entry.place_in_group = sizes[group];
            sizes[group] += u16::from(is_kept);
            cell_count += usize::from(is_kept);
            if cell == best {
                chosen = *entry;
            }
        }
    }

    let before_chosen: u16 = sizes[..usize::from(chosen.group)].iter().sum();
    features.push(before_chosen + chosen.place_in_group);
    features.extend_from_slice(&sizes);
    append_groups(&cells[..cell_count], &sizes, features);
}

/// Whether each cell, by its slot, competes in the ranking. The chosen move always does.
fn candidate_table(position: &Gomoku, best: Cell) -> [bool; Cell::SLOTS] {
    let mut candidates = Vec::with_capacity(MAX_CELLS);
    position.candidates(&mut candidates);

    let mut is_candidate = [false; Cell::SLOTS];
    is_candidate[best.slot()] = true;
    for cell in candidates {
        is_candidate[cell.slot()] = true;
    }
    is_candidate
}

/// Appends the cells' vector indices in order of group.
fn append_groups(cells: &[CellVectors], sizes: &[u16; GROUPS], features: &mut Vec<u16>) {
    let mut starts = [0; GROUPS];
    let mut length = 0;
    for group in 0..GROUPS {
        starts[group] = length;
        length += usize::from(sizes[group]);
    }
    let mut order = [0u16; MAX_CELLS];
    for (index, cell) in cells.iter().enumerate() {
        order[starts[usize::from(cell.group)] + usize::from(cell.place_in_group)] = index as u16;
    }

    // Each cell writes all its slots, and the next one overwrites those that were unused.
    let mut indices = [0; MAX_CELLS * MAX_VECTORS];
    let mut end = 0;
    for &index in &order[..length] {
        let cell = &cells[usize::from(index)];
        indices[end..][..MAX_VECTORS].copy_from_slice(&cell.indices);
        end += usize::from(cell.group) % CANDIDATE_GROUPS;
    }
    features.extend_from_slice(&indices[..end]);
}

/// Cells that have equally many vectors.
#[derive(Clone, Copy, Default)]
pub(super) struct Group<'a> {
    pub cell_count: usize,
    pub vectors_per_cell: usize,
    indices: &'a [u16],
}

impl<'a> Group<'a> {
    /// The vector indices of one of its cells.
    #[inline(always)]
    pub(super) fn cell(&self, cell: usize) -> &'a [u16] {
        &self.indices[cell * self.vectors_per_cell..][..self.vectors_per_cell]
    }
}

/// What [`encode`] wrote.
pub(super) struct Features<'a> {
    /// The index of the chosen move among the cells.
    pub chosen: usize,
    /// So many of the first cells are candidates.
    pub candidate_count: usize,
    pub groups: [Group<'a>; GROUPS],
}

impl<'a> Features<'a> {
    /// Reads the features, unless they are not of this network.
    #[inline(always)]
    pub(super) fn read(features: &'a [u16]) -> Option<Self> {
        let (&chosen, rest) = features.split_first()?;
        let (sizes, mut rest) = rest.split_first_chunk::<GROUPS>()?;

        let mut groups = [Group::default(); GROUPS];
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
