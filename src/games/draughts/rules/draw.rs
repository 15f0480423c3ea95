//! The draw rules of the draughts-64 federation, by their article numbers. Limits are in plies.
//!
//! A game is drawn when a position stands for the third time, or when it makes no progress for too
//! long. [`Repetitions`] finds the first, and [`Clocks`] the second.

use super::board::{Bitboards, DARK, LONG_DIAGONAL, Move};
use crate::core::random::mix;

/// 7.2.5: fifteen moves each with kings alone and no capture.
pub(super) const KING_PLIES: u8 = 30;
/// 7.2.7: five moves against a lone king on the long diagonal.
pub(super) const LONG_DIAGONAL_PLIES: u8 = 10;
/// 7.2.8: five moves in an ending of at most three pieces.
const THREE_PIECE_PLIES: u8 = 10;
/// 7.2.4: fifteen moves for three or more kings to catch a lone king.
const LONE_KING_PLIES: u8 = 30;
/// 7.2.6: thirty moves in an ending of four or five pieces.
pub(super) const FIVE_PIECE_PLIES: u8 = 60;
/// 7.2.6: sixty moves in an ending of six or seven pieces.
const SEVEN_PIECE_PLIES: u8 = 120;
/// A position takes at least four plies to come back.
const SHORTEST_RETURN: usize = 4;

/// How the five moves of 7.2.7 and 7.2.8 are counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Counting {
    /// From the beginning of the ending, as the rules say and lidraughts counts.
    #[default]
    Published,
    /// Afresh after each capture or crowning, and whenever the lone king leaves the long diagonal.
    /// Only stored runs and matches count so, to give the results that they always gave.
    FirstEdition,
}

/// The endings against a lone king that have a limit of five moves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LoneKingEnding {
    /// 7.2.8: one or two pieces against it.
    AtMostThreePieces,
    /// 7.2.7: three pieces against it.
    ThreeAgainstOne,
}

/// For how many plies each kind of play without progress has lasted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Clocks {
    pub counting: Counting,
    /// For how many more plies a draw goes unclaimed. Only a recorded game has any.
    pub postponement: u16,
    /// Only kings have moved, and captured nothing.
    kings_only: u8,
    /// Nothing has been captured or crowned.
    same_material: u8,
    /// The game has been in the same [`LoneKingEnding`].
    same_ending: u8,
    /// Within that ending, the plies that left the lone king on the long diagonal.
    long_diagonal: u8,
}

impl Clocks {
    /// The clocks once `mv` has turned `before` into `after`.
    #[inline]
    pub(super) fn advanced(self, before: &Bitboards, mv: Move, after: &Bitboards) -> Self {
        let keeps_material = mv.captured == 0 && !mv.crowns;
        let king_moved = before.kings >> mv.from & 1 == 1;
        let (same_ending, long_diagonal) = match (ending_of(after), self.counting) {
            (None, _) => (0, 0),
            (ending, Counting::Published) => {
                let goes_on = ending_of(before) == ending;
                let so_far = if goes_on { self.long_diagonal } else { 0 };
                let long_diagonal = so_far.saturating_add(holds_long_diagonal(after).into());
                (tick(self.same_ending, goes_on), long_diagonal)
            }
            (_, Counting::FirstEdition) => {
                let stays = holds_long_diagonal(before) && holds_long_diagonal(after);
                let long_diagonal = tick(self.long_diagonal, keeps_material && stays);
                (tick(self.same_ending, keeps_material), long_diagonal)
            }
        };
        Self {
            counting: self.counting,
            postponement: self.postponement.saturating_sub(1),
            kings_only: tick(self.kings_only, keeps_material && king_moved),
            same_material: tick(self.same_material, keeps_material),
            same_ending,
            long_diagonal,
        }
    }

