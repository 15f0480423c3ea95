//! The sets of squares by which a position is judged: corners, neighbours and stable discs.

use super::bitboard::{Lines, STEPS};

/// a1, h1, a8 and h8.
pub(crate) const CORNERS: u64 = 0x8100_0000_0000_0081;
/// The corners' diagonal neighbours.
pub(crate) const X_SQUARES: u64 = 0x0042_0000_0000_4200;
pub(crate) const EDGES: u64 = COLUMN_A | COLUMN_H | ROW_1 | ROW_8;
const COLUMN_A: u64 = 0x0101_0101_0101_0101;
const COLUMN_H: u64 = COLUMN_A << 7;
const ROW_1: u64 = 0xff;
const ROW_8: u64 = ROW_1 << 56;

/// On each line, the squares that have no neighbour towards higher bits, and towards lower ones.
const HIGH_ENDS: Lines = [COLUMN_H, ROW_8, COLUMN_H | ROW_8, COLUMN_A | ROW_8];
const LOW_ENDS: Lines = [COLUMN_A, ROW_1, COLUMN_A | ROW_1, COLUMN_H | ROW_1];

/// The squares that touch one of `board`'s.
#[inline(always)]
pub(crate) fn neighbours(board: u64) -> u64 {
    let sideways = (board & !COLUMN_H) << 1 | (board & !COLUMN_A) >> 1;
    sideways | (board | sideways) << 8 | (board | sideways) >> 8
}

/// The stable discs of `own`: those that can never be flipped.
///
/// A disc is stable if, on each of its four lines, its square is safe or it has a stable neighbour
/// of its own colour. The set grows from nothing until a pass adds no disc. That finds most stable
/// discs, and never an unstable one.
#[inline(always)]
pub(crate) fn stable_discs(own: u64, empty: u64) -> u64 {
    let safe = safe_squares(empty);
    let mut stable = 0;
    loop {
        let mut grown = own;
        for line in 0..4 {
            // A shift that wraps lands on the end of a line, which is safe anyway.
            grown &= safe[line] | stable << STEPS[line] | stable >> STEPS[line];
        }
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}

/// On each line, the squares where no disc can be flipped along it: those at its ends, and all of
/// it once it is full.
#[inline(always)]
fn safe_squares(empty: u64) -> Lines {
    let mut safe = [0; 4];
    for line in 0..4 {
        let open = spread(empty, u64::MAX, line);
        safe[line] = !open | HIGH_ENDS[line] | LOW_ENDS[line];
    }
    safe
}

/// The discs in an unbroken run along an edge from a corner: the stable discs that are quickest to
/// find.
#[inline(always)]
pub(crate) fn anchored_discs(own: u64) -> u64 {
    spread(own & CORNERS, own, 0) | spread(own & CORNERS, own, 1)
}

/// The squares that `seeds` reach in both directions of a line, as far as `through` goes.
///
/// They spread by 1, 2 and 4 squares, which covers the board in three shifts (a Kogge-Stone fill).
/// A path holds the squares that end a run of `through` as long as the next shift.
#[inline(always)]
fn spread(seeds: u64, through: u64, line: usize) -> u64 {
    let step = STEPS[line];
    let mut up = seeds;
    let mut down = seeds;
    let mut up_path = through & !LOW_ENDS[line];
    let mut down_path = through & !HIGH_ENDS[line];
    for shift in [step, 2 * step, 4 * step] {
        up |= up_path & (up << shift);
        down |= down_path & (down >> shift);
        up_path &= up_path << shift;
        down_path &= down_path >> shift;
    }
    up | down
}
