//! Gomoku's hand-written evaluator: a value for each shape in a sliding window of six cells.
//!
//! A window has two bits for each cell, so a table can hold all 4,096 of them. A line's worth is
//! the sum over its windows, and the gain at a place is the sum over the windows that cover it.

use super::line_cache::{
    GAINS_LENGTH, GAINS_MARGIN, Gains, LineContext, LineEvaluator, LineScorer,
};
use crate::{
    core::{eval::Score, inlined},
    games::gomoku::rules::{Line, Rule},
};
use std::sync::LazyLock;

/// `x` is a stone of the side being scored, `.` is empty and `#` is a wall or an opposing stone.
pub(super) const SHAPES: [(Score, &[&str]); 8] = [
    (1, &[".x....", "..x...", "...x..", "....x."]),
    (1, &["#xx...", "...xx#"]),
    (
        20,
        &[".xx...", "..xx..", "...xx.", ".x.x..", "..x.x.", ".x..x."],
    ),
    (20, &["#xxx..", "..xxx#", "#xx.x.", ".x.xx#"]),
    (400, &[".xxx..", "..xxx.", ".xx.x.", ".x.xx."]),
    (500, &["#xxxx.", ".xxxx#", "xx.xx", "x.xxx", "xxx.x"]),
    (10_000, &[".xxxx."]),
    (500_000, &["xxxxx"]),
];

/// In tenths: the root player's shapes count 0.3 of the opponent's, so it leans to defence.
const ROOT_WEIGHT: Score = 3;
const OPPONENT_WEIGHT: Score = 10;

const WINDOW_CELLS: usize = 6;
const WINDOWS: usize = 1 << (2 * WINDOW_CELLS);

// The cell codes of a line, as the side that has just moved sees it.
const EMPTY: usize = 0;
const OWN: usize = 1;
const OTHER: usize = 2;

/// The gain at each of a window's six cells, a zero for padding, and the window's worth.
type WindowEntry = [Score; 8];
/// Where a [`WindowEntry`] has the worth.
const WORTH: usize = 7;

/// An entry for each window: first for the root player's opponent, then for the root player.
type ClassicTables = [Vec<WindowEntry>; 2];

static FREESTYLE: LazyLock<ClassicTables> = LazyLock::new(|| tables(&SHAPES));
/// The search sees true fives for itself, so here the last shape would only reward overlines.
static EXACTLY_FIVE: LazyLock<ClassicTables> =
    LazyLock::new(|| tables(&SHAPES[..SHAPES.len() - 1]));

fn tables(shapes: &[(Score, &[&str])]) -> ClassicTables {
    let code_at = |window: usize, cell: usize| (window >> (2 * cell)) & 3;
    // The value of the shapes that start at a window's first cell, for the side with `own_code`.
    let value = |window: usize, own_code: usize| -> Score {
        let symbols: [u8; WINDOW_CELLS] = std::array::from_fn(|cell| match code_at(window, cell) {
            EMPTY => b'.',
            code if code == own_code => b'x',
            _ => b'#',
        });
        let is_there = |form: &&str| symbols.starts_with(form.as_bytes());
        let found = shapes
            .iter()
            .filter(|(_, forms)| forms.iter().any(is_there));
        found.map(|(value, _)| value).sum()
    };

    [
        [OPPONENT_WEIGHT, ROOT_WEIGHT],
        [ROOT_WEIGHT, OPPONENT_WEIGHT],
    ]
    .map(|[own, other]| {
        let worth = |window| own * value(window, OWN) - other * value(window, OTHER);
        let worths: Vec<Score> = (0..WINDOWS).map(worth).collect();

        let mut entries = vec![WindowEntry::default(); WINDOWS];
        for (window, entry) in entries.iter_mut().enumerate() {
            entry[WORTH] = worths[window];
            for cell in (0..WINDOW_CELLS).filter(|&cell| code_at(window, cell) == EMPTY) {
                let with_stone = window | (OWN << (2 * cell));
                entry[cell] = worths[with_stone] - worths[window];
            }
        }
        entries
    })
}

/// Scores lines with the tables for the current rule.
#[derive(Clone, Debug)]
pub(crate) struct ClassicLines(&'static ClassicTables);

pub(crate) fn classic() -> LineEvaluator<ClassicLines> {
    LineEvaluator::new(ClassicLines(&FREESTYLE))
}

impl ClassicLines {
    /// The entry of each window on the line, with the place of the window's second cell. The first
    /// and the last window include the wall at their end of the line.
    #[inline(always)]
    fn windows(&self, line: Line, by_root: bool) -> impl Iterator<Item = (usize, &WindowEntry)> {
        let table = &self.0[usize::from(by_root)][..WINDOWS];
        let places = line.extent();
        (places.start..places.end.saturating_sub(3))
            .map(move |place| (place, &table[line.codes_from(place, 1) % WINDOWS]))
    }
}

impl LineScorer for ClassicLines {
    fn set_rule(&mut self, rule: Rule) {
        self.0 = if rule == Rule::Freestyle {
            &FREESTYLE
        } else {
            &EXACTLY_FIVE
        };
    }

    #[inline(always)]
    fn worth(&self, line: Line, context: LineContext) -> Score {
        let mut worth = 0;
        for (_, entry) in self.windows(line, context.by_root) {
            worth += entry[WORTH];
        }
        worth
    }

    #[inline(always)]
    fn worth_and_gains(&self, line: Line, context: LineContext, gains: &mut Gains) -> Score {
        // The gains of the five places that later windows still cover stay in registers.
        let mut open = [0; WINDOW_CELLS - 1];
        let mut first_open = GAINS_MARGIN;
        let mut worth = 0;
        for (place, entry) in self.windows(line, context.by_root) {
            gains[(place + GAINS_MARGIN - 1) % GAINS_LENGTH] = open[0] + entry[0];
            open = [
                open[1] + entry[1],
                open[2] + entry[2],
                open[3] + entry[3],
                open[4] + entry[4],
                entry[5],
            ];
            first_open = place + GAINS_MARGIN;
            worth += entry[WORTH];
        }
        inlined::copy(&mut gains[first_open..], &open);
        worth
    }

    fn unit(&self) -> f64 {
        OPPONENT_WEIGHT.into()
    }
}