    /// The limit that has been reached, which draws the game: its plies, and what lasted so long.
    #[inline]
    pub(super) fn reached_limit(self, board: &Bitboards) -> Option<(u8, &'static str)> {
        if self.kings_only >= KING_PLIES {
            return Some((KING_PLIES, "only kings have moved, with no capture,"));
        }
        let plies_on_diagonal = self.long_diagonal.min(self.same_ending);
        if plies_on_diagonal >= LONG_DIAGONAL_PLIES && holds_long_diagonal(board) {
            let what = "a lone king has held the long diagonal";
            return Some((LONG_DIAGONAL_PLIES, what));
        }
        if self.same_ending >= THREE_PIECE_PLIES
            && ending_of(board) == Some(LoneKingEnding::AtMostThreePieces)
        {
            let what = "a lone king has held out against one or two pieces";
            return Some((THREE_PIECE_PLIES, what));
        }
        let limit = material_limit(board).filter(|&limit| self.same_material >= limit)?;
        Some((limit, "this ending has had no capture or crowning"))
    }

    /// The clocks after so many plies of kings alone, of which some were on the long diagonal.
    #[cfg(test)]
    pub(super) fn after_king_moves(plies: u8, long_diagonal: u8) -> Self {
        Self {
            kings_only: plies,
            same_material: plies,
            same_ending: plies,
            long_diagonal,
            ..Self::default()
        }
    }

    /// The count of 7.2.7, and whether a ply of it may yet be let off: the one that began the ending
    /// counts only once the lone king has left the diagonal.
    #[inline]
    pub(super) fn diagonal_count(self) -> (u8, bool) {
        (self.long_diagonal, self.long_diagonal > self.same_ending)
    }

    /// Whether no position can come again that stood before this one.
    #[inline]
    pub(super) fn has_no_history(self) -> bool {
        self.kings_only == 0
    }

    /// Whether a win of so many `plies` comes before every limit but that of 7.2.7. It must keep the
    /// material for at most `same_material` plies, and never move kings alone for [`KING_PLIES`].
    #[inline]
    pub(super) fn allow(self, board: &Bitboards, plies: u8, same_material: u8) -> bool {
        match material_limit(board) {
            Some(limit) => {
                let kings_only = same_material.min(KING_PLIES - 1);
                self.same_material + same_material < limit
                    && self.kings_only + kings_only < KING_PLIES
            }
            // A side without a king moves a man at every turn.
            None => ending_of(board).is_none() || self.same_ending + plies <= THREE_PIECE_PLIES,
        }
    }

    /// A number that differs wherever the counts that can still draw the game do.
    #[inline]
    pub(super) fn key(self, board: &Bitboards) -> u64 {
        // Only a capture or a crowning brings a limit, and that starts this count afresh.
        let same_material = material_limit(board).map_or(0, |_| self.same_material);
        let counts = [
            self.kings_only,
            same_material,
            self.same_ending,
            self.long_diagonal,
        ];
        u64::from(u32::from_le_bytes(counts)) << 16 | u64::from(self.postponement)
    }
}

/// A count after one more ply: longer if it still runs, and otherwise back at zero.
#[inline]
fn tick(plies: u8, runs: bool) -> u8 {
    if runs { plies.saturating_add(1) } else { 0 }
}

#[inline]
fn both_have_kings(board: &Bitboards) -> bool {
    board.pieces.iter().all(|pieces| pieces & board.kings != 0)
}

/// A lone king, and the pieces against it, if those include a king.
#[inline]
fn lone_king(board: &Bitboards) -> Option<(u64, u64)> {
    match board.pieces {
        _ if !both_have_kings(board) => None,
        [king, others] | [others, king] if king.is_power_of_two() => Some((king, others)),
        _ => None,
    }
}

#[inline]
fn ending_of(board: &Bitboards) -> Option<LoneKingEnding> {
    let (_, others) = lone_king(board)?;
    match others.count_ones() {
        1 | 2 => Some(LoneKingEnding::AtMostThreePieces),
        3 => Some(LoneKingEnding::ThreeAgainstOne),
        _ => None,
    }
}

/// Whether a lone king stands on the long diagonal against three pieces.
#[inline]
pub(super) fn holds_long_diagonal(board: &Bitboards) -> bool {
    lone_king(board)
        .is_some_and(|(king, others)| king & LONG_DIAGONAL != 0 && others.count_ones() == 3)
}

