//! The rules of Othello.

use super::bitboard::{flips, mobility};
use crate::core::game::{Game, Notation, Outcome, Side, bits::squares};
use crate::core::{random::mix, simd};
use std::cmp::Ordering;

/// An Othello position; the default is the standard start, Black to move.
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
pub struct Move(pub(super) u8);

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
    pub(super) const PASS: Self = Self(64);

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
    pub(super) fn new(discs: [u64; 2], side: Side) -> Self {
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

    /// Whether the side to move has no square to play on, yet the game goes on.
    #[inline(always)]
    pub(super) fn must_pass(&self) -> bool {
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
        Some(match self.own.count_ones().cmp(&self.other.count_ones()) {
            Ordering::Greater => Outcome::Win(self.side),
            Ordering::Less => Outcome::Win(!self.side),
            Ordering::Equal => Outcome::Draw,
        })
    }

    #[inline]
    fn legal_moves(&self, moves: &mut Vec<Move>) {
        if self.must_pass() {
            moves.push(Move::PASS);
        } else {
            moves.extend(squares(self.playable).map(Move));
        }
    }

    #[inline(always)]
    fn play_unchecked(&mut self, mv: Move) -> Undo {
        let Self {
            own,
            other,
            playable,
            ..
        } = *self;
        let (flipped, replies) = simd::dispatch(
            #[inline(always)]
            move || {
                let flipped = if mv == Move::PASS {
                    0
                } else {
                    flips(own, other, mv.0)
                };
                (
                    flipped,
                    mobility(other ^ flipped, own ^ flipped ^ mv.placed()),
                )
            },
        );

        // The sides change places, because `own` always belongs to the side to move.
        self.own = other ^ flipped;
        self.other = own ^ flipped ^ mv.placed();
        self.playable = replies;
        self.side = !self.side;
        Undo {
            own,
            other,
            playable,
        }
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
