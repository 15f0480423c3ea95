//! Plays the `lines` network, keeping every cell's sums up to date stone by stone.
//!
//! A *view* is the board as it looks with one side to move; both views are kept. A stone changes
//! one pair of patterns in each of its *neighbours*: the empty cells among the 32 that lie within
//! four steps of it on a line.

use super::{
    pattern::{PAIR_SLOTS, Patterns, REACH},
    quantised::{Quantised, UNIT},
};
use crate::{
    core::{
        eval::{
            Evaluator, Score,
            kernel::{Aligned, whole},
        },
        game::{Game, Side},
        simd,
    },
    games::gomoku::rules::{Cell, Gomoku, MAX_SIZE, Undo},
};
use std::sync::Arc;

/// The width of the grid of sums: the largest board, with a margin that a stone's reach stays in.
const WIDTH: usize = MAX_SIZE as usize + 2 * REACH;

/// How the index into the grid grows with each step along the lines of [`Cell::crossings`].
const STEPS: [isize; 4] = [1, WIDTH as isize, WIDTH as isize + 1, 1 - WIDTH as isize];

/// The most neighbours that a stone has.
const MOST_NEIGHBOURS: usize = 4 * 2 * REACH;

/// The changes to this many cells add up within an `i16`.
const CELLS_PER_SUM: usize = 8;

/// Of the nine cells that a stone is the middle of, the low bit of each one's code but its own.
const AROUND_STONE: u64 = 0x1_5455;

/// How far an index can be from that of the stone which changes it.
const SPAN: usize = REACH * (WIDTH + 1);

/// The length of a cell's *area*: the stretch of the grid that a stone there can change, padded so
/// that a byte indexes it with no bounds check.
const AREA: usize = 256;
const _: () = assert!(2 * SPAN < AREA);

const GRID_LENGTH: usize = WIDTH * WIDTH + AREA - 2 * SPAN;

/// A stone about to be placed, with all that is needed to update the sums later.
#[derive(Clone, Copy)]
struct Placement {
    cell: Cell,
    side: Side,
    /// In each direction, the codes of the seventeen cells around the stone, without it.
    codes: [u64; 4],
}

impl Placement {
    #[inline(always)]
    fn new(position: &Gomoku, cell: Cell) -> Self {
        let mut codes = [0; 4];
        for (codes, (line, place)) in codes.iter_mut().zip(cell.crossings()) {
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
    fn list_changes(
        &self,
        patterns: &Patterns,
        changes: &mut [PairChange; MOST_NEIGHBOURS],
    ) -> usize {
        let mut count = 0;
        for (before, step) in self.codes.into_iter().zip(STEPS) {
            let after = before | (self.side.index() as u64 + 1) << (4 * REACH);
            let empties = !(before | before >> 1) >> (2 * REACH) & AROUND_STONE;
            for place in [0, 1, 2, 3, 5, 6, 7, 8] {
                // Every cell is written and only the empty ones counted, which spares a branch.
                let shift = 2 * place;
                changes[count % MOST_NEIGHBOURS] = PairChange {
                    old_pair: patterns.pair_index(before >> shift) as u16,
                    new_pair: patterns.pair_index(after >> shift) as u16,
                    index: (SPAN as isize + step * (place as isize - REACH as isize)) as u8,
                };
                count += (empties >> shift & 1) as usize;
            }
        }
        count.min(MOST_NEIGHBOURS)
    }
}

/// A cell's pair of patterns in one direction before and after a stone, in the first side's view.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct PairChange {
    old_pair: u16,
    new_pair: u16,
    /// The cell's index within the stone's area.
    index: u8,
}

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

