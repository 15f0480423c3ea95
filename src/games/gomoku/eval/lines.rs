//! Incremental evaluation for evaluators that are a sum over the board's lines.
//!
//! A stone changes only four lines. Each line's worth, and what a stone would add at each place on
//! it, are kept until the line changes and recomputed only when a search asks.

use crate::{
    core::{
        eval::{Evaluator, Score},
        game::{Game, Side},
        simd,
    },
    games::gomoku::rules::{Cell, Gomoku, LINES, Line, LineSet, Rule, Undo},
};

/// Spare entries before place 0 of [`Gains`], so that updates around a stone need no range check.
pub(super) const GAINS_MARGIN: usize = 5;

/// What a stone would add at each place of a line. Entries for places that are not empty mean nothing.
pub(super) type Gains = [Score; 32];

/// For each cell's slot, where its four gains lie among those of all the lines, in 16 bits each.
static GAINS_OF_CELL: [u64; Cell::SLOTS] = {
    let (mut places, mut index) = ([0; Cell::SLOTS], 0);
    while index < 4 * Cell::SLOTS {
        let (line, place) = Cell::at(index / 4 % 32, index / 4 / 32).crossings()[index % 4];
        places[index / 4] |=
            ((line % LINES * 32 + (place + GAINS_MARGIN) % 32) as u64) << (index % 4 * 16);
        index += 1;
    }
    places
};

/// Scores single lines for the side that has just moved, whose stones the line shows as the first
/// side's. `by_root` says whether that side is the one for whom the search is run.
pub(crate) trait LineScorer: Clone + Send + Sync + 'static {
    fn follow_rule(&mut self, _rule: Rule) {}

    fn worth(&self, line: Line, by_root: bool) -> Score;

    /// Fills in the gains, which start at zero, and returns the worth.
    fn worth_and_gains(&self, line: Line, by_root: bool, gains: &mut Gains) -> Score;

    fn unit(&self) -> f64;
}

#[derive(Clone, Debug)]
pub(crate) struct LineEvaluator<S> {
    scorer: S,
    root: Side,
    /// Every line as each side would see it just after moving; allocated by the first reset.
    views: Vec<View>,
    state: State,
    earlier: Vec<State>,
    /// Entries that were overwritten, for `unmake` to put back.
    journal: Vec<Replaced>,
}

#[derive(Clone, Debug)]
#[repr(align(64))]
struct View {
    worths: [Score; LINES],
    gains: [Gains; LINES],
}

#[derive(Clone, Copy, Debug, Default)]
struct State {
    /// The lines that have changed since each view's entries for them were made.
    stale: [LineSet; 2],
    /// The sum of each view's worths, stale ones included.
    totals: [Score; 2],
    journal_length: usize,
}

#[derive(Clone, Debug)]
struct Replaced {
    side: Side,
    line: u8,
    worth: Score,
    gains: Gains,
}

impl<S: LineScorer> LineEvaluator<S> {
    pub(super) fn new(scorer: S) -> Self {
        let (views, earlier, journal) = Default::default();
        Self {
            scorer,
            root: Side::First,
            views,
            state: State::default(),
            earlier,
            journal,
        }
    }

    #[inline(always)]
    fn fill_view(&mut self, position: &Gomoku, side: Side) {
        let view = &mut self.views[side.index()];
        // Most rows and columns are empty, and so like the first one that is.
        let mut empty_row = None;
        for line in LineSet::on_board(position.size()) {
            let content = position.line(line);
            match empty_row.filter(|&row| position.line(row) == content) {
                Some(row) => {
                    (view.worths[line], view.gains[line]) = (view.worths[row], view.gains[row])
                }
                None => {
                    view.gains[line] = [0; 32];
                    view.worths[line] = self.scorer.worth_and_gains(
                        content.seen_by(side),
                        side == self.root,
                        &mut view.gains[line],
                    );
                    empty_row = empty_row.or(content.occupied().next().is_none().then_some(line));
                }
            }
            self.state.totals[side.index()] += view.worths[line];
        }
    }

