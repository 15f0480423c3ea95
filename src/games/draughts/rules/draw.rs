//! The draw rules of the draughts-64 federation, by their article numbers. Limits are in plies.

use super::geometry::LONG_DIAGONAL;
use super::{Move, board::Board};

/// 7.2.5: fifteen moves each with kings alone and no capture.
const KING_PLIES: u8 = 30;
/// 7.2.7: five moves against a lone king on the long diagonal.
const LONG_DIAGONAL_PLIES: u8 = 10;

/// How many plies each slow state of affairs has lasted.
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
        let tick = |plies: u8, runs: bool| if runs { plies.saturating_add(1) } else { 0 };
        Self {
            kings_only: tick(self.kings_only, before.kings >> mv.from & 1 == 1),
            same_material: tick(self.same_material, true),
            long_diagonal: tick(
                self.long_diagonal,
                holds_long_diagonal(before) && holds_long_diagonal(after),
            ),
        }
    }

    #[inline]
    pub(super) fn have_run_out(self, board: &Board) -> bool {
        self.kings_only >= KING_PLIES
            || self.long_diagonal >= LONG_DIAGONAL_PLIES
            || material_limit(board).is_some_and(|limit| self.same_material >= limit)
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

#[inline]
fn holds_long_diagonal(board: &Board) -> bool {
    let holds = |(strong, weak): (u64, u64)| {
        strong.count_ones() == 3 && (weak & LONG_DIAGONAL == weak) && is_lone(weak)
    };
    both_have_kings(board) && pairings(board).into_iter().any(holds)
}

fn is_lone(pieces: u64) -> bool {
    pieces.is_power_of_two()
}

/// How long an ending may last without a capture or a crowning.
#[inline]
fn material_limit(board: &Board) -> Option<u8> {
    if !both_have_kings(board) {
        return None;
    }
    let is_hunt =
        |(strong, weak): (u64, u64)| is_lone(weak) && (strong & board.kings).count_ones() >= 3;
    match (board.own() | board.other()).count_ones() {
        ..=3 => Some(10),                                          // 7.2.8
        _ if pairings(board).into_iter().any(is_hunt) => Some(30), // 7.2.4
        4..=5 => Some(60),                                         // 7.2.6
        6..=7 => Some(120),                                        // 7.2.6
        _ => None,
    }
}

/// 7.2.3: the positions since a man moved or a piece fell, the only ones that can come again.
/// There are few, because the game is drawn after [`KING_PLIES`] of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct History([u64; KING_PLIES as usize + 1]);

impl History {
    /// Records a position, and returns the entry that [`History::restore`] must put back.
    #[inline]
    pub(super) fn record(&mut self, clocks: Clocks, board: &Board) -> u64 {
        // The men stand still, so the kings tell positions apart. Black's go onto the light squares.
        let kings = board.pieces[0] & board.kings | (board.pieces[1] & board.kings).swap_bytes();
        std::mem::replace(&mut self.0[slot(clocks)], kings)
    }

    #[inline]
    pub(super) fn restore(&mut self, clocks: Clocks, entry: u64) {
        self.0[slot(clocks)] = entry;
    }

    /// Whether the latest position has stood three times with the same side to move.
    #[inline]
    pub(super) fn is_threefold(&self, clocks: Clocks) -> bool {
        let latest = slot(clocks);
        latest >= 8
            && self.0[..=latest]
                .iter()
                .rev()
                .step_by(2)
                .filter(|&&kings| kings == self.0[latest])
                .count()
                >= 3
    }
}

#[inline]
fn slot(clocks: Clocks) -> usize {
    clocks.kings_only.min(KING_PLIES).into()
}
