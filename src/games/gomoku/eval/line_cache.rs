//! Incremental evaluation for evaluators that are a sum over the board's lines.
//!
//! A stone changes only four lines. The cache keeps each line's *worth*, and its *gains*: what a
//! stone would add at each place on it. The score after a move is then the total of the worths plus
//! four gains, so ranking a move takes four lookups.
//!
//! A move only marks its lines as stale. They are scored again when a search needs them, and a
//! journal of the overwritten entries lets `unmake` restore them without scoring anything.
//!
//! Indices are taken modulo a power of two where that lets the compiler drop a range check.

use crate::{
    core::{
        eval::{Evaluator, Score},
        game::{Game, Side},
        inlined, simd,
    },
    games::gomoku::rules::{Cell, DIAGONALS, Gomoku, LINES, Line, LineSet, Rule, Undo},
};

/// Spare entries before place 0 of [`Gains`], so that updates around a stone need no range check.
pub(super) const GAINS_MARGIN: usize = 5;

/// Room for the longest line and its margins, rounded up to a power of two.
pub(super) const GAINS_LENGTH: usize = 32;

/// What a stone would add at each place of a line. Only the entries for empty places have meaning.
pub(super) type Gains = [Score; GAINS_LENGTH];

/// For each cell's slot, where its four gains lie among those of all the lines, in 16 bits each.
static GAINS_OF_CELL: [u64; Cell::SLOTS] = {
    const SLOTS_PER_ROW: usize = Cell::SLOTS.isqrt();

    let mut packed = [0; Cell::SLOTS];
    let mut slot = 0;
    while slot < Cell::SLOTS {
        let crossings = Cell::at(slot % SLOTS_PER_ROW, slot / SLOTS_PER_ROW).crossings();
        let mut direction = 0;
        while direction < crossings.len() {
            let (line, place) = crossings[direction];
            let index = line % LINES * GAINS_LENGTH + (place + GAINS_MARGIN) % GAINS_LENGTH;
            packed[slot] |= (index as u64) << (16 * direction);
            direction += 1;
        }
        slot += 1;
    }
    packed
};

/// What a scorer may know of a line besides its cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineContext {
    /// Whether the side that has just moved is the one for whom the search is run.
    pub by_root: bool,
    pub is_diagonal: bool,
}

impl LineContext {
    #[inline(always)]
    fn new(line: usize, by_root: bool) -> Self {
        Self {
            by_root,
            is_diagonal: line >= DIAGONALS,
        }
    }
}

/// Scores single lines for the side that has just moved, whose stones the line shows as the first
/// side's.
pub(crate) trait LineScorer: Clone + Send + Sync + 'static {
    /// Called at every reset, for a scorer whose values depend on the rule.
    fn set_rule(&mut self, _rule: Rule) {}

    /// The line's share of the score.
    fn worth(&self, line: Line, context: LineContext) -> Score;

    /// Fills in the gains, which start at zero, and returns the worth.
    fn worth_and_gains(&self, line: Line, context: LineContext, gains: &mut Gains) -> Score;

    /// The score that stands for an output of 1.
    fn unit(&self) -> f64;
}

/// Makes an [`Evaluator`] of a [`LineScorer`].
#[derive(Clone, Debug)]
pub(crate) struct LineEvaluator<S> {
    scorer: S,
    /// The side for which the search is run.
    root: Side,
    /// Every line as each side would see it just after moving; allocated by the first reset.
    views: Vec<LineView>,
    state: CacheState,
    /// The state before each move that can be taken back.
    earlier: Vec<CacheState>,
    /// Entries that were overwritten, for `unmake` to put back.
    journal: Vec<JournalEntry>,
}

/// The cached entries of every line, for one side.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct LineView {
    worths: [Score; LINES],
    gains: [Gains; LINES],
}

/// The part of the cache that is small enough to copy at every move.
#[derive(Clone, Copy, Debug, Default)]
struct CacheState {
    /// The lines that have changed since each view's entries for them were made.
    stale: [LineSet; 2],
    /// The sum of each view's worths, stale ones included.
    totals: [Score; 2],
    /// In a saved state, how long the journal was at the time.
    journal_length: usize,
}

/// A line's entries in one view, as they were before a refresh.
#[derive(Clone, Debug)]
struct JournalEntry {
    side: Side,
    line: u8,
    worth: Score,
    gains: Gains,
}

impl<S: LineScorer> LineEvaluator<S> {
    pub(super) fn new(scorer: S) -> Self {
        Self {
            scorer,
            root: Side::First,
            views: Vec::new(),
            state: CacheState::default(),
            earlier: Vec::new(),
            journal: Vec::new(),
        }
    }

    /// Scores every line from scratch.
    #[inline(always)]
    fn fill_view(&mut self, position: &Gomoku, side: Side) {
        let view = &mut self.views[side.index()];
        // Most rows and columns are empty, so they can copy the entries of the first empty one.
        let mut empty_row = None;
        for line in LineSet::on_board(position.size()) {
            let content = position.line(line);
            let context = LineContext::new(line, side == self.root);
            if let Some(row) = empty_row
                && !context.is_diagonal
                && position.line(row) == content
            {
                view.worths[line] = view.worths[row];
                view.gains[line] = view.gains[row];
            } else {
                let gains = &mut view.gains[line];
                *gains = [0; GAINS_LENGTH];
                view.worths[line] =
                    self.scorer
                        .worth_and_gains(content.seen_by(side), context, gains);
                if empty_row.is_none() && content.occupied().next().is_none() {
                    empty_row = Some(line);
                }
            }
            self.state.totals[side.index()] += view.worths[line];
        }
    }

