//! What a network makes of a few stones in a row, for reports.

use super::{
    evaluator::LinesEvaluator,
    pattern::{PATTERNS, REACH, line_of},
};
use crate::{
    core::{
        eval::{
            Evaluator,
            figure::{Drawing, highest_first},
        },
        game::Side,
    },
    games::gomoku::{
        eval::patterns::table_of_lines,
        rules::{Cell, Gomoku},
    },
};

/// How many patterns are shown for each number of stones.
const SHOWN: usize = 5;

/// The column and row of the middle of the default board.
const CENTRE: usize = 7;

/// Where the two ranks begin among the numbers of a row.
const ATTACK: usize = 2;

const NOTE: &str = "The patterns of one to four black stones that the network ranks highest for \
    the empty cell (the red dot), each set alone in the middle of the board. The first two columns \
    are the log-odds that Black wins, with Black to move and with Black waiting. The last two are \
    the cell's rank as Black's attack and as White's defence.";

/// The table of the highest-ranked patterns.
pub(super) fn draw_patterns(mut evaluator: LinesEvaluator) -> Drawing {
    let lines: Vec<String> = PATTERNS.rays.iter().copied().map(line_of).collect();
    let mut rows = Vec::new();
    for line in &lines {
        rows.extend(judge(&mut evaluator, line).map(|numbers| (line.as_str(), numbers)));
    }
    let attacks: Vec<f32> = rows.iter().map(|(_, numbers)| numbers[ATTACK]).collect();

    let mut shown = Vec::new();
    for stones in (1..=4).rev() {
        let sorted = highest_first(&attacks).map(|index| rows[index]);
        let with_so_many = sorted.filter(|(line, _)| line.matches('X').count() == stones);
        shown.extend(with_so_many.take(SHOWN));
    }
    table_of_lines(NOTE, "pattern", &shown)
}

/// The numbers of a line's row, from a board that holds only its stones.
fn judge(evaluator: &mut LinesEvaluator, line: &str) -> Option<[f32; 4]> {
    let mut placed = Vec::new();
    for (index, symbol) in line.chars().enumerate() {
        if let Some(side) = "XO".find(symbol) {
            placed.push((Cell::at(CENTRE - REACH + index, CENTRE), Side::BOTH[side]));
        }
    }

    let unit = evaluator.unit() as f32;
    let mut numbers = [0.0; 4];
    for side in Side::BOTH {
        let mut position = Gomoku::default().with_stones(&placed, side).ok()?;
        evaluator.reset(&position, side);
        let value = evaluator.score(&position) as f32 / unit;
        numbers[side.index()] = if side == Side::First { value } else { -value };

        let mut rank = [0];
        evaluator.rank(&mut position, &[Cell::at(CENTRE, CENTRE)], &mut rank);
        numbers[ATTACK + side.index()] = rank[0] as f32 / unit;
    }
    Some(numbers)
}
