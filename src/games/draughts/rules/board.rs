//! The pieces and the side to move: all that move generation needs.

use super::Move;
use super::geometry::{DARK, Direction, crowning_row};
use crate::core::game::{Side, bits::squares};

/// A position without its history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Board {
    /// Each side's men and kings together.
    pub pieces: [u64; 2],
    /// The kings of both sides.
    pub kings: u64,
    pub side: Side,
}

impl Board {
    /// Each side fills the dark squares of its nearest three rows.
    pub(super) const START: Self = Self {
        pieces: [DARK & 0xff_ffff, DARK & (0xff_ffff << 40)],
        kings: 0,
        side: Side::First,
    };

    /// The pieces of the side to move.
    #[inline(always)]
    pub(super) fn own(&self) -> u64 {
        self.pieces[self.side.index()]
    }

    /// The opponent's pieces.
    #[inline(always)]
    pub(super) fn other(&self) -> u64 {
        self.pieces[(!self.side).index()]
    }

    #[inline(always)]
    pub(super) fn empty(&self) -> u64 {
        DARK & !(self.pieces[0] | self.pieces[1])
    }

    /// The pieces of the side to move that can capture.
    ///
    /// It works backwards from all landing squares at once. An opposing piece one step back from an
    /// empty square is exposed. Any piece one step further back can take it, and so can a king
    /// further back still, across empty squares.
    #[inline]
    pub(super) fn capturers(&self) -> u64 {
        let empty = self.empty();
        let kings = self.own() & self.kings;
        let mut capturers = 0;
        for back in Direction::ALL {
            let exposed = back.step(empty) & self.other();
            capturers |= back.step(exposed) & self.own();
            if kings != 0 {
                capturers |= back.step(back.slide(exposed, empty)) & kings;
            }
        }
        capturers
    }

    /// Whether the side to move has a move that captures nothing.
    #[inline]
    pub(super) fn can_step(&self) -> bool {
        let kings = self.own() & self.kings;
        let reach = |ahead: Direction| ahead.step(self.own()) | ahead.reversed().step(kings);
        Direction::forward(self.side)
            .into_iter()
            .any(|ahead| reach(ahead) & self.empty() != 0)
    }

    /// The number of moves that capture nothing.
    #[inline]
    pub(super) fn step_count(&self) -> usize {
        let empty = self.empty();
        let men = self.own() & !self.kings;
        let kings = self.own() & self.kings;

        let mut count = 0;
        for ahead in Direction::forward(self.side) {
            count += (ahead.step(men) & empty).count_ones();
        }
        if kings != 0 {
            // Kings block one another, so no two reach a square from the same direction.
            for direction in Direction::ALL {
                count += direction.slide(kings, empty).count_ones();
            }
        }
        count as usize
    }

    /// Appends the moves that capture nothing: the men's, then the kings'.
    #[inline]
    pub(super) fn steps(&self, moves: &mut Vec<Move>) {
        let empty = self.empty();
        for ahead in Direction::forward(self.side) {
            let movers = ahead.reversed().step(empty) & self.own() & !self.kings;
            moves.extend(squares(movers).map(|from| {
                let target = ahead.step(1 << from);
                let crowns = target & crowning_row(self.side) != 0;
                Move {
                    from,
                    to: target.trailing_zeros() as u8,
                    crowns,
                    captured: 0,
                }
            }));
        }

        for from in squares(self.own() & self.kings) {
            let mut targets = 0;
            for direction in Direction::ALL {
                targets |= direction.slide(1 << from, empty);
            }
            moves.extend(squares(targets).map(|to| Move {
                from,
                to,
                crowns: false,
                captured: 0,
            }));
        }
    }

    /// Plays a move, which must be legal.
    #[inline]
    pub(super) fn play(&mut self, mv: Move) {
        let from = 1 << mv.from;
        let to = 1 << mv.to;
        let ends_as_king = mv.crowns || self.kings & from != 0;
        let placed_king = if ends_as_king { to } else { 0 };

        // A capture may end where it began, so the piece is lifted before it is put down.
        self.pieces[self.side.index()] = (self.own() & !from) | to;
        self.pieces[(!self.side).index()] &= !mv.captured;
        self.kings = (self.kings & !(from | mv.captured)) | placed_king;
        self.side = !self.side;
    }
}
