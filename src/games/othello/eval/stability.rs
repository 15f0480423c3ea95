//! Discs that can never be turned.

use super::{COLUMN_A, COLUMN_H, CORNERS, ROW_1, ROW_8};

/// For the row, the column and the two diagonals: the step in bits, and the squares that have no
/// neighbour towards higher and towards lower bits.
const LINES: [(u32, u64, u64); 4] = [
    (1, COLUMN_H, COLUMN_A),
    (8, ROW_8, ROW_1),
    (9, COLUMN_H | ROW_8, COLUMN_A | ROW_1),
    (7, COLUMN_A | ROW_8, COLUMN_H | ROW_1),
];

#[inline(always)]
fn beside(board: u64, (step, high_end, low_end): (u32, u64, u64)) -> u64 {
    (board & !high_end) << step | (board & !low_end) >> step
}

/// The squares that touch one of `board`'s.
#[inline(always)]
pub(super) fn neighbours(board: u64) -> u64 {
    let sideways = beside(board, LINES[0]);
    sideways | (board | sideways) << 8 | (board | sideways) >> 8
}

/// Each side's discs whose four lines are all full, or end at the disc, or have a stable friend
/// beside it. That finds most stable discs, and never an unstable one.
#[inline(always)]
pub(super) fn stable_discs(discs: [u64; 2]) -> [u64; 2] {
    let empty = !(discs[0] | discs[1]);
    let safe = LINES
        .map(|line| !(0..7).fold(empty, |open, _| open | beside(open, line)) | line.1 | line.2);
    discs.map(|own| {
        let mut stable = 0;
        loop {
            let grown = LINES.iter().zip(safe).fold(own, |all, (&line, safe)| {
                all & (safe | beside(stable, line))
            });
            if grown == stable {
                return stable;
            }
            stable = grown;
        }
    })
}

/// The discs in an unbroken run along an edge from a corner: the stable discs that are quickest to find.
#[inline(always)]
pub(super) fn anchored_discs(own: u64) -> u64 {
    let mut anchored = 0;
    for (step, high_end, low_end) in [LINES[0], LINES[1]] {
        let (mut up, mut down) = (own & CORNERS & low_end, own & CORNERS & high_end);
        let (mut up_path, mut down_path) = (own, own);
        for reach in [step, 2 * step, 4 * step] {
            up |= up_path & up << reach;
            down |= down_path & down >> reach;
            up_path &= up_path << reach;
            down_path &= down_path >> reach;
        }
        anchored |= up | down;
    }
    anchored
}
