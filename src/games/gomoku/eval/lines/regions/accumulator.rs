//! Keeps the sums of every cell and block of the `regions` network up to date, stone by stone.
//!
//! A *view* is the board as it looks with one side to move. Both views are kept.

use super::{
    super::quantised::{add_vectors, to_score},
    super::{
        pattern::PAIR_SLOTS,
        placement::{
            AREA, CELLS_PER_SUM, GRID_LENGTH, MOST_NEIGHBOURS, PairChange, Placement, SPAN,
            add_growth, area_start, grid_index,
        },
    },
    CHANNELS, REGION_CHANNELS,
    blocks::{Blocks, MOST_BLOCKS},
    head::{Pass, UNITS},
    offset_set,
    quantised::{Block, Channels, Quantised, activation},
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
    games::gomoku::rules::{Cell, Gomoku, Rule},
};
use std::{
    ops::{Add, Sub},
    sync::Arc,
};

/// A cell's sums before its activation, in each view.
type CellSums = Aligned<[Channels; 2]>;
const ZEROS: CellSums = Aligned([[0; CHANNELS]; 2]);

/// The sums of one view's activations.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Pools {
    /// Over the whole board.
    cells: [i32; CHANNELS],
    /// Over each block, with the second half of the channels taken from the first.
    blocks: [Block; MOST_BLOCKS],
}

impl Pools {
    const EMPTY: Self = Self {
        cells: [0; CHANNELS],
        blocks: [[0; REGION_CHANNELS]; MOST_BLOCKS],
    };

    /// Copies only the blocks that the board has.
    #[inline(always)]
    fn copy_from(&mut self, other: &Self, layout: Blocks) {
        self.cells = other.cells;
        self.blocks[..layout.count()].copy_from_slice(&other.blocks[..layout.count()]);
    }

    /// Puts a cell's activations in if `sign` is 1, and takes them out if it is -1.
    #[inline(always)]
    fn pool_cell(&mut self, block: u8, sums: &Channels, sign: i16) {
        let mut growth = [0; CHANNELS];
        for channel in 0..CHANNELS {
            growth[channel] = sign * activation(sums[channel]);
        }
        let block = &mut self.blocks[usize::from(block)];
        for channel in 0..REGION_CHANNELS {
            block[channel] += growth[channel] - growth[REGION_CHANNELS + channel];
        }
        add_growth(&mut self.cells, &growth);
    }
}

/// The channels are worked on in vectors of this many, which the compiler keeps in registers.
const LANES: usize = 16;
const VECTORS_OF_A_CELL: usize = CHANNELS / LANES;
const VECTORS_OF_A_BLOCK: usize = REGION_CHANNELS / LANES;
type Vector = [i16; LANES];

#[inline(always)]
fn combine(left: Vector, right: Vector, operation: impl Fn(i16, i16) -> i16) -> Vector {
    let mut result = [0; LANES];
    for lane in 0..LANES {
        result[lane] = operation(left[lane], right[lane]);
    }
    result
}

/// Swaps an `old` pair's vector in a cell's sums for a `new` one. Returns one vector of the new
/// sums, and what its activations have grown by.
#[inline(always)]
fn swap_pair([sums, old, new]: [&Channels; 3], vector: usize) -> (Vector, Vector) {
    let sums = sums.as_chunks().0[vector];
    let change = combine(
        new.as_chunks().0[vector],
        old.as_chunks().0[vector],
        i16::sub,
    );
    let updated = combine(sums, change, i16::add);
    let growth = combine(updated, sums, |new, old| activation(new) - activation(old));
    (updated, growth)
}

/// A position of the search, and what the stone that led to it overwrote.
#[derive(Clone)]
struct Frame {
    pools: [Pools; 2],
    /// The head's first layer for the side to move, once it has been worked out.
    first_layer: Option<[f32; UNITS]>,
    cell: Cell,
    changes: [PairChange; MOST_NEIGHBOURS],
    change_count: usize,
    neighbours: [CellSums; MOST_NEIGHBOURS],
}

