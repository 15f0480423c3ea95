//! The tuple networks' view of draughts.
//!
//! The `tuples` network sees men along rows, columns and diagonals. Kings fly, so where they stand
//! says little: its tuples leave them out, and its features count them. The large network sees
//! overlapping blocks of squares.

use super::{count, occupied};
use crate::{
    core::{
        eval::tuples::{MOST_FEATURES, TupleBoard, large::Shape, line, rectangle},
        game::{Game, Side},
    },
    games::draughts::rules::{DARK, Draughts, LONG_DIAGONAL},
};

impl TupleBoard for Draughts {
    /// A stage is the number of pieces captured, from 0 to 23.
    const STAGES: usize = 24;
    const SQUARES: u64 = DARK;
    /// On the far row a man is crowned.
    const REACHABLE: u64 = u64::MAX >> 8;
    const HAS_KINGS: bool = true;
    const PIECES_CHANGE_SIDES: bool = false;
    const WINDOWS: usize = 32;
    const FEATURES: &[(&str, i32)] = &[
        ("a piece more than the opponent", 16),
        ("what a king adds to that", 16),
        ("having a king at all", 16),
        ("a king on the long diagonal", 8),
        ("having just moved", 2),
    ];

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

    /// Large blocks see how the men stand together. Kings are too rare to fill tables of that size,
    /// so only the small blocks see them.
    fn shapes() -> Vec<Shape> {
        blocks(4, false).chain(blocks(2, true)).collect()
    }

    /// There is only the identity, because a mirror would move the pieces onto the light squares.
    fn symmetries(board: u64) -> impl Iterator<Item = u64> {
        std::iter::once(board)
    }

    #[inline(always)]
    fn from_other_side(board: u64) -> u64 {
        board.reverse_bits()
    }

    #[inline(always)]
    fn pieces(&self, side: Side) -> u64 {
        self.men(side)
    }

    #[inline(always)]
    fn kings(&self, side: Side) -> u64 {
        Draughts::kings(self, side)
    }

    #[inline(always)]
    fn stage(&self) -> usize {
        let pieces = occupied(self).count_ones().max(1);
        Self::STAGES.saturating_sub(pieces as usize)
    }

    /// The factors let these few genes grow as fast as the many that the tuples add up.
    #[inline(always)]
    fn features(&self) -> [i32; MOST_FEATURES] {
        let other = self.side_to_move();
        let own_kings = self.kings(!other);
        let other_kings = self.kings(other);
        let king_presence = |squares: u64| {
            i32::from(own_kings & squares != 0) - i32::from(other_kings & squares != 0)
        };
        let men = count(self.men(!other)) - count(self.men(other));
        let kings = count(own_kings) - count(other_kings);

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
        features[..used.len()].copy_from_slice(&used);
        features
    }
}

/// The dark squares of every square block of this width that lies an even number of steps from a1.
fn blocks(width: u8, sees_kings: bool) -> impl Iterator<Item = Shape> {
    let offsets = move || (0..=8 - width).step_by(2);
    let corners = offsets().flat_map(move |row| offsets().map(move |column| (column, row)));
    corners.map(move |corner| {
        let mut squares = rectangle(corner, width, width);
        squares.retain(|&square| DARK >> square & 1 == 1);
        Shape {
            squares,
            sees_kings,
        }
    })
}
