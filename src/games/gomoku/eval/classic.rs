//! Gomoku's hand-written evaluator: a value for each shape in a sliding window of six cells.

use super::lines::{GAINS_MARGIN, Gains, LineEvaluator, LineScorer};
use crate::{
    core::eval::Score,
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

const WINDOWS: usize = 1 << 12;

/// For each window, the gain at its six cells, a zero, and its worth; without and with `by_root`.
type Tables = [Vec<[Score; 8]>; 2];

static FREESTYLE: LazyLock<Tables> = LazyLock::new(|| tables(&SHAPES));
/// The search sees true fives for itself, so here the last shape would only reward overlines.
static EXACTLY_FIVE: LazyLock<Tables> = LazyLock::new(|| tables(&SHAPES[..SHAPES.len() - 1]));

type Shapes = [(Score, &'static [&'static str])];

fn tables(shapes: &Shapes) -> Tables {
    [
        table(shapes, OPPONENT_WEIGHT, ROOT_WEIGHT),
        table(shapes, ROOT_WEIGHT, OPPONENT_WEIGHT),
    ]
}

fn shape_value(shapes: &Shapes, window: usize, own_code: usize) -> Score {
    let symbols = [0, 2, 4, 6, 8, 10].map(|bits| match window >> bits & 3 {
        0 => b'.',
        code if code == own_code => b'x',
        _ => b'#',
    });
    let matches = |shape: &&str| symbols.starts_with(shape.as_bytes());
    shapes
        .iter()
        .filter(|(_, shapes)| shapes.iter().any(matches))
        .map(|(value, _)| value)
        .sum()
}

fn table(shapes: &Shapes, own_weight: Score, other_weight: Score) -> Vec<[Score; 8]> {
    let worth = |window| {
        own_weight * shape_value(shapes, window, 1) - other_weight * shape_value(shapes, window, 2)
    };
    let worths: Vec<Score> = (0..WINDOWS).map(worth).collect();
    let entry = |window: usize, index: usize| match index {
        0..=5 if window >> (2 * index) & 3 == 0 => {
            worths[window | 1 << (2 * index)] - worths[window]
        }
        7 => worths[window],
        _ => 0,
    };
    (0..WINDOWS)
        .map(|window| std::array::from_fn(|index| entry(window, index)))
        .collect()
}

#[derive(Clone, Debug)]
pub(crate) struct ClassicLines(&'static Tables);

pub(crate) fn classic() -> LineEvaluator<ClassicLines> {
    LineEvaluator::new(ClassicLines(&FREESTYLE))
}

impl ClassicLines {
    /// The windows that lie on the line with one wall at either end, each with its second place.
    #[inline(always)]
    fn windows(&self, line: Line, by_root: bool) -> impl Iterator<Item = (usize, &[Score; 8])> {
        let table = &self.0[usize::from(by_root)][..WINDOWS];
        let places = line.extent();
        (places.start..places.end.saturating_sub(3))
            .map(move |place| (place, &table[line.codes_from(place, 1) % WINDOWS]))
    }
}

impl LineScorer for ClassicLines {
    fn follow_rule(&mut self, rule: Rule) {
        self.0 = if rule == Rule::Freestyle {
            &FREESTYLE
        } else {
            &EXACTLY_FIVE
        };
    }

    #[inline(always)]
    fn worth(&self, line: Line, by_root: bool) -> Score {
        self.windows(line, by_root).map(|(_, entry)| entry[7]).sum()
    }

    #[inline(always)]
    fn worth_and_gains(&self, line: Line, by_root: bool, gains: &mut Gains) -> Score {
        // The gains of the five places that later windows still cover stay in registers.
        let (mut worth, mut open, mut next) = (0, [0; 5], GAINS_MARGIN);
        for (place, entry) in self.windows(line, by_root) {
            gains[(place + GAINS_MARGIN - 1) % 32] = open[0] + entry[0];
            open = [
                open[1] + entry[1],
                open[2] + entry[2],
                open[3] + entry[3],
                open[4] + entry[4],
                entry[5],
            ];
            (worth, next) = (worth + entry[7], place + GAINS_MARGIN);
        }
        gains[next..][..5].copy_from_slice(&open);
        worth
    }

    fn unit(&self) -> f64 {
        OPPONENT_WEIGHT.into()
    }
}
