//! A position as the solver needs it: two bitboards, which are copied instead of taken back.

use crate::games::othello::rules::{
    bitboard::{flips, mobility},
    regions::stable_discs,
};

/// The widest margin.
pub(super) const ALL_DISCS: i32 = 64;
/// Stands for a square in a pass.
pub(super) const PASS: u8 = 64;

/// Not all of a side's discs are stable. Those that are seldom settle a question unless all of them
/// together would do so by this much.
const SPARE_MARGIN: i32 = 24;

/// The four quarters of the board.
const QUADRANTS: [u64; 4] = [
    0x0000_0000_0f0f_0f0f,
    0x0000_0000_f0f0_f0f0,
    0x0f0f_0f0f_0000_0000,
    0xf0f0_f0f0_0000_0000,
];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Board {
    /// The discs of the side to move.
    pub own: u64,
    pub other: u64,
}

impl Board {
    #[inline(always)]
    pub(super) fn empty(self) -> u64 {
        !(self.own | self.other)
    }

    #[inline(always)]
    pub(super) fn empties(self) -> u32 {
        self.empty().count_ones()
    }

    #[inline(always)]
    pub(super) fn moves(self) -> u64 {
        mobility(self.own, self.other)
    }

    #[inline(always)]
    pub(super) fn flips(self, square: u8) -> u64 {
        flips(self.own, self.other, square)
    }

    /// The position after a legal move.
    #[inline(always)]
    pub(super) fn after(self, square: u8) -> Self {
        self.with(square, self.flips(square))
    }

    /// The position after a move that flips these discs.
    #[inline(always)]
    pub(super) fn with(self, square: u8, flipped: u64) -> Self {
        Self {
            own: self.other ^ flipped,
            other: self.own ^ flipped ^ 1 << square,
        }
    }

    #[inline(always)]
    pub(super) fn after_pass(self) -> Self {
        Self {
            own: self.other,
            other: self.own,
        }
    }

    /// The margin of a finished game, in which the empty squares go to the winner.
    #[inline(always)]
    pub(super) fn final_margin(self) -> i32 {
        let lead = count(self.own) - count(self.other);
        lead + lead.signum() * count(self.empty())
    }

    /// A bound on the margin that is below `target`, if the opponent's stable discs give one.
    #[inline(always)]
    pub(super) fn bound_below(self, target: i32) -> Option<i32> {
        let most_without = |discs| ALL_DISCS - 2 * count(discs);
        if most_without(self.other) + SPARE_MARGIN >= target {
            return None;
        }
        let bound = most_without(stable_discs(self.other, self.empty()));
        (bound < target).then_some(bound)
    }

    /// The quadrants with an odd number of empty squares. Whoever plays first in one can expect to
    /// play last in it too, which is called parity.
    #[inline(always)]
    pub(super) fn odd_quadrants(self) -> u64 {
        let mut odd = 0;
        for quadrant in QUADRANTS {
            odd |= quadrant * u64::from((self.empty() & quadrant).count_ones() % 2);
        }
        odd
    }
}

/// The quadrant in which a square lies.
#[inline(always)]
pub(super) fn quadrant(square: u8) -> u64 {
    // Bit 2 of its number says whether it is on the right, and bit 5 whether it is at the bottom.
    QUADRANTS[0] << (square & 0b10_0100)
}

#[inline(always)]
pub(super) fn count(squares: u64) -> i32 {
    squares.count_ones() as i32
}
