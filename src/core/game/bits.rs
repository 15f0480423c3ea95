//! Walks over the squares of a bitboard.

/// The indices of the set bits, lowest first.
#[inline(always)]
pub(crate) fn squares(mut board: u64) -> impl Iterator<Item = u8> {
    // A range has a known length, so `Vec::extend` checks its capacity once.
    (0..board.count_ones()).map(move |_| {
        let square = board.trailing_zeros() as u8;
        board &= board - 1;
        square
    })
}