#[derive(Clone)]
pub(crate) struct RegionAccumulator {
    weights: Arc<Quantised>,
    rule: Rule,
    layout: Blocks,
    /// The grid, by [`grid_index`]. It is empty until the first reset, which keeps clones cheap.
    cells: Vec<CellSums>,
    /// The block of each cell of the grid.
    cell_blocks: Vec<u8>,
    /// The first position, one for each stone that can be taken back, and then spare ones.
    frames: Vec<Frame>,
    /// The present position's place among them.
    top: usize,
    /// The last stone that was scored from the present position. The next frame has its first layer.
    scored: Option<Cell>,
}

impl RegionAccumulator {
    pub(crate) fn new(genes: &[f32]) -> Self {
        let weights = simd::dispatch!(Quantised::new(genes));
        Self {
            weights: Arc::new(weights),
            rule: Rule::default(),
            layout: Blocks::of(0),
            cells: Vec::new(),
            cell_blocks: Vec::new(),
            frames: Vec::new(),
            top: 0,
            scored: None,
        }
    }

    #[cold]
    fn add_frame(&mut self) {
        self.frames.push(Frame {
            pools: [Pools::EMPTY; 2],
            first_layer: None,
            cell: Cell::at(0, 0),
            changes: [PairChange::default(); MOST_NEIGHBOURS],
            change_count: 0,
            neighbours: [ZEROS; MOST_NEIGHBOURS],
        });
    }

    /// Computes every sum from scratch.
    #[inline(never)]
    pub(crate) fn reset(&mut self, position: &Gomoku) {
        self.rule = position.rule();
        self.layout = Blocks::of(position.size());
        self.top = 0;
        self.scored = None;
        self.cells.resize(GRID_LENGTH, ZEROS);
        self.cell_blocks.resize(GRID_LENGTH, 0);
        if self.frames.is_empty() {
            self.add_frame();
        }
        let frame = &mut self.frames[0];
        frame.pools = [Pools::EMPTY; 2];
        frame.first_layer = None;

        let biases = Side::BOTH.map(|mover| self.weights.cell_biases(self.rule, mover));
        simd::dispatch!({
            for row in 0..position.size() {
                for column in position.line(row).empties() {
                    let cell = Cell::at(column, row);
                    let block = self.layout.of_cell(cell) as u8;
                    let mut sums = biases;
                    let vectors = &self.weights.pair_vectors.0;
                    add_vectors(self.weights.patterns, vectors, position, cell, &mut sums);
                    for (pools, sums) in inlined::zip(&mut frame.pools, &sums) {
                        pools.pool_cell(block, sums, 1);
                    }
                    self.cells[grid_index(cell)].0 = sums;
                    self.cell_blocks[grid_index(cell)] = block;
                }
            }
        });
    }

    /// Lists a stone's changes in the next frame.
    #[inline(always)]
    fn prepare(&mut self, placement: &Placement) {
        if self.top + 1 == self.frames.len() {
            self.add_frame();
        }
        let next = &mut self.frames[self.top + 1];
        next.cell = placement.cell;
        next.change_count = placement.list_changes(self.weights.patterns, &mut next.changes);
        next.first_layer = None;
    }