    fn new(genes: &[f32]) -> Self {
        let weights = simd::dispatch_wide(
            #[inline(always)]
            || Quantised::new(genes),
        );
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
        for (pooled, sums) in pooled.iter_mut().zip(&area[SPAN].0) {
            pool_cell(pooled, sums, -1);
        }

        let changes = saved.changes[..saved.change_count].chunks(CELLS_PER_SUM);
        for (changes, saved_cells) in changes.zip(saved.neighbours.chunks_mut(CELLS_PER_SUM)) {
            let mut growth = [[0; C]; 2];
            for (change, saved_sums) in changes.iter().zip(saved_cells) {
                let sums = &mut area[usize::from(change.index)].0;
                for view in Side::BOTH {
                    let index = view.index();
                    let old_sums = sums[index];
                    sums[index] = change.apply(vectors, view, &old_sums, &mut growth[index]);
                    saved_sums.0[index] = old_sums;
                }
            }
            for (pooled, growth) in pooled.iter_mut().zip(&growth) {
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
    fn reset(&mut self, position: &Gomoku) {
        let weights = &*self.weights;
        self.history_length = 0;
        self.pooled.0 = [[0; C]; 2];
        self.cells.clear();
        simd::dispatch_wide(
            #[inline(always)]
            || {
                self.cells.resize(GRID_LENGTH, Self::ZEROS);
                for row in 0..position.size() {
                    for column in position.line(row).empties() {
                        let cell = Cell::at(column, row);
                        let sums = weights.sums_at(position, cell);
                        self.cells[grid_index(cell)].0 = sums;
                        for (pooled, sums) in self.pooled.0.iter_mut().zip(&sums) {
                            pool_cell(pooled, sums, 1);
                        }
                    }
                }
            },
        );
    }

    /// Places a stone.
    #[inline(never)]
    fn place(&mut self, placement: &Placement) {
        simd::dispatch_wide(
            #[inline(always)]
            || self.update(placement),
        );
    }

    /// Takes back the last stone placed.
    #[inline(never)]
    fn take_back(&mut self) {
        let Some(last) = self.history_length.checked_sub(1) else {
            return;
        };
        self.history_length = last;
        simd::dispatch_wide(
            #[inline(always)]
            || {
                let saved = &self.history[last];
                let area = &mut self.cells[area_start(saved.cell)..][..AREA];
                self.pooled.0 = saved.pooled;
                let changes = &saved.changes[..saved.change_count];
                for (change, sums) in changes.iter().zip(&saved.neighbours) {
                    area[usize::from(change.index)] = *sums;
                }
            },
        );
    }

    /// The score for `side`, with it to move.
    #[inline(never)]
    fn score(&self, side: Side) -> Score {
        simd::dispatch_wide(
            #[inline(always)]
            || self.weights.score(&self.pooled.0[side.index()]),
        )
    }

    /// The score for the other side, were this stone placed.
    #[inline(never)]
    fn score_after(&self, placement: &Placement) -> Score {
        simd::dispatch_wide(
            #[inline(always)]
            || self.weights.score(&self.pooled_after(placement)),
        )
    }

    /// Ranks empty cells as moves of `side`.
    #[inline(never)]
    fn rank(&self, side: Side, moves: &[Cell], ranks: &mut [Score]) {
        simd::dispatch_wide(
            #[inline(always)]
            || {
                let weights = &*self.weights;
                let cells = self.cells.as_slice();
                let view = side.index();
                let sums = moves.iter().map(|&cell| &cells[grid_index(cell)].0[view]);
                weights.rank(sums, ranks);
            },
        );
    }
}

/// Adds to the pool what some cells' activations have grown by.
#[inline(always)]
fn add_growth<const C: usize>(pooled: &mut [i32; C], growth: &[i16; C]) {
    for channel in 0..C {
        pooled[channel] += i32::from(growth[channel]);
    }
}

/// Puts a cell's activations into the pool if `sign` is 1, and takes them out if it is -1.
#[inline(always)]
fn pool_cell<const C: usize>(pooled: &mut [i32; C], sums: &[i16; C], sign: i32) {
    for channel in 0..C {
        pooled[channel] += sign * i32::from(sums[channel].max(0));
    }
}

#[inline(always)]
fn grid_index(cell: Cell) -> usize {
    area_start(cell) + SPAN
}

/// The index into the grid at which a cell's area begins.
#[inline(always)]
fn area_start(cell: Cell) -> usize {
    cell.row() * WIDTH + cell.column()
}

/// An [`Accumulator`] of any width, so that the search is compiled once for them all.
#[derive(Clone)]
pub(super) enum AnyAccumulator {
    Of16(Accumulator<16, 16>),
    Of32(Accumulator<32, 32>),
    Of48(Accumulator<48, 32>),
    Of64(Accumulator<64, 32>),
}

/// Calls a method of the accumulator, whatever its width.
macro_rules! at_any_width {
    ($self:ident.accumulator.$($call:tt)*) => {
        match &mut $self.accumulator {
            AnyAccumulator::Of16(accumulator) => accumulator.$($call)*,
            AnyAccumulator::Of32(accumulator) => accumulator.$($call)*,
            AnyAccumulator::Of48(accumulator) => accumulator.$($call)*,
            AnyAccumulator::Of64(accumulator) => accumulator.$($call)*,
        }
    };
}

/// Follows a search lazily. Many positions are settled by the rules or the transposition table and
/// never scored, so a move reaches the accumulator only when a score or a rank is asked for.
#[derive(Clone)]
pub(crate) struct LinesEvaluator {
    pub(super) accumulator: AnyAccumulator,
    /// The moves made that the accumulator has not seen yet.
    pending: Vec<Placement>,
}

impl LinesEvaluator {
    pub(super) fn new(channels: usize, genes: &[f32]) -> Self {
        let accumulator = match channels {
            16 => AnyAccumulator::Of16(Accumulator::new(genes)),
            32 => AnyAccumulator::Of32(Accumulator::new(genes)),
            48 => AnyAccumulator::Of48(Accumulator::new(genes)),
            _ => AnyAccumulator::Of64(Accumulator::new(genes)),
        };
        Self {
            accumulator,
            pending: Vec::new(),
        }
    }

    /// Gives the accumulator the moves that it has not seen.
    #[inline(always)]
    fn catch_up(&mut self) {
        for placement in &self.pending {
            at_any_width!(self.accumulator.place(placement));
        }
        self.pending.clear();
    }
}

impl Evaluator<Gomoku> for LinesEvaluator {
    const RANK_IS_SCORE: bool = false;

    #[inline]
    fn score(&mut self, position: &Gomoku) -> Score {
        self.catch_up();
        at_any_width!(self.accumulator.score(position.side_to_move()))
    }

    /// The last move stays pending, as its score needs only one view and nothing to take back.
    #[inline]
    fn score_leaf(&mut self, position: &Gomoku) -> Score {
        if let Some(last) = self.pending.pop() {
            self.catch_up();
            self.pending.push(last);
            return at_any_width!(self.accumulator.score_after(&last));
        }
        self.score(position)
    }

    fn reset(&mut self, position: &Gomoku, _root: Side) {
        at_any_width!(self.accumulator.reset(position));
        self.pending.clear();
    }

    #[inline]
    fn make(&mut self, position: &mut Gomoku, cell: Cell) -> Undo {
        self.pending.push(Placement::new(position, cell));
        position.play_unchecked(cell)
    }

    fn advance(&mut self, position: &mut Gomoku, cell: Cell) {
        self.make(position, cell);
        self.catch_up();
        // None of the stones so far will be taken back.
        at_any_width!(self.accumulator.history_length = 0);
    }

    #[inline]
    fn unmake(&mut self, position: &mut Gomoku, cell: Cell, undo: Undo) {
        if self.pending.pop().is_none() {
            at_any_width!(self.accumulator.take_back());
        }
        position.undo(cell, undo);
    }

    #[inline]
    fn score_after(&mut self, position: &mut Gomoku, cell: Cell) -> Score {
        self.catch_up();
        let placement = Placement::new(position, cell);
        -at_any_width!(self.accumulator.score_after(&placement))
    }

    #[inline]
    fn rank(&mut self, position: &mut Gomoku, moves: &[Cell], ranks: &mut [Score]) {
        self.catch_up();
        at_any_width!(self.accumulator.rank(position.side_to_move(), moves, ranks));
    }

    fn unit(&self) -> f64 {
        UNIT.into()
    }
}
