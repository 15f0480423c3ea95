//! N-tuple networks, for games on an 8×8 bitboard.
//!
//! A tuple is a short list of squares. Each square is empty or holds a piece of either side, so a
//! tuple of n squares has 3ⁿ possible contents, and the network has a weight for each. A position's
//! score is the sum of the weights that its tuples select (Lucas 2008). The tuples are all the
//! straight runs of one length rather than random walks, after Jaśkowski (arXiv 1406.1509).
//!
//! A position is always seen by the side that has just moved, so one function serves every depth.
//!
//! A game describes its board as a [`TupleBoard`]. From that, `layout` decides which contents share
//! a weight, and plans the lookup tables. `network` turns genes into weights and lets them learn,
//! and `evaluator` scores positions with them.
//!
//! `large` is a second family, with tables that only learning can fill. `figures` draws both.

mod evaluator;
pub(crate) mod figures;
pub(crate) mod large;
mod layout;
mod network;
#[cfg(test)]
pub(crate) mod properties;

pub(crate) use network::TupleNetwork;

use crate::core::{
    eval::tensor,
    game::{Game, Side},
};
use ndarray::ArrayD;

/// The most hand-written features that a game may give a network.
pub(crate) const MOST_FEATURES: usize = 10;

/// A game as both families of tuple networks see it. Square `8 * row + column` is that bit of a
/// bitboard.
pub(crate) trait TupleBoard: Game + Default {
    /// The number of values that [`TupleBoard::stage`] can take.
    const STAGES: usize;
    /// The squares that the game uses.
    const SQUARES: u64;
    /// The squares on which a piece of the first side can stand without being a king.
    const REACHABLE: u64;
    /// Whether there are kings. The game must then use only the squares of one colour.
    const HAS_KINGS: bool;
    /// Whether a piece that is lost becomes the opponent's, and does not just vanish.
    const PIECES_CHANGE_SIDES: bool;
    /// The number of table lookups in a score, at most 64: one for each block and each line, and a
    /// second for each line of more than six squares.
    const WINDOWS: usize;
    /// What each of the [`TupleBoard::features`] counts, and by how much it grows with each one.
    const FEATURES: &[(&str, i32)];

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

    /// The shapes of the large network. Their images under the symmetries may number at most 48.
    fn shapes() -> Vec<large::Shape>;

    /// A bitboard under each symmetry of the rules, the identity first.
    fn symmetries(board: u64) -> impl Iterator<Item = u64>;

    /// A bitboard as it looks from the other side of the table.
    fn from_other_side(board: u64) -> u64;

    /// One side's pieces, without its kings.
    fn pieces(&self, side: Side) -> u64;

    /// The pieces of the first side and of the second.
    #[inline(always)]
    fn both_sides(&self) -> [u64; 2] {
        [self.pieces(Side::First), self.pieces(Side::Second)]
    }

    /// One side's kings. Only the large network sees them.
    fn kings(&self, side: Side) -> u64;

    /// How far the game has gone, below [`TupleBoard::STAGES`].
    fn stage(&self) -> usize;

    /// Hand-written inputs, for the side that has just moved. Their sizes add up to at most 700,
    /// and the tuples' gains to at most 340.
    fn features(&self) -> [i32; MOST_FEATURES];
}

/// The pieces of the side to move, whose back row is the first, and of its opponent.
///
/// Kings share these bitboards with the men: a king's bit is its square mirrored from top to
/// bottom, which is a square of the unused colour.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pieces {
    pub own: u64,
    pub other: u64,
}

impl Pieces {
    /// An exclusive or with this turns a square into the bit for a king on it.
    const KING_MIRROR: u8 = 56;

    #[inline(always)]
    pub(crate) fn of<G: TupleBoard>(position: &G) -> Self {
        let mover = position.side_to_move();
        let pieces = |side| {
            let board = position.pieces(side) | position.kings(side).swap_bytes();
            match mover {
                Side::First => board,
                Side::Second => G::from_other_side(board),
            }
        };
        Self {
            own: pieces(mover),
            other: pieces(!mover),
        }
    }

    /// Appends both bitboards in quarters, the lowest first, as features to learn from.
    pub(crate) fn encode(self, features: &mut Vec<u16>) {
        for board in [self.own, self.other] {
            features.extend([0, 16, 32, 48].map(|shift| (board >> shift) as u16));
        }
    }

    /// The pieces with which some features begin, and the features after them.
    #[inline(always)]
    pub(crate) fn decode(features: &[u16]) -> Option<(Self, &[u16])> {
        let join = |quarters: &[u16; 4]| {
            let from_highest = quarters.iter().rev();
            from_highest.fold(0, |board, &quarter| (board << 16) | u64::from(quarter))
        };
        let (own, rest) = features.split_first_chunk()?;
        let (other, rest) = rest.split_first_chunk()?;
        let pieces = Self {
            own: join(own),
            other: join(other),
        };
        Some((pieces, rest))
    }

    /// How many more pieces the side to move has.
    #[inline(always)]
    fn lead(self) -> i32 {
        self.own.count_ones() as i32 - self.other.count_ones() as i32
    }
}

/// The squares from a column and row to the edge of the board, in steps of `across` and `along`.
pub(crate) fn line((column, row): (i8, i8), (across, along): (i8, i8)) -> Vec<u8> {
    (0..8)
        .map(|steps| (column + steps * across, row + steps * along))
        .take_while(|(column, row)| (0..8).contains(column) && (0..8).contains(row))
        .map(|(column, row)| (row * 8 + column) as u8)
        .collect()
}

/// The squares of a rectangle, row by row from its corner nearest to a1.
pub(crate) fn rectangle((column, row): (u8, u8), width: u8, height: u8) -> Vec<u8> {
    (row..row + height)
        .flat_map(|row| (column..column + width).map(move |column| 8 * row + column))
        .collect()
}

/// A row of squares for each tuple, padded with -1 to the length of the longest.
fn padded_squares(tuples: &[&[u8]]) -> ArrayD<f32> {
    let longest = tuples.iter().map(|squares| squares.len()).max();
    tensor([tuples.len(), longest.unwrap_or(0)], &|[tuple, place]| {
        let square = tuples[tuple].get(place);
        square.map_or(-1.0, |&square| square.into())
    })
}
