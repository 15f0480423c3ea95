//! The large tuple network's view of draughts: overlapping blocks of squares.

use super::{Men, facing};
use crate::{
    core::{
        eval::tuples::{
            TupleBoard,
            large::{LargeTupleBoard, Shape, View, rectangle},
        },
        game::Game,
    },
    games::draughts::rules::{DARK, Draughts},
};

/// The board as blocks of dark squares. Large blocks see how the men stand together. Kings are too
/// rare to fill tables of that size, so only the small blocks see them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blocks;

impl LargeTupleBoard for Blocks {
    type Game = Draughts;

    const STAGES: usize = Men::STAGES;
    const HAS_KINGS: bool = true;
    const LOST_PIECES_CHANGE_SIDES: bool = false;

    fn shapes() -> Vec<Shape> {
        let large = blocks(4, 4, 2).map(Shape::new);
        let small = blocks(2, 2, 2).map(Shape::with_kings);
        large.chain(small).collect()
    }

    fn symmetries(board: u64) -> impl Iterator<Item = u64> {
        Men::symmetries(board)
    }

    fn is_played_on(square: u8) -> bool {
        DARK >> square & 1 == 1
    }

    /// A man that reaches the far row is a man no longer.
    fn can_hold(square: u8, piece: i32) -> bool {
        !matches!((square / 8, piece), (7, 1) | (0, -1))
    }

    #[inline(always)]
    fn view(position: &Draughts) -> View {
        let mover = position.side_to_move();
        let pieces = |side| {
            facing(
                mover,
                View::combine(position.men(side), position.kings(side)),
            )
        };
        View {
            own: pieces(mover),
            other: pieces(!mover),
        }
    }

    #[inline(always)]
    fn stage(position: &Draughts) -> usize {
        Men::stage(position)
    }
}

/// The dark squares of every block of this size that lies a multiple of `step` squares from a1.
fn blocks(width: u8, height: u8, step: usize) -> impl Iterator<Item = Vec<u8>> {
    let offsets = move |length: u8| (0..=8 - length).step_by(step);
    let corners =
        offsets(height).flat_map(move |row| offsets(width).map(move |column| (column, row)));
    corners.map(move |corner| {
        let mut squares = rectangle(corner, width, height);
        squares.retain(|&square| Blocks::is_played_on(square));
        squares
    })
}
