//! What a game tells a tuple network about its board.

use crate::core::game::{Game, Side};

pub(crate) const MOST_FEATURES: usize = 10;

pub(crate) trait TupleBoard: Clone + Send + Sync + 'static {
    type Game: Game;

    /// The lines, with those of more than six squares counted twice, and the blocks: at most 64.
    const WINDOWS: usize;
    /// How many of [`TupleBoard::features`] are used.
    const FEATURES: usize;
    const STAGES: usize;

    /// The lines along which tuples slide.
    fn lines() -> Vec<Vec<u8>>;

    /// Groups of squares that are one tuple each, whatever the tuple length.
    fn blocks() -> Vec<Vec<u8>> {
        Vec::new()
    }

    /// What the genes of a tuple on these squares are multiplied by. Rare tuples that decide games
    /// need large weights, which would otherwise take most of a run to grow.
    fn gain(_squares: u64) -> i32 {
        1
    }

    /// A bitboard under each symmetry of the rules, the identity included.
    fn images(board: u64) -> impl Iterator<Item = u64>;

    /// A bitboard as it looks from the other side of the table.
    fn turned(board: u64) -> u64;

    /// The pieces of one side that the tuples see.
    fn pieces(position: &Self::Game, side: Side) -> u64;

    /// How far the game has gone, below [`TupleBoard::STAGES`].
    fn stage(position: &Self::Game) -> usize;

    /// Hand-written inputs, for the side that has just moved. Their sizes add up to at most 700,
    /// and the tuples' gains to at most 340.
    fn features(position: &Self::Game) -> [i32; MOST_FEATURES];
}

/// The squares from a column and row to the edge of the board, in steps of `across` and `along`.
pub(crate) fn line((column, row): (i8, i8), (across, along): (i8, i8)) -> Vec<u8> {
    (0..8)
        .map(|steps| (column + steps * across, row + steps * along))
        .take_while(|(column, row)| (0..8).contains(column) && (0..8).contains(row))
        .map(|(column, row)| (row * 8 + column) as u8)
        .collect()
}
