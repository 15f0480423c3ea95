//! Othello on bitboards.
//!
//! A move places a disc so that it encloses a straight run of the opponent's discs, which are then
//! flipped. A pass is a move too, and is legal only when there is no other. The game ends when
//! neither side can place a disc, and the side with more discs wins.
//!
//! ```
//! use evoku::game::{Game, Side, othello::Othello, play_moves};
//!
//! let mut position = Othello::default();
//! play_moves(&mut position, "f5")?;
//! assert_eq!(position.side_to_move(), Side::Second);
//! assert_eq!(position.move_count(), 3);
//! # Ok::<(), evoku::Error>(())
//! ```

mod bitboard;
mod endgame;
pub(crate) mod regions;
#[cfg(test)]
mod tests;

use crate::{
    Result,
    core::{
        game::{
            Diagram, Effort, Game, Look, Notation, Outcome, Side, Solution,
            notation::{read_bit, read_grid, refuse, write_square},
            squares,
        },
        random::mix,
        simd,
    },
};
use bitboard::flips;
pub(crate) use bitboard::mobility;

/// An Othello position; the default is the standard start, Black to move.
///
/// A move is written as `f5` or `pass`, with row 1 at the top, and a position as its 64 squares and
/// the side to move.
///
/// ```
/// use evoku::game::{Game, othello::Othello, play_moves};
///
/// // In this game of nine moves White loses every disc, and the empty squares count for Black.
/// let mut position = Othello::default();
/// play_moves(&mut position, "e6 f4 e3 f6 g5 d6 e7 f5 c5")?;
/// assert_eq!(position.margin(), 64);
/// # Ok::<(), evoku::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Othello {
    /// The discs of the side to move.
    own: u64,
    /// The opponent's discs.
    other: u64,
    /// Where the side to move may play: found once, as every node of a search asks twice.
    playable: u64,
    side: Side,
}

/// A disc placed on a square, or a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(u8);

/// What a move overwrites. Restoring a copy is faster than flipping the discs back, which would
/// make each move of a node wait for the one before it.
#[derive(Clone, Copy, Debug)]
pub struct Undo {
    own: u64,
    other: u64,
    playable: u64,
}

impl Move {
    /// A pass is numbered just past the last square.
    const PASS: Self = Self(64);

    /// The square's bit in [`Othello::discs`]; none for a pass.
    #[inline(always)]
    pub(crate) fn square(self) -> Option<usize> {
        (self != Self::PASS).then_some(self.0.into())
    }

    /// The bit of the new disc, or no bit for a pass.
    #[inline(always)]
    fn placed(self) -> u64 {
        1u64.unbounded_shl(self.0.into())
    }
}

impl Default for Othello {
    fn default() -> Self {
        let black = (1 << 28) | (1 << 35); // e4 and d5
        let white = (1 << 27) | (1 << 36); // d4 and e5
        Self::new([black, white], Side::First)
    }
}

impl Othello {
    fn new(discs: [u64; 2], side: Side) -> Self {
        let own = discs[side.index()];
        let other = discs[(!side).index()];
        Self {
            own,
            other,
            playable: mobility(own, other),
            side,
        }
    }

    /// A side's discs: bit 0 is a1, bit 7 is h1 and bit 63 is h8.
    #[inline(always)]
    pub(crate) fn discs(&self, side: Side) -> u64 {
        if side == self.side {
            self.own
        } else {
            self.other
        }
    }

    /// The squares on which the side to move may play.
    #[inline(always)]
    pub(crate) fn playable(&self) -> u64 {
        self.playable
    }

    /// The position as [`Notation::read_position`] reads it.
    pub(crate) fn write_position(&self) -> String {
        const SYMBOLS: [char; 2] = ['X', 'O'];
        let cells = self.diagram().cells.into_iter();
        let squares: String = cells
            .map(|cell| cell.map_or('-', |disc| SYMBOLS[disc.side.index()]))
            .collect();
        format!("{squares} {}", SYMBOLS[self.side_to_move().index()])
    }

    /// Whether the side to move has no square to play on, yet the game goes on.
    #[inline(always)]
    fn must_pass(&self) -> bool {
        self.playable == 0 && self.opponent_can_play()
    }

    #[cold]
    fn opponent_can_play(&self) -> bool {
        mobility(self.other, self.own) != 0
    }
}

impl Game for Othello {
    type Move = Move;
    type Undo = Undo;

    #[inline(always)]
    fn side_to_move(&self) -> Side {
        self.side
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        if self.playable != 0 || self.opponent_can_play() {
            return None;
        }
        let comparison = self.own.count_ones().cmp(&self.other.count_ones());
        Some(Outcome::by_count(self.side, comparison))
    }

    #[inline]
    fn legal_moves(&self, moves: &mut Vec<Move>) {
        if self.must_pass() {
            moves.push(Move::PASS);
        } else {
            for square in squares(self.playable) {
                moves.push(Move(square));
            }
        }
    }

