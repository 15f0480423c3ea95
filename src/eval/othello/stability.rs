//! Discs that can never be turned.

use super::{COLUMN_A, COLUMN_H};

/// For the row, the column and the two diagonals: the step in bits, and the squares that have no
/// neighbour towards higher and towards lower bits.
const LINES: [(u32, u64, u64); 4] = [
    (1, COLUMN_H, COLUMN_A),
    (8, ROW_8, ROW_1),
    (9, COLUMN_H | ROW_8, COLUMN_A | ROW_1),
    (7, COLUMN_A | ROW_8, COLUMN_H | ROW_1),
];
const ROW_1: u64 = 0xff;
const ROW_8: u64 = ROW_1 << 56;

#[inline(always)]
fn beside(board: u64, (step, high_end, low_end): (u32, u64, u64)) -> u64 {
    (board & !high_end) << step | (board & !low_end) >> step
}

/// The squares that touch one of `board`'s.
#[inline(always)]
pub(super) fn neighbours(board: u64) -> u64 {
    LINES.iter().fold(0, |all, &line| all | beside(board, line))
}

/// Each side's discs whose four lines are all full, or end at the disc, or have a stable friend
/// beside it. That finds most stable discs, and never an unstable one.
#[inline(always)]
pub(super) fn stable_discs(discs: [u64; 2]) -> [u64; 2] {
    let empty = !(discs[0] | discs[1]);
    let safe = LINES.map(|line| !(0..7).fold(empty, |open, _| open | beside(open, line)) | line.1 | line.2);
    discs.map(|own| {
        let mut stable = 0;
        loop {
            let grown = LINES.iter().zip(safe).fold(own, |all, (&line, safe)| all & (safe | beside(stable, line)));
            if grown == stable {
                return stable;
            }
            stable = grown;
        }
    })
}
