//! Plays the `patterns` network, keeping the shapes at every empty cell from move to move.
//!
//! A stone changes only the empty cells within four places of it, along its four lines. Those are
//! updated lazily: most positions of a search are scored and left at once, so the last move stays
//! pending until another move or a ranking needs the cells.

use super::table::{CellState, PatternTable, SIDE_BITS, UNIT};
use crate::{
    core::{
        eval::{Evaluator, Score},
        game::{Game, Side},
    },
    games::gomoku::rules::{Cell, Gomoku, Undo},
};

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
    pub(super) fn new(table: PatternTable) -> Self {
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
        self.table.set_rule(position.rule());
        self.cells.resize(Cell::SLOTS, CellState::default());
        self.worths = [0; 2];
        self.pending = None;
        self.earlier.clear();
        self.journal.clear();

        for row in 0..position.size() {
            for column in position.line(row).empties() {
                let cell = Cell::at(column, row);
                let state = self.table.state(self.table.shapes_at(position, cell));
                self.worths = [0, 1].map(|side| self.worths[side] + state.worths[side]);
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
        for (slot, old) in self.journal.drain(journal_length..) {
            cells[slot % Cell::SLOTS] = old;
        }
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
        for (cell, rank) in moves.iter().zip(ranks) {
            *rank = cells[cell.slot()].ranks[side];
        }
    }

    fn unit(&self) -> f64 {
        UNIT.into()
    }
}
