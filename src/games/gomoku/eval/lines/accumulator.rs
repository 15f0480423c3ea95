//! Keeps every cell's sums of the `lines` network up to date, stone by stone.
//!
//! A *view* is the board as it looks with one side to move. Both views are kept.

use super::{
    pattern::PAIR_SLOTS,
    placement::{
        AREA, CELLS_PER_SUM, GRID_LENGTH, MOST_NEIGHBOURS, PairChange, Placement, SPAN, add_growth,
        area_start, grid_index,
    },
    quantised::Quantised,
};
use crate::{
    core::{
        eval::{
            Score,
            kernel::{Aligned, whole},
        },
        game::Side,
        inlined, simd,
    },
    games::gomoku::rules::{Cell, Gomoku},
};
use std::sync::Arc;

impl PairChange {
    /// Returns the cell's new sums in one view, and adds the change in its activations to `growth`.
    #[inline(always)]
    fn apply<const C: usize>(
        self,
        vectors: &[[i16; C]; PAIR_SLOTS],
        view: Side,
        sums: &[i16; C],
        growth: &mut [i16; C],
    ) -> [i16; C] {
        let old = &vectors[(usize::from(self.old_pair) ^ view.index()) % PAIR_SLOTS];
        let new = &vectors[(usize::from(self.new_pair) ^ view.index()) % PAIR_SLOTS];
        let mut updated = [0; C];
        for channel in 0..C {
            updated[channel] = sums[channel] + (new[channel] - old[channel]);
            growth[channel] += updated[channel].max(0) - sums[channel].max(0);
        }
        updated
    }
}

/// A cell's sums before ReLU, in each view.
type CellSums<const C: usize> = Aligned<[[i16; C]; 2]>;

/// What a stone overwrote.
#[derive(Clone)]
struct Saved<const C: usize> {
    cell: Cell,
    changes: [PairChange; MOST_NEIGHBOURS],
    change_count: usize,
    neighbours: [CellSums<C>; MOST_NEIGHBOURS],
    pooled: [[i32; C]; 2],
}

/// The state of a network with `C` channels and `H` hidden units.
#[derive(Clone)]
pub(super) struct Accumulator<const C: usize, const H: usize> {
    pub weights: Arc<Quantised<C, H>>,
    /// The grid, by [`grid_index`]. It is empty until the first reset, which keeps clones cheap.
    cells: Vec<CellSums<C>>,
    /// The sum of all cells' activations, in each view.
    pooled: Aligned<[[i32; C]; 2]>,
    /// An entry for each stone that can be taken back, and then spare ones.
    history: Vec<Saved<C>>,
    history_length: usize,
}

impl<const C: usize, const H: usize> Accumulator<C, H> {
    const ZEROS: CellSums<C> = Aligned([[0; C]; 2]);

    pub(super) fn new(genes: &[f32]) -> Self {
        let weights = simd::dispatch_wide!(Quantised::new(genes));
        Self {
            weights: Arc::new(weights),
            cells: Vec::new(),
            pooled: Aligned([[0; C]; 2]),
            history: Vec::new(),
            history_length: 0,
        }
    }

    #[cold]
    fn grow_history(&mut self, cell: Cell) {
        self.history.push(Saved {
            cell,
            changes: [PairChange::default(); MOST_NEIGHBOURS],
            change_count: 0,
            neighbours: [Self::ZEROS; MOST_NEIGHBOURS],
            pooled: self.pooled.0,
        });
    }

    /// Updates both views for a stone, and saves what that overwrites.
    #[inline(always)]
    fn update(&mut self, placement: &Placement) {
        if self.history_length == self.history.len() {
            self.grow_history(placement.cell);
        }
        let saved = &mut self.history[self.history_length];
        self.history_length += 1;

        let patterns = self.weights.patterns;
        let vectors = &self.weights.pair_vectors.0;
        let area = &mut self.cells[area_start(placement.cell)..][..AREA];
        let mut pooled = self.pooled.0;
        saved.cell = placement.cell;
        saved.pooled = pooled;
        saved.change_count = placement.list_changes(patterns, &mut saved.changes);

        // The stone's own cell keeps its sums, which nothing reads until it is empty again.
        for (pooled, sums) in inlined::zip(&mut pooled, &area[SPAN].0) {
            pool_cell(pooled, sums, -1);
        }

        let changes = saved.changes[..saved.change_count].chunks(CELLS_PER_SUM);
        for (changes, saved_cells) in
            inlined::zip(changes, saved.neighbours.chunks_mut(CELLS_PER_SUM))
        {
            let mut growth = [[0; C]; 2];
            for (change, saved_sums) in inlined::zip(changes, saved_cells) {
                let sums = &mut area[usize::from(change.index)].0;
                for view in Side::BOTH {
                    let index = view.index();
                    let old_sums = sums[index];
                    sums[index] = change.apply(vectors, view, &old_sums, &mut growth[index]);
                    saved_sums.0[index] = old_sums;
                }
            }
            for (pooled, growth) in inlined::zip(&mut pooled, &growth) {
                add_growth(pooled, growth);
            }
        }
        self.pooled.0 = pooled;
    }

