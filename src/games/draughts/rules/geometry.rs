//! Squares and diagonals. Bit 0 is a1, bit 7 is h1 and bit 63 is h8; only dark squares are used.

use crate::core::game::{Side, notation::write_square};

/// The 32 squares on which the game is played.
pub(crate) const DARK: u64 = 0xaa55_aa55_aa55_aa55;
/// The diagonal from a1 to h8.
pub(crate) const LONG_DIAGONAL: u64 = 0x8040_2010_0804_0201;

/// A step along a diagonal, as a distance in bits.
#[derive(Clone, Copy)]
pub(super) struct Direction(i8);

impl Direction {
    /// Up and left, up and right, down and left, down and right. This order fixes that of the
    /// moves.
    pub(super) const ALL: [Self; 4] = [Self(7), Self(9), Self(-9), Self(-7)];

    /// The two directions in which a side's men step.
    #[inline(always)]
    pub(super) fn forward(side: Side) -> [Self; 2] {
        match side {
            Side::First => [Self(7), Self(9)],
            Side::Second => [Self(-9), Self(-7)],
        }
    }

    #[inline(always)]
    pub(super) fn reversed(self) -> Self {
        Self(-self.0)
    }

    /// Moves every square one step. A step over the side lands on a light square and is dropped.
    #[inline(always)]
    pub(super) fn step(self, squares: u64) -> u64 {
        let shifted = if self.0 > 0 {
            squares << self.0
        } else {
            squares >> -self.0
        };
        shifted & DARK
    }

    /// The empty squares that can be reached from `squares` without passing a piece.
    #[inline(always)]
    pub(super) fn slide(self, squares: u64, empty: u64) -> u64 {
        let mut reached = 0;
        let mut front = self.step(squares) & empty;
        while front != 0 {
            reached |= front;
            front = self.step(front) & empty;
        }
        reached
    }
}

/// The row on which a side's men become kings.
#[inline(always)]
pub(super) fn crowning_row(side: Side) -> u64 {
    match side {
        Side::First => 0xff << 56,
        Side::Second => 0xff,
    }
}

pub(super) fn square_name(square: u8) -> String {
    write_square(square % 8, square / 8)
}
