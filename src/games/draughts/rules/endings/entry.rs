//! What a table says of a position.

use crate::games::draughts::rules::draw::FIVE_PIECE_PLIES;

/// The result with best play, if no count but that of 7.2.7 has begun to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    /// The plies until the game ends, or [`DRAWN`]. The winner makes the last move, so an odd number
    /// is a win for the side to move, and an even one a loss.
    pub plies: u8,
    /// The most plies that any defence makes the game go on without a capture or a crowning. It
    /// tells whether the win still comes in time when the counts have run for a while.
    pub same_material: u8,
}

/// Longer than any win. It is even, so a draw ranks as the slowest of losses.
pub(super) const DRAWN: u8 = 254;

#[inline(always)]
pub(super) fn is_win(plies: u8) -> bool {
    plies % 2 == 1
}

/// The plies of the move that leads to a position with these.
#[inline(always)]
pub(super) fn before_move(plies: u8) -> u8 {
    plies + u8::from(plies != DRAWN)
}

impl Entry {
    /// The side to move cannot move.
    pub(super) const LOST: Self = Self::new(0);
    pub(super) const DRAWN: Self = Self::new(DRAWN);

    pub(super) const fn new(plies: u8) -> Self {
        Self {
            plies,
            same_material: 0,
        }
    }

    /// Whether the win may be too slow for article 7.2.6 even so, in this ending or a later one.
    #[inline(always)]
    pub(super) fn is_too_slow(self) -> bool {
        self.same_material >= FIVE_PIECE_PLIES
    }

    /// The entry for a capture or a crowning that leads to this position.
    #[inline(always)]
    pub(super) fn before_conversion(self) -> Self {
        Self {
            plies: before_move(self.plies),
            same_material: if self.is_too_slow() {
                FIVE_PIECE_PLIES
            } else {
                0
            },
        }
    }

    /// The entry for any other move. No limit draws a game that the move has ended, so that one is
    /// not counted.
    #[inline(always)]
    pub(super) fn before_step(self) -> Self {
        Self {
            plies: before_move(self.plies),
            same_material: self.same_material + u8::from(self.plies != 0),
        }
    }
}
