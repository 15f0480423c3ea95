//! The Othello League's standard opponent: a weight for each square.

use crate::{
    core::{
        eval::{Evaluator, Score},
        game::Game,
    },
    games::othello::rules::Othello,
};

/// The weights of rows 1 to 4, in hundredths. Rows 5 to 8 mirror these.
const WEIGHTS: [[i16; 8]; 4] = [
    [100, -25, 10, 5, 5, 10, -25, 100],
    [-25, -25, 1, 1, 1, 1, -25, -25],
    [10, 1, 5, 2, 2, 5, 1, 10],
    [5, 1, 2, 1, 1, 2, 1, 5],
];

/// The total weight of each set of squares in each row, so that a row costs one lookup.
static ROW_TOTALS: [[i16; 256]; 4] = {
    let mut totals = [[0; 256]; 4];
    let mut index = 0;
    while index < 4 * 256 {
        let row = index / 256;
        let squares: usize = index % 256;
        if squares != 0 {
            // The set without its lowest square is a smaller number, so its total is known.
            let lowest = squares.trailing_zeros() as usize;
            let rest = squares & (squares - 1);
            totals[row][squares] = totals[row][rest] + WEIGHTS[row][lowest];
        }
        index += 1;
    }
    totals
};

/// The player named `heuristic`, a weighted piece counter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Heuristic;

impl Evaluator<Othello> for Heuristic {
    #[inline]
    fn score(&mut self, position: &Othello) -> Score {
        let side = position.side_to_move();
        total(position.discs(side)) - total(position.discs(!side))
    }

    fn unit(&self) -> f64 {
        100.0
    }
}

/// The sum of the weights of the squares in `discs`.
#[inline(always)]
fn total(discs: u64) -> Score {
    let rows = discs.to_le_bytes();
    (0..8)
        .map(|row| Score::from(ROW_TOTALS[row.min(7 - row)][usize::from(rows[row])]))
        .sum()
}
