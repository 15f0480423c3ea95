//! The tuple network's view of draughts: men along rows, columns and diagonals, and piece counts.

use super::occupied;
use crate::{
    core::{
        eval::tuples::{MOST_FEATURES, TupleBoard, line},
        game::{Game, Side},
    },
    games::draughts::rules::{Draughts, LONG_DIAGONAL},
};

/// The board with its men only. Kings fly, so where they stand says little: the tuples leave them
/// out, and the features count them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Men;

impl TupleBoard for Men {
    type Game = Draughts;

    const WINDOWS: usize = 32;
    const FEATURES: usize = 5;
    /// A stage is the number of pieces captured, from 0 to 23.
    const STAGES: usize = 24;

    const FEATURE_NAMES: &[(&str, i32)] = &[
        ("a piece more than the opponent", 16),
        ("what a king adds to that", 16),
        ("having a king at all", 16),
        ("a king on the long diagonal", 8),
        ("having just moved", 2),
    ];
    const PIECES_CHANGE_SIDES: bool = false;
    /// On the far row a man is crowned.
    const REACHABLE: u64 = u64::MAX >> 8;

    /// The dark squares of each row and column, and the diagonals of at least two squares.
    fn lines() -> Vec<Vec<u8>> {
        let straight =
            (0..8).flat_map(|at| [line((at % 2, at), (2, 0)), line((at, at % 2), (0, 2))]);
        let rising = [(0, 0), (2, 0), (4, 0), (6, 0), (0, 2), (0, 4), (0, 6)]
            .map(|start| line(start, (1, 1)));
        let falling =
            [(2, 0), (4, 0), (6, 0), (7, 1), (7, 3), (7, 5)].map(|start| line(start, (-1, 1)));
        straight.chain(rising).chain(falling).collect()
    }

    /// There is only the identity, because a mirror would move the pieces onto the light squares.
    fn symmetries(board: u64) -> impl Iterator<Item = u64> {
        std::iter::once(board)
    }

    fn from_other_side(board: u64) -> u64 {
        board.reverse_bits()
    }

    #[inline(always)]
    fn pieces(position: &Draughts, side: Side) -> u64 {
        position.men(side)
    }

    #[inline(always)]
    fn stage(position: &Draughts) -> usize {
        let pieces = occupied(position).count_ones().max(1);
        Self::STAGES.saturating_sub(pieces as usize)
    }

    /// The factors let these few genes grow as fast as the many that the tuples add up.
    #[inline(always)]
    fn features(position: &Draughts) -> [i32; MOST_FEATURES] {
        let other = position.side_to_move();
        let own_kings = position.kings(!other);
        let other_kings = position.kings(other);
        let lead = |own: u64, other: u64| own.count_ones() as i32 - other.count_ones() as i32;
        let king_presence = |squares: u64| {
            i32::from(own_kings & squares != 0) - i32::from(other_kings & squares != 0)
        };
        let men = lead(position.men(!other), position.men(other));
        let kings = lead(own_kings, other_kings);

        let used = [
            // The lead in pieces, and what a king adds to it.
            16 * (men + kings),
            16 * kings,
            // Having a king at all, and having one on the long diagonal.
            16 * king_presence(u64::MAX),
            8 * king_presence(LONG_DIAGONAL),
            // A constant, whose weight is the value of having just moved.
            2,
        ];
        let mut features = [0; MOST_FEATURES];
        features[..Self::FEATURES].copy_from_slice(&used);
        features
    }
}
