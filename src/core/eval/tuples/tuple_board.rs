//! What a game tells a tuple network about its board.

use crate::core::game::{Game, Side};

/// The most hand-written features that a game may give a network.
pub(crate) const MOST_FEATURES: usize = 10;

/// A game's board as a tuple network sees it. Square `8 * row + column` is that bit of a bitboard.
pub(crate) trait TupleBoard: Clone + Send + Sync + 'static {
    /// The game whose positions are scored.
    type Game: Game;

    /// The number of table lookups in a score, at most 64: one for each block and each line, and a
    /// second for each line of more than six squares.
    const WINDOWS: usize;
    /// How many of [`TupleBoard::features`] are used.
    const FEATURES: usize;
    /// The number of values that [`TupleBoard::stage`] can take.
    const STAGES: usize;

    /// For reports: what each feature counts, and by how much it grows with each one.
    const FEATURE_NAMES: &[(&str, i32)];
    /// For reports: whether a piece that is lost becomes the opponent's, and does not just vanish.
    const PIECES_CHANGE_SIDES: bool;
    /// For reports: the squares on which the tuples can see a piece of the first side.
    const REACHABLE: u64 = u64::MAX;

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
    fn symmetries(board: u64) -> impl Iterator<Item = u64>;

    /// A bitboard as it looks from the other side of the table.
    fn from_other_side(board: u64) -> u64;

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
