//! The draw rules of the draughts-64 federation, by their article numbers. Limits are in plies.
//!
//! A game is drawn when a position stands for the third time, or when it makes no progress for too
//! long. [`History`] finds the first, and [`Clocks`] the second.

use super::geometry::LONG_DIAGONAL;
use super::{Move, board::Board};

/// 7.2.5: fifteen moves each with kings alone and no capture.
const KING_PLIES: u8 = 30;
/// 7.2.7: five moves against a lone king on the long diagonal.
const LONG_DIAGONAL_PLIES: u8 = 10;

/// 7.2.8: five moves in an ending of at most three pieces.
const THREE_PIECE_PLIES: u8 = 10;
/// 7.2.4: fifteen moves for three or more kings to catch a lone king.
const LONE_KING_PLIES: u8 = 30;
/// 7.2.6: thirty moves in an ending of four or five pieces.
const FIVE_PIECE_PLIES: u8 = 60;
/// 7.2.6: sixty moves in an ending of six or seven pieces.
const SEVEN_PIECE_PLIES: u8 = 120;
/// A position takes at least four plies to come back, and so eight to stand three times.
const SHORTEST_THREEFOLD: usize = 8;

/// For how many plies each kind of play without progress has lasted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Clocks {
    /// Only kings have moved, and captured nothing.
    kings_only: u8,
    /// Nothing has been captured or crowned.
    same_material: u8,
    /// With the same material, a lone king has held the long diagonal against three pieces.
    long_diagonal: u8,
}

impl Clocks {
    /// The clocks once `mv` has turned `before` into `after`.
    #[inline]
    pub(super) fn advanced(self, before: &Board, mv: Move, after: &Board) -> Self {
        if mv.captured != 0 || mv.crowns {
            return Self::default();
        }

        let king_moved = before.kings >> mv.from & 1 == 1;
        let tick = |plies: u8, runs: bool| if runs { plies.saturating_add(1) } else { 0 };
        Self {
            kings_only: tick(self.kings_only, king_moved),
            same_material: tick(self.same_material, true),
            long_diagonal: tick(
                self.long_diagonal,
                holds_long_diagonal(before) && holds_long_diagonal(after),
            ),
        }
    }

    /// Whether any clock has reached its limit, which draws the game.
    #[inline]
    pub(super) fn have_run_out(self, board: &Board) -> bool {
        self.kings_only >= KING_PLIES
            || self.long_diagonal >= LONG_DIAGONAL_PLIES
            || material_limit(board).is_some_and(|limit| self.same_material >= limit)
    }

    /// The limit that has been reached, in words, if any has.
    pub(super) fn describe_limit(self, board: &Board) -> Option<String> {
        let (plies, what) = if self.kings_only >= KING_PLIES {
            (KING_PLIES, "only kings have moved, with no capture,")
        } else if self.long_diagonal >= LONG_DIAGONAL_PLIES {
            (
                LONG_DIAGONAL_PLIES,
                "a lone king has held the long diagonal",
            )
        } else {
            let limit = material_limit(board).filter(|&limit| self.same_material >= limit)?;
            (limit, "this ending has had no capture or crowning")
        };
        Some(format!("{what} for {} moves each", plies / 2))
    }
}

#[inline]
fn both_have_kings(board: &Board) -> bool {
    board.pieces.iter().all(|pieces| pieces & board.kings != 0)
}

/// Both ways to see the pieces as a stronger and a weaker side's.
fn pairings(board: &Board) -> [(u64, u64); 2] {
    [(board.own(), board.other()), (board.other(), board.own())]
}

/// Whether a lone king stands on the long diagonal against three pieces that include a king.
#[inline]
fn holds_long_diagonal(board: &Board) -> bool {
    let holds = |(strong, weak): (u64, u64)| {
        strong.count_ones() == 3 && (weak & LONG_DIAGONAL == weak) && is_lone(weak)
    };
    both_have_kings(board) && pairings(board).into_iter().any(holds)
}

/// Whether there is exactly one piece.
fn is_lone(pieces: u64) -> bool {
    pieces.is_power_of_two()
}

/// How long an ending may last without a capture or a crowning. There is no limit until both sides
/// have a king.
#[inline]
fn material_limit(board: &Board) -> Option<u8> {
    if !both_have_kings(board) {
        return None;
    }
    let is_three_kings_against_one =
        |(strong, weak): (u64, u64)| is_lone(weak) && (strong & board.kings).count_ones() >= 3;
    match (board.own() | board.other()).count_ones() {
        ..=3 => Some(THREE_PIECE_PLIES),
        _ if pairings(board).into_iter().any(is_three_kings_against_one) => Some(LONE_KING_PLIES),
        4..=5 => Some(FIVE_PIECE_PLIES),
        6..=7 => Some(SEVEN_PIECE_PLIES),
        _ => None,
    }
}

/// 7.2.3: the positions since a man moved or a piece was captured. Only those can come again.
/// There are few, because the game is drawn after [`KING_PLIES`] of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct History([u64; KING_PLIES as usize + 1]);

impl History {
    /// Records a position, and returns the entry that [`History::restore`] must put back.
    #[inline]
    pub(super) fn record(&mut self, clocks: Clocks, board: &Board) -> u64 {
        // The men stand still, so the kings tell positions apart. Mirroring the rows moves Black's
        // onto the light squares, so that one bitboard holds both colours.
        let white_kings = board.pieces[0] & board.kings;
        let black_kings = board.pieces[1] & board.kings;
        let kings = white_kings | black_kings.swap_bytes();
        std::mem::replace(&mut self.0[history_index(clocks)], kings)
    }

    /// Takes back the [`History::record`] that was made with these clocks.
    #[inline]
    pub(super) fn restore(&mut self, clocks: Clocks, entry: u64) {
        self.0[history_index(clocks)] = entry;
    }

    /// Whether the latest position has stood three times with the same side to move.
    #[inline]
    pub(super) fn is_threefold(&self, clocks: Clocks) -> bool {
        let latest = history_index(clocks);
        if latest < SHORTEST_THREEFOLD {
            return false;
        }

        let same_side_to_move = self.0[..=latest].iter().rev().step_by(2);
        let occurrences = same_side_to_move.filter(|&&kings| kings == self.0[latest]);
        occurrences.count() >= 3
    }
}

/// Where the position with these clocks is kept in a [`History`].
#[inline]
fn history_index(clocks: Clocks) -> usize {
    clocks.kings_only.min(KING_PLIES).into()
}