    /// Works out the next frame's pools in one view. With `IS_KEPT` it also changes the cells, and
    /// saves what they held.
    #[inline(always)]
    fn update<const IS_KEPT: bool>(&mut self, view: Side) {
        let [present, next, ..] = &mut self.frames[self.top..] else {
            return;
        };
        let view = view.index();
        let vectors = &self.weights.pair_vectors.0;
        let area = &mut self.cells[area_start(next.cell)..][..AREA];
        let blocks = &self.cell_blocks[area_start(next.cell)..][..AREA];
        let pools = &mut next.pools[view];
        pools.copy_from(&present.pools[view], self.layout);

        // The stone's own cell keeps its sums, which nothing reads until it is empty again.
        pools.pool_cell(blocks[SPAN], &area[SPAN].0[view], -1);

        let changes = next.changes[..next.change_count].chunks(CELLS_PER_SUM);
        for (changes, saved_cells) in
            inlined::zip(changes, next.neighbours.chunks_mut(CELLS_PER_SUM))
        {
            let mut total = [[0; LANES]; VECTORS_OF_A_CELL];
            for (change, saved) in inlined::zip(changes, saved_cells) {
                let index = usize::from(change.index);
                let old = &vectors[(usize::from(change.old_pair) ^ view) % PAIR_SLOTS];
                let new = &vectors[(usize::from(change.new_pair) ^ view) % PAIR_SLOTS];
                let sums = &mut area[index].0[view];
                let block = pools.blocks[usize::from(blocks[index])].as_chunks_mut().0;

                // The block gains the first half of the channels, and loses the second.
                for low in 0..VECTORS_OF_A_BLOCK {
                    let high = VECTORS_OF_A_BLOCK + low;
                    let (low_sums, gain) = swap_pair([sums, old, new], low);
                    let (high_sums, loss) = swap_pair([sums, old, new], high);
                    total[low] = combine(total[low], gain, i16::add);
                    total[high] = combine(total[high], loss, i16::add);
                    block[low] = combine(block[low], combine(gain, loss, i16::sub), i16::add);
                    if IS_KEPT {
                        let (sums, saved) =
                            (sums.as_chunks_mut().0, saved.0[view].as_chunks_mut().0);
                        saved[low] = std::mem::replace(&mut sums[low], low_sums);
                        saved[high] = std::mem::replace(&mut sums[high], high_sums);
                    }
                }
            }
            let total = whole(total);
            for (pooled, growth) in inlined::zip(pools.cells.as_chunks_mut().0.iter_mut(), &total) {
                add_growth(pooled, growth);
            }
        }
    }

    /// Places a stone.
    #[inline(never)]
    pub(crate) fn place(&mut self, placement: &Placement) {
        simd::dispatch!({
            if self.scored.take() != Some(placement.cell) {
                self.prepare(placement);
            }
            for view in Side::BOTH {
                self.update::<true>(view);
            }
        });
        self.top += 1;
    }

    /// Takes back the last stone placed.
    #[inline(never)]
    pub(crate) fn take_back(&mut self) {
        let Some(before) = self.top.checked_sub(1) else {
            return;
        };
        let frame = &self.frames[self.top];
        let area = &mut self.cells[area_start(frame.cell)..][..AREA];
        simd::dispatch!({
            let changes = &frame.changes[..frame.change_count];
            for (change, sums) in inlined::zip(changes, &frame.neighbours) {
                area[usize::from(change.index)] = *sums;
            }
        });
        self.top = before;
        self.scored = None;
    }

    /// Notes that none of the stones so far will be taken back.
    pub(crate) fn commit(&mut self) {
        self.frames[0].pools = self.frames[self.top].pools;
        self.frames[0].first_layer = None;
        self.top = 0;
        self.scored = None;
    }

    /// Runs the head on a frame in which `mover` is to move, and keeps its first layer.
    #[inline(never)]
    fn forward(&mut self, frame: usize, mover: Side) -> Pass {
        let frame = &mut self.frames[frame];
        let Pools { cells, blocks } = &frame.pools[mover.index()];
        let offsets = offset_set(self.rule, mover);
        let pass = simd::dispatch_wide!(self.weights.forward(cells, blocks, self.layout, offsets));
        frame.first_layer = Some(pass.first);
        pass
    }

    /// The score for `side`, with it to move.
    pub(crate) fn score(&mut self, side: Side) -> Score {
        to_score(self.forward(self.top, side).value)
    }

    /// The score for the other side, were this stone placed.
    #[inline(never)]
    pub(crate) fn score_after(&mut self, placement: &Placement) -> Score {
        simd::dispatch!({
            self.prepare(placement);
            self.update::<false>(!placement.side);
        });
        self.scored = Some(placement.cell);
        to_score(self.forward(self.top + 1, !placement.side).value)
    }

    /// Ranks empty cells as moves of `side`.
    #[inline(never)]
    pub(crate) fn rank(&mut self, side: Side, moves: &[Cell], ranks: &mut [Score]) {
        let known = self.frames[self.top].first_layer;
        let first_layer = known.unwrap_or_else(|| self.forward(self.top, side).first);
        simd::dispatch!({
            let cells = self.cells.as_slice();
            let view = side.index();
            let sums = moves.iter().map(|&cell| &cells[grid_index(cell)].0[view]);
            self.weights.rank(&first_layer, sums, ranks);
        });
    }
}
