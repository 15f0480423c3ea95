//! Plays the `patterns` network, keeping the shapes at every empty cell from move to move.
//!
//! A stone changes only the empty cells within four places of it, along its four lines. Those are
//! updated lazily: most positions of a search are scored and left at once, so the last move stays
//! pending until another move or a ranking needs the cells.
//!
//! The network is compiled to a table, with an entry for each mix of four shapes.
//! A cell's shapes are packed in a `u32`: four bits for each direction, with the first side's in
//! the low half and the second side's in the high half. Each half leads to a mix, and so an entry.

use super::{
    PatternUnit, outputs,
    shape::{MIX_MEMBERS, MIX_OF, MIXES, shapes_under},
};
use crate::{
    core::{
        eval::{
            Evaluator, Score,
            kernel::{clamp_magnitude, round},
        },
        game::{Game, Side},
        inlined,
    },
    games::gomoku::rules::{Cell, Gomoku, Line, Rule, Undo},
};
use std::sync::Arc;

/// The score that stands for an output of 1.
const UNIT: f32 = 64.0;
/// 400 cells of this worth stay below the score limit.
const ENTRY_LIMIT: f32 = (1 << 20) as f32;
/// A power of two, so that a cheap mask can stand in for the range check.
const ENTRIES: usize = MIXES.next_power_of_two();

const SHAPE_BITS: usize = 4;
/// The bits that one side's four shapes take.
const SIDE_BITS: u32 = 16;
/// The bits of both sides' shapes in the first direction.
const FIRST_DIRECTION: u32 = 0x000f_000f;

/// For one mix of shapes: the worths to the mover and to the waiting side, and the ranks as an
/// attack and as a defence.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct MixEntry([Score; 4]);

pub(super) const TABLE_BYTES: usize = ENTRIES * size_of::<MixEntry>();

#[derive(Clone)]
struct PatternTable {
    entries: Arc<[MixEntry; ENTRIES]>,
    /// Both sides' shapes on a line, by the eight cells around a place.
    shapes: &'static [u32; 1 << 16],
    /// The mix, by one side's packed shapes.
    mixes: &'static [u16; 1 << 16],
}

/// What the network makes of one empty cell.
#[derive(Clone, Copy, Debug, Default)]
struct CellState {
    /// Both sides' packed shapes.
    pub shapes: u32,
    /// The cell's share of the position's worth to each side, were that side to move.
    pub worths: [Score; 2],
    /// The cell's rank as each side's move.
    pub ranks: [Score; 2],
}

impl PatternTable {
    /// Both sides' shapes at one place of a line, in the bits for its direction.
    #[inline(always)]
    fn shapes_on(&self, line: Line, place: usize, direction: usize) -> u32 {
        let (behind, ahead) = line.around(place);
        self.shapes[usize::from(u16::from_le_bytes([behind, ahead]))] << (SHAPE_BITS * direction)
    }

    /// Looks up a cell with these packed shapes.
    #[inline(always)]
    fn state(&self, shapes: u32) -> CellState {
        let entry =
            |packed: u16| &self.entries[usize::from(self.mixes[usize::from(packed)]) % ENTRIES];
        let first = entry(shapes as u16);
        let second = entry((shapes >> SIDE_BITS) as u16);
        let [first_moving, first_waiting, first_attack, first_defence] = first.0;
        let [second_moving, second_waiting, second_attack, second_defence] = second.0;
        CellState {
            shapes,
            worths: [first_moving - second_waiting, second_moving - first_waiting],
            ranks: [first_attack + second_defence, second_attack + first_defence],
        }
    }

    /// Visits the empty cells whose shapes a move may change, each with its slot, the mask of the
    /// shapes that stay, and the shapes that replace the rest.
    #[inline(always)]
    fn visit_neighbours(
        &self,
        position: &Gomoku,
        cell: Cell,
        side: Side,
        mut visit: impl FnMut(usize, u32, u32),
    ) {
        for (direction, (line, place)) in cell.crossings().into_iter().enumerate() {
            let line = position.line(line).with(place, side);
            for other in line.empties().near(place) {
                let offset = (other as isize - place as isize) * Cell::STEPS[direction];
                let slot = cell.slot().wrapping_add_signed(offset) % Cell::SLOTS;
                let kept = !(FIRST_DIRECTION << (SHAPE_BITS * direction));
                visit(slot, kept, self.shapes_on(line, other, direction));
            }
        }
    }
}

#[derive(Clone)]
pub(crate) struct PatternEvaluator {
    table: PatternTable,
    /// The state of each empty cell, by slot. The first reset allocates it.
    cells: Vec<CellState>,
    /// The position's worth to each side, were it to move.
    worths: [Score; 2],
    /// The last move, if `cells` and `worths` do not include it yet.
    pending: Option<Cell>,
    /// For each move that the cells include, the worths and the journal's length before it.
    earlier: Vec<([Score; 2], usize)>,
    /// Cells that were overwritten, each with its slot, for `unmake` to put back.
    journal: Vec<(usize, CellState)>,
}

