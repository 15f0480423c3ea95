//! The tuple networks' view of Othello: rows, columns, diagonals and the blocks at the corners.

use super::count;
use crate::{
    core::{
        eval::tuples::{MOST_FEATURES, TupleBoard, large::Shape, line, rectangle},
        game::{Game, Side, squares},
    },
    games::othello::rules::{
        Othello, mobility,
        regions::{CORNERS, EDGES, X_SQUARES, anchored_discs, neighbours},
    },
};

const STARTING_DISCS: u32 = 4;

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

impl TupleBoard for Othello {
    /// A stage is the number of discs placed, from 0 to 60.
    const STAGES: usize = 61;
    const SQUARES: u64 = u64::MAX;
    const REACHABLE: u64 = u64::MAX;
    const HAS_KINGS: bool = false;
    const PIECES_CHANGE_SIDES: bool = true;
    const WINDOWS: usize = 64;
    const FEATURES: &[(&str, i32)] = &[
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

    /// The rows, the diagonals of at least four squares, and two blocks at a corner: 46 tuples.
    fn shapes() -> Vec<Shape> {
        let rows = (0..4).map(|row| line((0, row), (1, 0)));
        let diagonals = (0..5).map(|column| line((column, 0), (1, 1)));
        let corners = [rectangle((0, 0), 3, 3), rectangle((0, 0), 4, 2)];
        let shape = |squares| Shape {
            squares,
            sees_kings: false,
        };
        rows.chain(diagonals).chain(corners).map(shape).collect()
    }

    /// The eight rotations and reflections. Swapping the bytes mirrors the rows, and reversing the
    /// bits is a half turn.
    fn symmetries(board: u64) -> impl Iterator<Item = u64> {
        let reflections = |board: u64| {
            let turned = board.reverse_bits();
            [board, board.swap_bytes(), turned, turned.swap_bytes()]
        };
        [board, transposed(board)].into_iter().flat_map(reflections)
    }

    /// The rules have no forward direction, so both sides see the same board.
    #[inline(always)]
    fn from_other_side(board: u64) -> u64 {
        board
    }

    #[inline(always)]
    fn pieces(&self, side: Side) -> u64 {
        self.discs(side)
    }

    #[inline(always)]
    fn stage(&self) -> usize {
        let discs = self.discs(Side::First) | self.discs(Side::Second);
        discs.count_ones().saturating_sub(STARTING_DISCS) as usize
    }

    #[inline(always)]
    fn kings(&self, _side: Side) -> u64 {
        0
    }

    /// Only the `patterns` network has these. Evolution sets their weights, signs included, and the
    /// factors set how fast each feature's one gene takes effect.
    #[inline(always)]
    fn features(&self) -> [i32; MOST_FEATURES] {
        let own = self.discs(!self.side_to_move());
        let other = self.discs(self.side_to_move());
        let moves = mobility(own, other);
        let replies = self.playable();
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
}

/// The board with its rows and columns exchanged.
fn transposed(board: u64) -> u64 {
    let image = |square: u8| 1u64 << (square % 8 * 8 + square / 8);
    squares(board).map(image).sum()
}
