//! The tuple networks' view of Othello: rows, columns, diagonals and the 2×2 corners.

use super::{CORNERS, EDGES, features::features};
use crate::{
    core::{
        eval::tuples::{MOST_FEATURES, TupleBoard, line},
        game::{Side, squares},
    },
    games::othello::rules::Othello,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct OthelloTerrain<const HAS_FEATURES: bool>;

/// The `tuples` network sees the discs and nothing else.
pub(crate) type Discs = OthelloTerrain<false>;
/// The `patterns` network also has hand-written features.
pub(crate) type DiscsAndFeatures = OthelloTerrain<true>;

impl<const HAS_FEATURES: bool> TupleBoard for OthelloTerrain<HAS_FEATURES> {
    type Game = Othello;

    const WINDOWS: usize = 64;
    const FEATURES: usize = if HAS_FEATURES { MOST_FEATURES } else { 0 };
    const STAGES: usize = 61;

    fn lines() -> Vec<Vec<u8>> {
        let straight = (0..8).flat_map(|at| [line((0, at), (1, 0)), line((at, 0), (0, 1))]);
        let from_top = (0..6).flat_map(|at| [line((at, 0), (1, 1)), line((7 - at, 0), (-1, 1))]);
        let from_sides = (1..6).flat_map(|at| [line((0, at), (1, 1)), line((7, at), (-1, 1))]);
        straight.chain(from_top).chain(from_sides).collect()
    }

    fn blocks() -> Vec<Vec<u8>> {
        [0, 7, 56, 63]
            .map(|corner| [0, 1, 8, 9].map(|square| square ^ corner).to_vec())
            .to_vec()
    }

    fn gain(squares: u64) -> i32 {
        match (squares & CORNERS != 0, squares & !EDGES == 0) {
            (true, _) => 3,
            (false, true) => 2,
            (false, false) => 1,
        }
    }

    fn images(board: u64) -> impl Iterator<Item = u64> {
        let flips = |board: u64| {
            [
                board,
                board.swap_bytes(),
                board.reverse_bits(),
                board.reverse_bits().swap_bytes(),
            ]
        };
        [board, transposed(board)].into_iter().flat_map(flips)
    }

    fn turned(board: u64) -> u64 {
        board
    }

    #[inline(always)]
    fn pieces(position: &Othello, side: Side) -> u64 {
        position.discs(side)
    }

    #[inline(always)]
    fn stage(position: &Othello) -> usize {
        (position.discs(Side::First) | position.discs(Side::Second))
            .count_ones()
            .saturating_sub(4) as usize
    }

    #[inline(always)]
    fn features(position: &Othello) -> [i32; MOST_FEATURES] {
        if HAS_FEATURES {
            features(position)
        } else {
            [0; MOST_FEATURES]
        }
    }
}

fn transposed(board: u64) -> u64 {
    squares(board).fold(0, |image, square| {
        image | 1 << (square % 8 * 8 + square / 8)
    })
}
