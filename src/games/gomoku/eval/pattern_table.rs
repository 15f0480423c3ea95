//! The pattern network compiled to a table, and the shapes at every empty cell kept move by move.

use super::{
    pattern_network::UNIT,
    shape::{MIX_TABLES, MIXES, shapes_under},
};
use crate::{
    core::{
        eval::{Evaluator, Score},
        game::{Game, Side},
    },
    games::gomoku::rules::{Cell, Gomoku, Line, Rule, Undo},
};
use std::sync::Arc;

const ENTRIES: usize = MIXES.next_power_of_two();

/// The four heads' outputs for one mix of shapes.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct Entry {
    pub to_mover: Score,
    pub to_waiting: Score,
    pub attack: Score,
    pub defence: Score,
}

#[derive(Clone)]
pub(crate) struct PatternEvaluator {
    table: Table,
    /// By slot; allocated by the first reset.
    cells: Vec<CellState>,
    /// The position's worth to each side, were it to move.
    worths: [Score; 2],
    /// The last move, until the cells follow it. Most positions are decided or scored without that.
    pending: Option<Cell>,
    earlier: Vec<([Score; 2], usize)>,
    /// Cells that were overwritten, for `unmake` to put back.
    journal: Vec<(usize, CellState)>,
}

#[derive(Clone)]
struct Table {
    entries: Arc<[Entry; ENTRIES]>,
    shapes: &'static [u32; 1 << 16],
    mixes: &'static [u16; 1 << 16],
}

#[derive(Clone, Copy, Debug, Default)]
struct CellState {
    /// Four bits for each direction, sixteen for each side.
    shapes: u32,
    /// The cell's share of the position's worth to each side, and its rank as that side's move.
    worths: [Score; 2],
    ranks: [Score; 2],
}

impl Table {
    #[inline(always)]
    fn shapes_on(&self, line: Line, place: usize, direction: usize) -> u32 {
        let (behind, ahead) = line.around(place);
        self.shapes[usize::from(u16::from_le_bytes([behind, ahead]))] << (4 * direction)
    }

    #[inline(always)]
    fn state(&self, shapes: u32) -> CellState {
        let [first, second] = [shapes as u16, (shapes >> 16) as u16]
            .map(|packed| &self.entries[usize::from(self.mixes[usize::from(packed)]) % ENTRIES]);
        CellState {
            shapes,
            worths: [
                first.to_mover - second.to_waiting,
                second.to_mover - first.to_waiting,
            ],
            ranks: [first.attack + second.defence, second.attack + first.defence],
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
                visit(
                    slot,
                    !(0x000f_000f << (4 * direction)),
                    self.shapes_on(line, other, direction),
                );
            }
        }
    }
}

impl PatternEvaluator {
    pub(super) fn new(by_mix: impl Iterator<Item = Entry>) -> Self {
        let mut entries = Arc::new([Entry::default(); ENTRIES]);
        Arc::make_mut(&mut entries)
            .iter_mut()
            .zip(by_mix)
            .for_each(|(slot, entry)| *slot = entry);
        let (cells, worths, earlier, journal) = Default::default();
        Self {
            table: Table {
                entries,
                shapes: shapes_under(Rule::Freestyle),
                mixes: &MIX_TABLES.by_shapes,
            },
            cells,
            worths,
            pending: None,
            earlier,
            journal,
        }
    }

    #[inline]
    fn catch_up(&mut self, position: &Gomoku) {
        let Some(cell) = self.pending.take() else {
            return;
        };
        self.earlier.push((self.worths, self.journal.len()));
        let cells = &mut self.cells[..Cell::SLOTS];
        let mut worths = [0, 1].map(|side| self.worths[side] - cells[cell.slot()].worths[side]);
        self.table.visit_neighbours(
            position,
            cell,
            !position.side_to_move(),
            |slot, kept, changed| {
                let new = self.table.state(cells[slot].shapes & kept | changed);
                let old = std::mem::replace(&mut cells[slot], new);
                worths = [0, 1].map(|side| worths[side] + new.worths[side] - old.worths[side]);
                self.journal.push((slot, old));
            },
        );
        self.worths = worths;
    }

    /// The worth to the other side once `mover` has a stone on a cell that the cells do not know of.
    fn worth_after(&self, position: &Gomoku, cell: Cell, mover: Side) -> Score {
        let (cells, replier) = (&self.cells[..Cell::SLOTS], (!mover).index());
        let mut worth = self.worths[replier] - cells[cell.slot()].worths[replier];
        self.table
            .visit_neighbours(position, cell, mover, |slot, kept, changed| {
                // Swapping the sides' halves spares choosing between them in the loop.
                let shapes =
                    (cells[slot].shapes & kept | changed).rotate_right(16 * replier as u32);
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
        self.pending.map_or(self.worths[side.index()], |cell| {
            self.worth_after(position, cell, !side)
        })
    }

    fn reset(&mut self, position: &Gomoku, _root: Side) {
        self.table.shapes = shapes_under(position.rule());
        self.cells.resize(Cell::SLOTS, CellState::default());
        (self.worths, self.pending) = ([0; 2], None);
        self.earlier.clear();
        self.journal.clear();
        for row in 0..position.size() {
            for cell in position
                .line(row)
                .empties()
                .map(|column| Cell::at(column, row))
            {
                let crossings = cell.crossings().into_iter().enumerate();
                let shapes = crossings.map(|(way, (line, place))| {
                    self.table.shapes_on(position.line(line), place, way)
                });
                let state = self.table.state(shapes.sum());
                self.worths = [0, 1].map(|side| self.worths[side] + state.worths[side]);
                self.cells[cell.slot()] = state;
            }
        }
    }

    #[inline]
    fn make(&mut self, position: &mut Gomoku, cell: Cell) -> Undo {
        self.catch_up(position);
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
        self.journal
            .drain(journal_length..)
            .for_each(|(slot, old)| cells[slot % Cell::SLOTS] = old);
    }

    fn score_after(&mut self, position: &mut Gomoku, cell: Cell) -> Score {
        self.catch_up(position);
        -self.worth_after(position, cell, position.side_to_move())
    }

    #[inline]
    fn rank(&mut self, position: &mut Gomoku, moves: &[Cell], ranks: &mut [Score]) {
        self.catch_up(position);
        let (cells, side) = (&self.cells[..Cell::SLOTS], position.side_to_move().index());
        moves
            .iter()
            .zip(ranks)
            .for_each(|(cell, rank)| *rank = cells[cell.slot()].ranks[side]);
    }

    fn unit(&self) -> f64 {
        UNIT.into()
    }
}
