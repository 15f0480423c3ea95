//! The tuple networks' view of Othello: rows, columns, diagonals and the 2×2 corners.

use super::CORNERS;
use crate::{
    eval::tuples::{MOST_FEATURES, Terrain, line},
    game::{
        Game, Side,
        othello::{Othello, mobility},
    },
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct OthelloTerrain<const SEES_MOBILITY: bool>;

/// The `tuples` network sees the discs and nothing else.
pub(crate) type Discs = OthelloTerrain<false>;
/// The `patterns` network is also told of each side's legal moves.
pub(crate) type DiscsAndMobility = OthelloTerrain<true>;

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

impl<const SEES_MOBILITY: bool> Terrain for OthelloTerrain<SEES_MOBILITY> {
    type Game = Othello;

    const WINDOWS: usize = 64;
    const FEATURES: usize = if SEES_MOBILITY { 6 } else { 0 };
    const STAGES: usize = 61;

    fn lines() -> Vec<Vec<u8>> {
        let straight = (0..8).flat_map(|at| [line((0, at), (1, 0)), line((at, 0), (0, 1))]);
        let from_top = (0..6).flat_map(|at| [line((at, 0), (1, 1)), line((7 - at, 0), (-1, 1))]);
        let from_sides = (1..6).flat_map(|at| [line((0, at), (1, 1)), line((7, at), (-1, 1))]);
        straight.chain(from_top).chain(from_sides).collect()
    }

    fn blocks() -> Vec<Vec<u8>> {
        [0, 7, 56, 63].map(|corner| [0, 1, 8, 9].map(|square| square ^ corner).to_vec()).to_vec()
    }

    fn images(board: u64) -> impl Iterator<Item = u64> {
        let flips = |board: u64| [board, board.swap_bytes(), board.reverse_bits(), board.reverse_bits().swap_bytes()];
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
        (position.discs(Side::First) | position.discs(Side::Second)).count_ones().saturating_sub(4) as usize
    }

    /// The factors give each feature's one gene about as much say as a move's many tuples have.
    #[inline(always)]
    fn features(position: &Othello) -> [i32; MOST_FEATURES] {
        if !SEES_MOBILITY {
            return [0; MOST_FEATURES];
        }
        let to_move = position.side_to_move();
        let (own, replies) = (mobility(position.discs(!to_move), position.discs(to_move)), position.playable());
        let (own_count, reply_count) = (own.count_ones() as usize, replies.count_ones() as usize);
        [
            own_count as i32,
            ROOTS[own_count].into(),
            6 * (own & CORNERS).count_ones() as i32,
            reply_count as i32,
            ROOTS[reply_count].into(),
            6 * (replies & CORNERS).count_ones() as i32,
        ]
    }
}

fn transposed(board: u64) -> u64 {
    crate::game::squares(board).fold(0, |image, square| image | 1 << (square % 8 * 8 + square / 8))
}