    /// What the other side's view would pool after a stone.
    #[inline(always)]
    fn pooled_after(&self, placement: &Placement) -> [i32; C] {
        let view = !placement.side;
        let patterns = self.weights.patterns;
        let vectors = &self.weights.pair_vectors.0;
        let area = &self.cells[area_start(placement.cell)..][..AREA];
        let mut pooled = self.pooled.0[view.index()];
        pool_cell(&mut pooled, &area[SPAN].0[view.index()], -1);

        let mut changes = [PairChange::default(); MOST_NEIGHBOURS];
        let count = placement.list_changes(patterns, &mut changes);
        for changes in changes[..count].chunks(CELLS_PER_SUM) {
            let mut growth = [0; C];
            for change in changes {
                let sums = &area[usize::from(change.index)].0[view.index()];
                change.apply(vectors, view, sums, &mut growth);
            }
            add_growth(&mut pooled, &growth);
        }
        whole(pooled)
    }

    /// Computes every sum from scratch.
    #[inline(never)]
    pub(super) fn reset(&mut self, position: &Gomoku) {
        let weights = &*self.weights;
        self.history_length = 0;
        self.pooled.0 = [[0; C]; 2];
        simd::dispatch_wide!({
            self.cells.resize(GRID_LENGTH, Self::ZEROS);
            for row in 0..position.size() {
                for column in position.line(row).empties() {
                    let cell = Cell::at(column, row);
                    let sums = weights.sums_at(position, cell);
                    self.cells[grid_index(cell)].0 = sums;
                    for (pooled, sums) in inlined::zip(&mut self.pooled.0, &sums) {
                        pool_cell(pooled, sums, 1);
                    }
                }
            }
        });
    }

    /// Places a stone.
    #[inline(never)]
    pub(super) fn place(&mut self, placement: &Placement) {
        simd::dispatch_wide!(self.update(placement));
    }

    /// Takes back the last stone placed.
    #[inline(never)]
    pub(super) fn take_back(&mut self) {
        let Some(last) = self.history_length.checked_sub(1) else {
            return;
        };
        self.history_length = last;
        simd::dispatch_wide!({
            let saved = &self.history[last];
            let area = &mut self.cells[area_start(saved.cell)..][..AREA];
            self.pooled.0 = saved.pooled;
            let changes = &saved.changes[..saved.change_count];
            for (change, sums) in inlined::zip(changes, &saved.neighbours) {
                area[usize::from(change.index)] = *sums;
            }
        });
    }

    /// Notes that none of the stones so far will be taken back.
    pub(super) fn commit(&mut self) {
        self.history_length = 0;
    }

    /// The score for `side`, with it to move.
    #[inline(never)]
    pub(super) fn score(&self, side: Side) -> Score {
        simd::dispatch_wide!(self.weights.score(&self.pooled.0[side.index()]))
    }

    /// The score for the other side, were this stone placed.
    #[inline(never)]
    pub(super) fn score_after(&self, placement: &Placement) -> Score {
        simd::dispatch_wide!(self.weights.score(&self.pooled_after(placement)))
    }

    /// Ranks empty cells as moves of `side`.
    #[inline(never)]
    pub(super) fn rank(&self, side: Side, moves: &[Cell], ranks: &mut [Score]) {
        simd::dispatch_wide!({
            let weights = &*self.weights;
            let cells = self.cells.as_slice();
            let view = side.index();
            let sums = moves.iter().map(|&cell| &cells[grid_index(cell)].0[view]);
            weights.rank(sums, ranks);
        });
    }
}

/// Puts a cell's activations into the pool if `sign` is 1, and takes them out if it is -1.
#[inline(always)]
fn pool_cell<const C: usize>(pooled: &mut [i32; C], sums: &[i16; C], sign: i32) {
    for channel in 0..C {
        pooled[channel] += sign * i32::from(sums[channel].max(0));
    }
}