/// How long an ending may last without a capture or a crowning. There is no limit until both sides
/// have a king.
#[inline]
fn material_limit(board: &Bitboards) -> Option<u8> {
    if !both_have_kings(board) {
        return None;
    }
    let faces_three_kings = |(_, others): (u64, u64)| (others & board.kings).count_ones() >= 3;
    match (board.own() | board.other()).count_ones() {
        _ if lone_king(board).is_some_and(faces_three_kings) => Some(LONE_KING_PLIES),
        4..=5 => Some(FIVE_PIECE_PLIES),
        6..=7 => Some(SEVEN_PIECE_PLIES),
        _ => None,
    }
}

/// 7.2.3: the positions since a man moved or a piece was captured. Only those can come again.
/// There are few, because the game is drawn after [`KING_PLIES`] of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Repetitions([u64; KING_PLIES as usize + 1]);

impl Repetitions {
    /// Records a position, and returns the entry that [`Repetitions::restore`] must put back.
    #[inline]
    pub(super) fn record(&mut self, clocks: Clocks, board: &Bitboards) -> u64 {
        // The men stand still, so the kings tell positions apart. Mirroring the rows moves Black's
        // onto the light squares, so that one bitboard holds both colours.
        let white_kings = board.pieces[0] & board.kings;
        let black_kings = board.pieces[1] & board.kings;
        let kings = white_kings | black_kings.swap_bytes();
        std::mem::replace(&mut self.0[history_index(clocks)], kings)
    }

    /// Takes back the [`Repetitions::record`] that was made with these clocks.
    #[inline]
    pub(super) fn restore(&mut self, clocks: Clocks, entry: u64) {
        self.0[history_index(clocks)] = entry;
    }

    /// Whether the latest position has stood three times with the same side to move.
    #[inline]
    pub(super) fn is_threefold(&self, clocks: Clocks) -> bool {
        let latest = history_index(clocks);
        if latest < 2 * SHORTEST_RETURN {
            return false;
        }

        let same_side_to_move = self.0[..=latest].iter().rev().step_by(2);
        let occurrences = same_side_to_move.filter(|&&kings| kings == self.0[latest]);
        occurrences.count() >= 3
    }

    /// A number for the positions that have stood twice, and so draw if they come again. Those that
    /// have stood once cannot spoil a win, since the shortest win visits no position twice.
    #[inline]
    pub(super) fn key(&self, clocks: Clocks) -> u64 {
        let mut key = 0;
        self.visit_repeated(clocks, |kings, plies_ago| {
            key ^= mix(mix(kings) ^ (plies_ago % 2) as u64);
        });
        key
    }

    /// The positions that have stood twice, in the game that has led to `board`.
    pub(super) fn repeated(&self, clocks: Clocks, board: &Bitboards) -> Vec<Bitboards> {
        let mut repeated = Vec::new();
        self.visit_repeated(clocks, |kings, plies_ago| {
            let kings = [kings & DARK, (kings & !DARK).swap_bytes()];
            repeated.push(Bitboards {
                pieces: [0, 1].map(|side| board.pieces[side] & !board.kings | kings[side]),
                kings: kings[0] | kings[1],
                side: [board.side, !board.side][plies_ago % 2],
            });
        });
        repeated
    }

    /// Visits the entry of each position that has stood twice, with the plies since it last did.
    #[inline]
    fn visit_repeated(&self, clocks: Clocks, mut visit: impl FnMut(u64, usize)) {
        let latest = history_index(clocks);
        for index in SHORTEST_RETURN..=latest {
            let kings = self.0[index];
            let mut earlier = self.0[..=index - SHORTEST_RETURN].iter().rev().step_by(2);
            if earlier.any(|&other| other == kings) {
                visit(kings, latest - index);
            }
        }
    }
}

/// Where the position with these clocks is kept in a [`Repetitions`].
#[inline]
fn history_index(clocks: Clocks) -> usize {
    clocks.kings_only.min(KING_PLIES).into()
}
