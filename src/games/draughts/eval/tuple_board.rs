//! The tuple network's view of draughts: men along the rows, columns and diagonals, and piece counts.

use crate::{
    core::{
        eval::tuples::{MOST_FEATURES, TupleBoard, line},
        game::{Game, Side},
    },
    games::draughts::rules::{Draughts, LONG_DIAGONAL},
};

/// Kings fly, so where they stand says little. The tuples leave them out, and the features count them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Men;

impl TupleBoard for Men {
    type Game = Draughts;

    const WINDOWS: usize = 32;
    const FEATURES: usize = 5;
    const STAGES: usize = 24;

    fn lines() -> Vec<Vec<u8>> {
        let straight =
            (0..8).flat_map(|at| [line((at % 2, at), (2, 0)), line((at, at % 2), (0, 2))]);
        let rising = [(0, 0), (2, 0), (4, 0), (6, 0), (0, 2), (0, 4), (0, 6)]
            .map(|start| line(start, (1, 1)));
        let falling =
            [(2, 0), (4, 0), (6, 0), (7, 1), (7, 3), (7, 5)].map(|start| line(start, (-1, 1)));
        straight.chain(rising).chain(falling).collect()
    }

    /// A mirror would move the pieces onto the light squares.
    fn images(board: u64) -> impl Iterator<Item = u64> {
        std::iter::once(board)
    }

    fn turned(board: u64) -> u64 {
        board.reverse_bits()
    }

    #[inline(always)]
    fn pieces(position: &Draughts, side: Side) -> u64 {
        position.men(side)
    }

    #[inline(always)]
    fn stage(position: &Draughts) -> usize {
        let all = Side::BOTH.iter().fold(0, |all, &side| {
            all | position.men(side) | position.kings(side)
        });
        Self::STAGES.saturating_sub(all.count_ones().max(1) as usize)
    }

    /// The factors let these few genes grow as fast as the many that the tuples add up.
    #[inline(always)]
    fn features(position: &Draughts) -> [i32; MOST_FEATURES] {
        let other = position.side_to_move();
        let (own_kings, other_kings) = (position.kings(!other), position.kings(other));
        let lead = |own: u64, other: u64| own.count_ones() as i32 - other.count_ones() as i32;
        let holds = |squares: u64| {
            i32::from(own_kings & squares != 0) - i32::from(other_kings & squares != 0)
        };
        let men = lead(position.men(!other), position.men(other));
        let kings = lead(own_kings, other_kings);
        [
            16 * (men + kings),
            16 * kings,
            16 * holds(u64::MAX),
            8 * holds(LONG_DIAGONAL),
            2,
            0,
            0,
            0,
            0,
            0,
        ]
    }
}