    #[inline(always)]
    fn refresh(&mut self, position: &Gomoku, side: Side) {
        let view = &mut self.views[side.index()];
        for line in std::mem::take(&mut self.state.stale[side.index()]) {
            let (worth, gains) = (&mut view.worths[line], &mut view.gains[line]);
            if !self.earlier.is_empty() {
                self.journal.push(Replaced {
                    side,
                    line: line as u8,
                    worth: *worth,
                    gains: *gains,
                });
            }
            *gains = [0; 32];
            let fresh = self.scorer.worth_and_gains(
                position.line(line).seen_by(side),
                side == self.root,
                gains,
            );
            self.state.totals[side.index()] += fresh - std::mem::replace(worth, fresh);
        }
    }

    /// How far a line's true worth to `side` is from its entry.
    #[inline(always)]
    fn correction(&self, side: Side, line: usize, content: Line) -> Score {
        self.scorer.worth(content.seen_by(side), side == self.root)
            - self.views[side.index()].worths[line % LINES]
    }

    #[inline(always)]
    fn total(&self, position: &Gomoku, side: Side, stale: LineSet) -> Score {
        let corrections = stale.map(|line| self.correction(side, line, position.line(line)));
        self.state.totals[side.index()] + corrections.sum::<Score>()
    }
}

impl<S: LineScorer> Evaluator<Gomoku> for LineEvaluator<S> {
    fn score(&mut self, position: &Gomoku) -> Score {
        let moved = !position.side_to_move();
        -self.total(position, moved, self.state.stale[moved.index()])
    }

    fn reset(&mut self, position: &Gomoku, root: Side) {
        self.root = root;
        self.scorer.follow_rule(position.rule());
        self.views.resize_with(2, || View {
            worths: [0; LINES],
            gains: [[0; 32]; LINES],
        });
        self.earlier.clear();
        self.journal.clear();
        self.state = State::default();
        simd::dispatch(
            #[inline(always)]
            || {
                for side in Side::BOTH {
                    self.fill_view(position, side);
                }
            },
        );
    }

    #[inline]
    fn make(&mut self, position: &mut Gomoku, cell: Cell) -> Undo {
        // The replies to all the moves from here will need this view, so bring it up to date once.
        let replier = !position.side_to_move();
        if !self.state.stale[replier.index()].is_empty() {
            simd::dispatch(
                #[inline(always)]
                || self.refresh(position, replier),
            );
        }
        self.earlier.push(State {
            journal_length: self.journal.len(),
            ..self.state
        });
        self.state.stale = self
            .state
            .stale
            .map(|stale| stale.with(LineSet::through(cell)));
        position.play_unchecked(cell)
    }

    #[inline]
    fn advance(&mut self, position: &mut Gomoku, cell: Cell) {
        self.state.stale = self
            .state
            .stale
            .map(|stale| stale.with(LineSet::through(cell)));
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
            let (view, line) = (
                &mut self.views[replaced.side.index()],
                usize::from(replaced.line) % LINES,
            );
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
        for (line, place) in cell.crossings() {
            score += if stale.contains(line) {
                self.correction(side, line, position.line(line).with(place, side))
            } else {
                self.views[side.index()].gains[line % LINES][(place + GAINS_MARGIN) % 32]
            };
        }
        score
    }

    fn rank(&mut self, position: &mut Gomoku, cells: &[Cell], ranks: &mut [Score]) {
        let side = position.side_to_move();
        simd::dispatch(
            #[inline(always)]
            || {
                self.refresh(position, side);
                let (gains, total) = (
                    self.views[side.index()].gains.as_flattened(),
                    self.state.totals[side.index()],
                );
                for (cell, rank) in cells.iter().zip(ranks) {
                    let gain = |shift: u32| {
                        gains[(GAINS_OF_CELL[cell.slot()] >> shift) as usize % (LINES * 32)]
                    };
                    *rank = total + gain(0) + gain(16) + gain(32) + gain(48);
                }
            },
        );
    }

    fn unit(&self) -> f64 {
        self.scorer.unit()
    }
}
