//! The large tuple network's view of Othello: whole lines and the blocks at the corners.

use super::Discs;
use crate::{
    core::{
        eval::tuples::{
            TupleBoard,
            large::{LargeTupleBoard, Shape, View, rectangle},
            line,
        },
        game::Game,
    },
    games::othello::rules::Othello,
};

/// Othello's board as 46 tuples of discs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinesAndCorners;

impl LargeTupleBoard for LinesAndCorners {
    type Game = Othello;

    const STAGES: usize = Discs::STAGES;
    const HAS_KINGS: bool = false;
    const LOST_PIECES_CHANGE_SIDES: bool = true;

    /// The rows, the diagonals of at least four squares, and two blocks at a corner.
    fn shapes() -> Vec<Shape> {
        let rows = (0..4).map(|row| line((0, row), (1, 0)));
        let diagonals = (0..5).map(|column| line((column, 0), (1, 1)));
        let corners = [rectangle((0, 0), 3, 3), rectangle((0, 0), 4, 2)];
        rows.chain(diagonals)
            .chain(corners)
            .map(Shape::new)
            .collect()
    }

    fn symmetries(board: u64) -> impl Iterator<Item = u64> {
        Discs::symmetries(board)
    }

    #[inline(always)]
    fn view(position: &Othello) -> View {
        let side = position.side_to_move();
        View {
            own: position.discs(side),
            other: position.discs(!side),
        }
    }

    #[inline(always)]
    fn stage(position: &Othello) -> usize {
        Discs::stage(position)
    }
}
