//! The hand-written inputs of the `patterns` network. Evolution sets their weights, signs included.

use super::{
    CORNERS, X_SQUARES, count,
    stability::{anchored_discs, neighbours},
};
use crate::{
    core::{eval::tuples::MOST_FEATURES, game::Game},
    games::othello::rules::{Othello, mobility},
};

/// 8 × the square root of each count, rounded down: the first few moves matter most.
static ROOTS: [u8; 65] = {
    let mut roots = [0; 65];
    let mut count: usize = 0;
    while count <= 64 {
        roots[count] = (64 * count).isqrt() as u8;
        count += 1;
    }
    roots
};

/// What each of the [`features`] counts, and its factor.
pub(super) const NAMES: [(&str, i32); MOST_FEATURES] = [
    ("√ of own moves", 8),
    ("√ of the opponent's moves", 8),
    ("√ of own moves not beside an empty corner", 8),
    ("√ of the opponent's such moves", 8),
    ("a corner more than the opponent", 16),
    ("a disc more diagonally next to an empty corner", 8),
    ("a stable edge disc more", 3),
    ("an empty square more beside the opponent's discs", 1),
    ("a disc more", 1),
    ("each disc short of five", 4),
];

/// The features, for the side that has just moved. The factors set how fast each feature's one gene
/// takes effect.
#[inline(always)]
pub(super) fn features(position: &Othello) -> [i32; MOST_FEATURES] {
    let own = position.discs(!position.side_to_move());
    let other = position.discs(position.side_to_move());
    let moves = mobility(own, other);
    let replies = position.playable();
    let empty = !(own | other);

    let lead = |squares: u64| count(own & squares) - count(other & squares);
    let root = |squares: u64| i32::from(ROOTS[squares.count_ones() as usize]);
    let risky = neighbours(CORNERS & empty);

    [
        // Mobility: all moves, then those that are not beside an empty corner.
        root(moves),
        root(replies),
        root(moves & !risky),
        root(replies & !risky),
        // Corners, less a corner that the opponent can take. With a gene of its own, that threat
        // comes to cost more than a lost corner, and a deeper search then gives corners away to be
        // rid of it.
        16 * lead(CORNERS) - 12 * i32::from(replies & CORNERS != 0),
        // Discs diagonally next to an empty corner.
        8 * lead(risky & X_SQUARES),
        // Stable discs on the edges.
        3 * (count(anchored_discs(own)) - count(anchored_discs(other))),
        // Potential mobility.
        count(neighbours(other) & empty) - count(neighbours(own) & empty),
        // The lead in discs.
        lead(u64::MAX),
        // A shallow search cannot see a side's last few discs being taken.
        4 * (5 - count(own)).max(0),
    ]
}