    #[inline(always)]
    fn play_unchecked(&mut self, mv: Move) -> Undo {
        let undo = Undo {
            own: self.own,
            other: self.other,
            playable: self.playable,
        };
        let Undo { own, other, .. } = undo;
        let (flipped, replies) = simd::dispatch!({
            let flipped = if mv == Move::PASS {
                0
            } else {
                flips(own, other, mv.0)
            };
            let replies = mobility(other ^ flipped, own ^ flipped ^ mv.placed());
            (flipped, replies)
        });

        // The sides change places, because `own` always belongs to the side to move.
        self.own = other ^ flipped;
        self.other = own ^ flipped ^ mv.placed();
        self.playable = replies;
        self.side = !self.side;
        undo
    }

    #[inline(always)]
    fn undo(&mut self, _mv: Move, undo: Undo) {
        *self = Self {
            own: undo.own,
            other: undo.other,
            playable: undo.playable,
            side: !self.side,
        };
    }

    #[inline]
    fn key(&self) -> u64 {
        mix(mix(self.own) ^ self.other) ^ mix(self.side.index() as u64)
    }

    fn symmetric_key(&self) -> u64 {
        self.diagram().symmetric_key(self.side)
    }

    #[inline(always)]
    fn move_count(&self) -> usize {
        if self.must_pass() {
            1
        } else {
            self.playable.count_ones() as usize
        }
    }

    /// The disc difference, with the empty squares counted for the winner; 0 for a draw.
    fn margin(&self) -> i32 {
        let own = self.own.count_ones() as i32;
        let other = self.other.count_ones() as i32;
        if own == other {
            0
        } else {
            64 - 2 * own.min(other)
        }
    }

    #[inline]
    fn remaining_plies(&self) -> Option<usize> {
        Some((self.own | self.other).count_zeros() as usize)
    }

    fn solution(&self, effort: &Effort) -> Option<Solution<Move>> {
        let found = endgame::solve(self.own, self.other, effort)?;
        Some(Solution {
            result: found.result,
            is_best: found.is_best,
            line: found.line.into_iter().map(Move).collect(),
        })
    }

    #[inline]
    fn is_candidate(&self, mv: Move) -> bool {
        if mv == Move::PASS {
            self.must_pass()
        } else {
            self.playable & mv.placed() != 0
        }
    }

    #[inline(always)]
    fn move_slot(mv: Move) -> usize {
        mv.0.into()
    }
}

impl Notation for Othello {
    fn write_move(&self, mv: Move) -> String {
        if mv == Move::PASS {
            "pass".to_owned()
        } else {
            write_square(mv.0 % 8, mv.0 / 8)
        }
    }

    fn read_move<'a>(&self, text: &'a str) -> Result<(Move, &'a str)> {
        let (mv, rest) = match strip_pass(text) {
            Some(rest) => (Move::PASS, rest),
            None => read_bit(text, 8).map(|(bit, rest)| (Move(bit), rest))?,
        };
        if self.is_candidate(mv) {
            return Ok((mv, rest));
        }

        let taken = self.own | self.other;
        let mover = self.side_names()[self.side_to_move().index()];
        let problem = match mv.square() {
            None => format!("{mover} has a move, and so may not pass"),
            Some(square) if taken >> square & 1 == 1 => format!("{} is taken", self.write_move(mv)),
            Some(_) => format!("{} turns no disc for {mover}", self.write_move(mv)),
        };
        Err(refuse(self, problem))
    }

    fn read_position(&self, text: &str) -> Result<Self> {
        // A line of Edax's `.obf` files goes on after a semicolon, with scored moves.
        let position = text.split(';').next().unwrap_or(text);
        let (discs, side) = read_grid(position, 8)?;
        Ok(Self::new(discs, side))
    }

    fn diagram(&self) -> Diagram {
        Diagram::of_bitboards(Look::Discs, 8, Side::BOTH.map(|side| self.discs(side)), 0)
    }

    fn path(&self, mv: Move) -> Vec<usize> {
        mv.square().into_iter().collect()
    }

    fn end_reason(&self) -> Option<String> {
        let [black, white] = Side::BOTH.map(|side| self.discs(side).count_ones());
        match self.outcome()? {
            Outcome::Draw => Some(format!("each side has {black} discs")),
            Outcome::Win(_) => (black + white < 64).then(|| "neither side can move".to_owned()),
        }
    }

    /// Game records often leave out a forced pass.
    fn implied_move(&self, upcoming: &str) -> Option<Move> {
        (self.must_pass() && strip_pass(upcoming).is_none()).then_some(Move::PASS)
    }
}

/// The text after a leading pass, if there is one. Other programs shorten a pass to the width of a
/// square.
fn strip_pass(text: &str) -> Option<&str> {
    ["pass", "pa", "ps", "--"]
        .into_iter()
        .find_map(|word| text.strip_prefix(word))
}