impl PatternEvaluator {
    pub(super) fn new(units: &[PatternUnit]) -> Self {
        let to_score = |output: f32| round(clamp_magnitude(output * UNIT, ENTRY_LIMIT));
        let mut entries = Arc::new([MixEntry([0; 4]); ENTRIES]);
        let slots = Arc::make_mut(&mut entries).iter_mut();
        for (entry, &shapes) in slots.zip(&*MIX_MEMBERS) {
            entry.0 = inlined::map(outputs(units, shapes), to_score);
        }
        let table = PatternTable {
            entries,
            shapes: shapes_under(Rule::Freestyle),
            mixes: &MIX_OF,
        };
        Self {
            table,
            cells: Vec::new(),
            worths: [0; 2],
            pending: None,
            earlier: Vec::new(),
            journal: Vec::new(),
        }
    }

    /// Brings the cells and the worths up to date with the pending move.
    #[inline]
    fn apply_pending(&mut self, position: &Gomoku) {
        let Some(cell) = self.pending.take() else {
            return;
        };
        self.earlier.push((self.worths, self.journal.len()));

        // The cell of the move is no longer empty, so its share goes.
        let cells = &mut self.cells[..Cell::SLOTS];
        let mut worths =
            inlined::from_fn(|side| self.worths[side] - cells[cell.slot()].worths[side]);
        let table = &self.table;
        let mover = !position.side_to_move();
        table.visit_neighbours(position, cell, mover, |slot, kept, changed| {
            let new = table.state(cells[slot].shapes & kept | changed);
            let old = std::mem::replace(&mut cells[slot], new);
            worths = inlined::from_fn(|side| worths[side] + new.worths[side] - old.worths[side]);
            self.journal.push((slot, old));
        });
        self.worths = worths;
    }

    /// The worth to the other side after a move by `mover` that the cells do not include.
    fn worth_after(&self, position: &Gomoku, cell: Cell, mover: Side) -> Score {
        let cells = &self.cells[..Cell::SLOTS];
        let replier = (!mover).index();
        let mut worth = self.worths[replier] - cells[cell.slot()].worths[replier];
        self.table
            .visit_neighbours(position, cell, mover, |slot, kept, changed| {
                // Swapping the sides' halves spares choosing between them in the loop.
                let shapes =
                    (cells[slot].shapes & kept | changed).rotate_right(SIDE_BITS * replier as u32);
                worth += self.table.state(shapes).worths[0] - cells[slot].worths[replier];
            });
        worth
    }
}

impl Evaluator<Gomoku> for PatternEvaluator {
    const RANK_IS_SCORE: bool = false;

    #[inline]
    fn score(&mut self, position: &Gomoku) -> Score {
        let side = position.side_to_move();
        match self.pending {
            Some(cell) => self.worth_after(position, cell, !side),
            None => self.worths[side.index()],
        }
    }

    fn reset(&mut self, position: &Gomoku, _root: Side) {
        // The rule decides whether six in a row counts, and so which shape a line has.
        self.table.shapes = shapes_under(position.rule());
        self.cells.resize(Cell::SLOTS, CellState::default());
        self.worths = [0; 2];
        self.pending = None;
        self.earlier.clear();
        self.journal.clear();

        for row in 0..position.size() {
            for column in position.line(row).empties() {
                let cell = Cell::at(column, row);
                let mut shapes = 0;
                for (direction, (line, place)) in cell.crossings().into_iter().enumerate() {
                    shapes += self.table.shapes_on(position.line(line), place, direction);
                }
                let state = self.table.state(shapes);
                self.worths = inlined::from_fn(|side| self.worths[side] + state.worths[side]);
                self.cells[cell.slot()] = state;
            }
        }
    }

    #[inline]
    fn make(&mut self, position: &mut Gomoku, cell: Cell) -> Undo {
        self.apply_pending(position);
        self.pending = Some(cell);
        position.play_unchecked(cell)
    }

    #[inline]
    fn unmake(&mut self, position: &mut Gomoku, cell: Cell, undo: Undo) {
        position.undo(cell, undo);
        if self.pending.take().is_some() {
            return;
        }
        let Some((worths, journal_length)) = self.earlier.pop() else {
            return;
        };
        self.worths = worths;
        let cells = &mut self.cells[..Cell::SLOTS];
        for &(slot, old) in &self.journal[journal_length..] {
            cells[slot % Cell::SLOTS] = old;
        }
        self.journal.truncate(journal_length);
    }

    fn score_after(&mut self, position: &mut Gomoku, cell: Cell) -> Score {
        self.apply_pending(position);
        -self.worth_after(position, cell, position.side_to_move())
    }

    #[inline]
    fn rank(&mut self, position: &mut Gomoku, moves: &[Cell], ranks: &mut [Score]) {
        self.apply_pending(position);
        let cells = &self.cells[..Cell::SLOTS];
        let side = position.side_to_move().index();
        for (cell, rank) in inlined::zip(moves, ranks) {
            *rank = cells[cell.slot()].ranks[side];
        }
    }

    fn unit(&self) -> f64 {
        UNIT.into()
    }
}