    /// Scores the stale lines of one side's view again.
    #[inline(always)]
    fn refresh(&mut self, position: &Gomoku, side: Side) {
        let view = &mut self.views[side.index()];
        for line in std::mem::replace(&mut self.state.stale[side.index()], LineSet::EMPTY) {
            let worth = &mut view.worths[line];
            let gains = &mut view.gains[line];
            // With no move to take back, the old entries will never be needed.
            if !self.earlier.is_empty() {
                self.journal.push(JournalEntry {
                    side,
                    line: line as u8,
                    worth: *worth,
                    gains: *gains,
                });
            }

            *gains = [0; GAINS_LENGTH];
            let fresh = self.scorer.worth_and_gains(
                position.line(line).seen_by(side),
                LineContext::new(line, side == self.root),
                gains,
            );
            self.state.totals[side.index()] += fresh - *worth;
            *worth = fresh;
        }
    }

    /// How far a line's true worth to `side` is from its entry.
    #[inline(always)]
    fn correction(&self, side: Side, line: usize, content: Line) -> Score {
        let context = LineContext::new(line, side == self.root);
        self.scorer.worth(content.seen_by(side), context)
            - self.views[side.index()].worths[line % LINES]
    }

    /// Marks the four lines through a cell as stale in both views.
    #[inline(always)]
    fn mark_stale(&mut self, cell: Cell) {
        let changed = LineSet::through(cell);
        self.state.stale = inlined::map(self.state.stale, |stale| stale.with(changed));
    }

    /// The cached total for `side`, corrected for the `stale` lines without storing anything.
    #[inline(always)]
    fn total(&self, position: &Gomoku, side: Side, stale: LineSet) -> Score {
        let mut total = self.state.totals[side.index()];
        for line in stale {
            total += self.correction(side, line, position.line(line));
        }
        total
    }
}

impl<S: LineScorer> Evaluator<Gomoku> for LineEvaluator<S> {
    fn score(&mut self, position: &Gomoku) -> Score {
        let moved = !position.side_to_move();
        -self.total(position, moved, self.state.stale[moved.index()])
    }

    fn reset(&mut self, position: &Gomoku, root: Side) {
        self.root = root;
        self.scorer.set_rule(position.rule());
        self.views.resize_with(2, || LineView {
            worths: [0; LINES],
            gains: [[0; GAINS_LENGTH]; LINES],
        });
        self.earlier.clear();
        self.journal.clear();
        self.state = CacheState::default();
        simd::dispatch!({
            for side in Side::BOTH {
                self.fill_view(position, side);
            }
        });
    }

    #[inline]
    fn make(&mut self, position: &mut Gomoku, cell: Cell) -> Undo {
        // The replies to all the moves from here will need this view, so bring it up to date once.
        let replier = !position.side_to_move();
        if !self.state.stale[replier.index()].is_empty() {
            simd::dispatch!(self.refresh(position, replier));
        }
        self.earlier.push(CacheState {
            journal_length: self.journal.len(),
            ..self.state
        });
        self.mark_stale(cell);
        position.play_unchecked(cell)
    }

    #[inline]
    fn advance(&mut self, position: &mut Gomoku, cell: Cell) {
        self.mark_stale(cell);
        position.play_unchecked(cell);
    }

    #[inline]
    fn unmake(&mut self, position: &mut Gomoku, cell: Cell, undo: Undo) {
        position.undo(cell, undo);
        let Some(state) = self.earlier.pop() else {
            return;
        };
        self.state = state;
        for replaced in self.journal[state.journal_length..].iter().rev() {
            let view = &mut self.views[replaced.side.index()];
            let line = usize::from(replaced.line) % LINES;
            view.worths[line] = replaced.worth;
            view.gains[line] = replaced.gains;
        }
        self.journal.truncate(state.journal_length);
    }

    #[inline]
    fn score_after(&mut self, position: &mut Gomoku, cell: Cell) -> Score {
        let side = position.side_to_move();
        let stale = self.state.stale[side.index()];
        let mut score = self.total(position, side, stale.without(LineSet::through(cell)));

        // A stale line's gains are out of date, so it is scored with the new stone on it.
        for (line, place) in cell.crossings() {
            score += if stale.contains(line) {
                self.correction(side, line, position.line(line).with(place, side))
            } else {
                self.views[side.index()].gains[line % LINES][(place + GAINS_MARGIN) % GAINS_LENGTH]
            };
        }
        score
    }

    fn rank(&mut self, position: &mut Gomoku, cells: &[Cell], ranks: &mut [Score]) {
        let side = position.side_to_move();
        simd::dispatch!({
            self.refresh(position, side);
            // Stating the length spares a bounds check for each gain.
            let gains = &self.views[side.index()].gains.as_flattened()[..LINES * GAINS_LENGTH];
            let total = self.state.totals[side.index()];
            for (cell, rank) in inlined::zip(cells, &mut ranks[..cells.len()]) {
                let gain = |shift: u32| {
                    let index = (GAINS_OF_CELL[cell.slot()] >> shift) as usize;
                    gains[index % gains.len()]
                };
                *rank = total + gain(0) + gain(16) + gain(32) + gain(48);
            }
        });
    }

    fn unit(&self) -> f64 {
        self.scorer.unit()
    }
}
