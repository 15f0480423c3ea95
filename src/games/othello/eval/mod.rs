//! Othello's evaluators, and the sets of squares that they look at.

mod hand_written;
#[cfg(test)]
mod tests;
mod tuples;

pub(crate) use hand_written::HandWritten::{Classic, Heuristic};

use crate::{
    core::{
        eval::Inputs,
        game::{Side, squares},
    },
    games::othello::rules::Othello,
};

/// a1, h1, a8 and h8.
const CORNERS: u64 = 0x8100_0000_0000_0081;
const COLUMN_A: u64 = 0x0101_0101_0101_0101;
const COLUMN_H: u64 = COLUMN_A << 7;
const ROW_1: u64 = 0xff;
const ROW_8: u64 = ROW_1 << 56;
const EDGES: u64 = COLUMN_A | COLUMN_H | ROW_1 | ROW_8;
/// The corners' diagonal neighbours.
const X_SQUARES: u64 = 0x0042_0000_0000_4200;

/// The number of squares in a bitboard.
#[inline(always)]
fn count(squares: u64) -> i32 {
    squares.count_ones() as i32
}

/// The `board` network has an input for each square, from a1 to h8.
impl Inputs for Othello {
    const INPUTS: usize = 64;

    fn inputs(&self, side: Side, mut set: impl FnMut(usize, i8)) {
        for (owner, value) in [(side, 1), (!side, -1)] {
            for square in squares(self.discs(owner)) {
                set(square.into(), value);
            }
        }
    }
}

/// One of the four axes along which discs are flipped.
#[derive(Clone, Copy)]
struct FlipAxis {
    /// The distance in bits between neighbours.
    step: u32,
    /// The squares that have no neighbour towards higher bits.
    high_end: u64,
    /// The squares that have no neighbour towards lower bits.
    low_end: u64,
}

const HORIZONTAL: FlipAxis = FlipAxis {
    step: 1,
    high_end: COLUMN_H,
    low_end: COLUMN_A,
};
const VERTICAL: FlipAxis = FlipAxis {
    step: 8,
    high_end: ROW_8,
    low_end: ROW_1,
};
const DIAGONAL: FlipAxis = FlipAxis {
    step: 9,
    high_end: COLUMN_H | ROW_8,
    low_end: COLUMN_A | ROW_1,
};
const ANTIDIAGONAL: FlipAxis = FlipAxis {
    step: 7,
    high_end: COLUMN_A | ROW_8,
    low_end: COLUMN_H | ROW_1,
};
const AXES: [FlipAxis; 4] = [HORIZONTAL, VERTICAL, DIAGONAL, ANTIDIAGONAL];

impl FlipAxis {
    /// The squares next to one of `board`'s on this axis.
    #[inline(always)]
    fn beside(self, board: u64) -> u64 {
        ((board & !self.high_end) << self.step) | ((board & !self.low_end) >> self.step)
    }

    /// The squares where no disc can be flipped along this axis: those at the end of their line,
    /// and those whose line is full.
    #[inline(always)]
    fn safe_squares(self, empty: u64) -> u64 {
        // Seven steps spread an empty square over the whole of its line.
        let mut open = empty;
        for _ in 0..7 {
            open |= self.beside(open);
        }
        !open | self.high_end | self.low_end
    }
}

/// The squares that touch one of `board`'s.
#[inline(always)]
fn neighbours(board: u64) -> u64 {
    let sideways = HORIZONTAL.beside(board);
    sideways | (board | sideways) << 8 | (board | sideways) >> 8
}

/// Each side's stable discs: those that can never be flipped.
///
/// A disc is stable if, on each of the four axes, its square is safe or it has a stable neighbour
/// of its own colour. The set grows from nothing until a pass adds no disc. That finds most stable
/// discs, and never an unstable one.
#[inline(always)]
fn stable_discs(discs: [u64; 2]) -> [u64; 2] {
    let empty = !(discs[0] | discs[1]);
    let safe = AXES.map(|axis| axis.safe_squares(empty));
    discs.map(|own| {
        let mut stable = 0;
        loop {
            let mut grown = own;
            for (axis, safe) in AXES.iter().zip(safe) {
                grown &= safe | axis.beside(stable);
            }
            if grown == stable {
                return stable;
            }
            stable = grown;
        }
    })
}

/// The discs in an unbroken run along an edge from a corner: the stable discs that are quickest to
/// find.
///
/// The corners spread through `own` by 1, 2 and 4 squares, which covers an edge in three shifts (a
/// Kogge-Stone fill). A path holds the squares that end a run of `own` as long as the next shift.
#[inline(always)]
fn anchored_discs(own: u64) -> u64 {
    let mut anchored = 0;
    for axis in [HORIZONTAL, VERTICAL] {
        let mut up = own & CORNERS & axis.low_end;
        let mut down = own & CORNERS & axis.high_end;
        let mut up_path = own;
        let mut down_path = own;
        for shift in [axis.step, 2 * axis.step, 4 * axis.step] {
            up |= up_path & (up << shift);
            down |= down_path & (down >> shift);
            up_path &= up_path << shift;
            down_path &= down_path >> shift;
        }
        anchored |= up | down;
    }
    anchored
}
