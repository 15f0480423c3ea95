//! The tuple networks' view of Othello: rows, columns, diagonals and the 2×2 corners.

use super::{
    CORNERS, EDGES,
    features::{NAMES, features},
};
use crate::{
    core::{
        eval::tuples::{MOST_FEATURES, TupleBoard, line},
        game::{Side, squares},
    },
    games::othello::rules::Othello,
};

const STARTING_DISCS: u32 = 4;

/// Othello's board, with or without hand-written features.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OthelloBoard<const HAS_FEATURES: bool>;

/// The `tuples` network sees the discs and nothing else.
pub(crate) type Discs = OthelloBoard<false>;
/// The `patterns` network also has hand-written features.
pub(crate) type DiscsAndFeatures = OthelloBoard<true>;

impl<const HAS_FEATURES: bool> TupleBoard for OthelloBoard<HAS_FEATURES> {
    type Game = Othello;

    const WINDOWS: usize = 64;
    const FEATURES: usize = if HAS_FEATURES { MOST_FEATURES } else { 0 };
    /// A stage is the number of discs placed, from 0 to 60.
    const STAGES: usize = 61;

    const FEATURE_NAMES: &[(&str, i32)] = &NAMES;
    const PIECES_CHANGE_SIDES: bool = true;

    /// The rows, the columns, and the diagonals of at least three squares.
    fn lines() -> Vec<Vec<u8>> {
        let straight = (0..8).flat_map(|at| [line((0, at), (1, 0)), line((at, 0), (0, 1))]);
        let from_top = (0..6).flat_map(|at| [line((at, 0), (1, 1)), line((7 - at, 0), (-1, 1))]);
        let from_sides = (1..6).flat_map(|at| [line((0, at), (1, 1)), line((7, at), (-1, 1))]);
        straight.chain(from_top).chain(from_sides).collect()
    }

    /// The 2×2 block at a1, mirrored into each corner by an exclusive or with that corner's number.
    fn blocks() -> Vec<Vec<u8>> {
        [0, 7, 56, 63]
            .map(|corner| [0, 1, 8, 9].map(|square| square ^ corner).to_vec())
            .to_vec()
    }

    fn gain(squares: u64) -> i32 {
        let has_corner = squares & CORNERS != 0;
        let lies_on_edge = squares & !EDGES == 0;
        if has_corner {
            3
        } else if lies_on_edge {
            2
        } else {
            1
        }
    }

    /// The eight rotations and reflections. Swapping the bytes mirrors the rows, and reversing the
    /// bits is a half turn.
    fn symmetries(board: u64) -> impl Iterator<Item = u64> {
        let reflections = |board: u64| {
            [
                board,
                board.swap_bytes(),
                board.reverse_bits(),
                board.reverse_bits().swap_bytes(),
            ]
        };
        [board, transposed(board)].into_iter().flat_map(reflections)
    }

    /// The rules have no forward direction, so both sides see the same board.
    fn from_other_side(board: u64) -> u64 {
        board
    }

    #[inline(always)]
    fn pieces(position: &Othello, side: Side) -> u64 {
        position.discs(side)
    }

    #[inline(always)]
    fn stage(position: &Othello) -> usize {
        let discs = position.discs(Side::First) | position.discs(Side::Second);
        discs.count_ones().saturating_sub(STARTING_DISCS) as usize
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

/// The board with its rows and columns exchanged.
fn transposed(board: u64) -> u64 {
    let mut image = 0;
    for square in squares(board) {
        let column = square % 8;
        let row = square / 8;
        image |= 1 << (column * 8 + row);
    }
    image
}
