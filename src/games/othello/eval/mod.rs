//! Othello's hand-written evaluators, and the sets of squares that they and its networks look at.

#[cfg(test)]
mod tests;
mod tuples;

pub(crate) use HandWritten::{Classic, Heuristic};

use crate::{
    core::{
        eval::{Evaluator, Inputs, Score, kernel::count},
        game::{Game, Side, squares},
        simd,
    },
    games::othello::rules::{
        Othello, mobility,
        regions::{CORNERS, X_SQUARES, neighbours, stable_discs},
    },
};

/// The `board` network has an input for each square, from a1 to h8.
impl Inputs for Othello {
    const INPUTS: usize = 64;

    fn inputs(&self, side: Side, mut set: impl FnMut(usize, i8)) {
        for (owner, value) in [(side, 1), (!side, -1)] {
            for square in squares(self.discs(owner)) {
                set(square.into(), value);
            }
        }
    }
}

/// The weights from here to `C_SQUARE` are for each disc.
const CORNER: Score = 700;
const STABLE_DISC: Score = 100;
/// A disc next to an empty corner, diagonally or along the edge, tends to give that corner away.
const X_SQUARE: Score = -350;
const C_SQUARE: Score = -100;
/// The weight of a lead in legal moves.
const MOBILITY: Score = 1000;
/// The weight of a lead in empty squares beside opposing discs, where later moves come from.
const POTENTIAL_MOBILITY: Score = 600;
/// Discs count for nothing until this many squares are empty, and then for more with each move.
const ENDGAME_EMPTIES: Score = 12;
const DISC_PER_ENDGAME_MOVE: Score = 6;

/// The hand-written players. They are one type, so that one search is compiled for both.
#[derive(Clone, Copy, Debug)]
pub(crate) enum HandWritten {
    /// `classic`: corners and stable discs, mobility and potential mobility.
    Classic,
    /// `heuristic`, the Othello League's standard opponent: a weight for each square.
    Heuristic,
}

impl Evaluator<Othello> for HandWritten {
    #[inline]
    fn score(&mut self, position: &Othello) -> Score {
        let side = position.side_to_move();
        let own = position.discs(side);
        let other = position.discs(!side);
        match self {
            Self::Classic => simd::dispatch!(evaluate(own, other, position.playable())),
            Self::Heuristic => total(own) - total(other),
        }
    }

    /// A stable disc to `classic`, and a corner to `heuristic`.
    fn unit(&self) -> f64 {
        100.0
    }
}

/// The score for `own`, who is to move and may play on `playable`.
#[inline(always)]
fn evaluate(own: u64, other: u64, playable: u64) -> Score {
    let empty = !(own | other);
    let lead = |squares: u64| count(own & squares) - count(other & squares);
    let risky = neighbours(CORNERS & empty);

    // Before a corner is taken there is seldom a stable disc to find.
    let stable = if CORNERS & !empty == 0 {
        0
    } else {
        stable_discs(own, empty) | stable_discs(other, empty)
    };
    let stability = CORNER * lead(CORNERS) + STABLE_DISC * lead(stable);
    let corner_risk = X_SQUARE * lead(risky & X_SQUARES) + C_SQUARE * lead(risky & !X_SQUARES);

    let moves = relative_lead(MOBILITY, playable, mobility(other, own));
    let potential_moves = relative_lead(
        POTENTIAL_MOBILITY,
        neighbours(other) & empty,
        neighbours(own) & empty,
    );

    let endgame_moves = (ENDGAME_EMPTIES - count(empty)).max(0);
    let discs = DISC_PER_ENDGAME_MOVE * endgame_moves * lead(u64::MAX);

    stability + corner_risk + moves + potential_moves + discs
}

/// `weight` × (own − other) / (own + other + 2), counting squares. A lead of one matters more when
/// both sides have few, and the 2 keeps the divisor above zero.
#[inline(always)]
fn relative_lead(weight: Score, own: u64, other: u64) -> Score {
    weight * (count(own) - count(other)) / (count(own) + count(other) + 2)
}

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

/// The sum of the weights of the squares in `discs`.
#[inline(always)]
fn total(discs: u64) -> Score {
    let rows = discs.to_le_bytes();
    (0..8)
        .map(|row| Score::from(ROW_TOTALS[row.min(7 - row)][usize::from(rows[row])]))
        .sum()
}
