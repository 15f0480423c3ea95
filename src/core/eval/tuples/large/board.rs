//! What a game tells a large tuple network about its board.

use crate::core::game::Game;

/// A nibble is four bits of a bitboard.
pub(super) const NIBBLES: usize = 16;
pub(super) const NIBBLE_VALUES: usize = 16;

/// A game's board as a large tuple network sees it: from the side to move, whose back row is the
/// first. Square `8 * row + column` is that bit of a bitboard.
pub(crate) trait LargeTupleBoard: Clone + Send + Sync + 'static {
    /// The game whose positions are scored.
    type Game: Game + Default;

    /// The number of values that [`LargeTupleBoard::stage`] can take.
    const STAGES: usize;
    /// Whether there are kings. The game must then use only the squares of one colour.
    const HAS_KINGS: bool;
    /// Whether a lost piece becomes the opponent's instead of leaving the board.
    const LOST_PIECES_CHANGE_SIDES: bool;

    /// The shapes. Their images may number at most [`MOST_TUPLES`](super::layout::MOST_TUPLES).
    fn shapes() -> Vec<Shape>;

    /// A bitboard under each symmetry of the rules, the identity first.
    fn symmetries(board: u64) -> impl Iterator<Item = u64>;

    /// Whether the game uses this square.
    fn is_played_on(_square: u8) -> bool {
        true
    }

    /// Whether a square can ever hold this piece, which is numbered as in [`Shape`].
    fn can_hold(_square: u8, _piece: i32) -> bool {
        true
    }

    /// The pieces as the side to move sees them.
    fn view(position: &Self::Game) -> View;

    /// How far the game has gone, below [`LargeTupleBoard::STAGES`].
    fn stage(position: &Self::Game) -> usize;
}

/// Squares whose contents select one weight. They may have at most 65,536 contents.
///
/// A square holds 0 if it is empty, 1 for an own piece and 2 for an own king. The opponent's are
/// -1 and -2.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub(super) squares: Vec<u8>,
    pub(super) sees_kings: bool,
}

impl Shape {
    /// A shape that reads a king's square as empty.
    pub(crate) fn new(squares: Vec<u8>) -> Self {
        Self {
            squares,
            sees_kings: false,
        }
    }

    /// A shape that tells men, kings and empty squares apart.
    pub(crate) fn with_kings(squares: Vec<u8>) -> Self {
        Self {
            squares,
            sees_kings: true,
        }
    }

    /// The number of things that it can see on one square.
    pub(super) fn states(&self) -> usize {
        if self.sees_kings { 5 } else { 3 }
    }

    /// What a piece on the square at this place counts for in the number of the contents.
    pub(super) fn place_value(&self, place: usize) -> usize {
        self.states().pow(place as u32)
    }

    /// The number of different contents.
    pub(super) fn contents(&self) -> usize {
        self.place_value(self.squares.len())
    }
}

/// The pieces of the side to move and of its opponent.
///
/// Kings share these bitboards with the men: a king's bit is its square mirrored from top to
/// bottom, which is a square of the unused colour.
#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub own: u64,
    pub other: u64,
}

impl View {
    /// One side's bitboard, from its men and its kings.
    #[inline(always)]
    pub(crate) fn combine(men: u64, kings: u64) -> u64 {
        men | kings.swap_bytes()
    }

    /// How many more pieces the side to move has.
    #[inline(always)]
    pub(super) fn lead(self) -> i32 {
        self.own.count_ones() as i32 - self.other.count_ones() as i32
    }

    /// The bit that stands for a king on this square.
    pub(super) fn king_bit(square: u8) -> u8 {
        square ^ 56
    }
}

/// The squares of a rectangle, row by row from its corner nearest to a1.
pub(crate) fn rectangle((column, row): (u8, u8), width: u8, height: u8) -> Vec<u8> {
    (row..row + height)
        .flat_map(|row| (column..column + width).map(move |column| 8 * row + column))
        .collect()
}

/// The value of one of a bitboard's nibbles.
#[inline(always)]
pub(super) fn nibble_of(board: u64, nibble: usize) -> usize {
    (board >> (4 * nibble)) as usize % NIBBLE_VALUES
}
