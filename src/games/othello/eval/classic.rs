//! Othello's hand-written evaluator: corners and stable discs, mobility and potential mobility.

use super::{
    CORNERS, X_SQUARES, count,
    stability::{neighbours, stable_discs},
};
use crate::{
    core::{
        eval::{Evaluator, Score},
        game::Game,
        simd,
    },
    games::othello::rules::{Othello, mobility},
};

const CORNER: Score = 700;
const STABLE_DISC: Score = 100;
/// A disc next to an empty corner, diagonally or along the edge, tends to give that corner away.
const X_SQUARE: Score = -350;
const C_SQUARE: Score = -100;
/// For having all the moves, and all the empty squares beside opposing discs.
const MOBILITY: Score = 1000;
const POTENTIAL_MOBILITY: Score = 600;
/// Discs count for nothing until this many squares are empty, and then for more with each move.
const ENDGAME_EMPTIES: Score = 12;
const DISC_PER_ENDGAME_MOVE: Score = 6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Classic;

impl Evaluator<Othello> for Classic {
    fn score(&mut self, position: &Othello) -> Score {
        let side = position.side_to_move();
        let (own, other, playable) = (
            position.discs(side),
            position.discs(!side),
            position.playable(),
        );
        simd::dispatch(
            #[inline(always)]
            move || worth(own, other, playable),
        )
    }

    fn unit(&self) -> f64 {
        STABLE_DISC.into()
    }
}

#[inline(always)]
fn worth(own: u64, other: u64, playable: u64) -> Score {
    let empty = !(own | other);
    let lead = |squares: u64| count(own & squares) - count(other & squares);
    let risky = neighbours(CORNERS & empty);
    // Before a corner is taken there is seldom a stable disc to find.
    let [own_stable, other_stable] = if CORNERS & !empty == 0 {
        [0, 0]
    } else {
        stable_discs([own, other])
    };
    CORNER * lead(CORNERS)
        + STABLE_DISC * lead(own_stable | other_stable)
        + X_SQUARE * lead(risky & X_SQUARES)
        + C_SQUARE * lead(risky & !X_SQUARES)
        + share(MOBILITY, playable, mobility(other, own))
        + share(
            POTENTIAL_MOBILITY,
            neighbours(other) & empty,
            neighbours(own) & empty,
        )
        + DISC_PER_ENDGAME_MOVE * (ENDGAME_EMPTIES - count(empty)).max(0) * lead(u64::MAX)
}

/// A lead of one matters more when both sides have few.
#[inline(always)]
fn share(weight: Score, own: u64, other: u64) -> Score {
    weight * (count(own) - count(other)) / (count(own) + count(other) + 2)
}
