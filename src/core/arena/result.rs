//! What games hand back, in a form that is the same for every game.

use crate::{
    Error,
    core::game::{MoveIndex, Outcome, Side},
};
use std::time::Duration;

/// A move overruns its clock once it is late by a tenth of it, and by this much. Less than that is
/// the delay of pipes and of the scheduler.
const SHORTEST_OVERRUN: Duration = Duration::from_millis(10);

/// How long a player took over its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MoveTimes {
    pub moves: u64,
    pub total: Duration,
    /// The moves that overran the player's clock.
    pub overruns: u64,
}

impl MoveTimes {
    pub(crate) fn add_move(&mut self, time: Duration, clock: Option<Duration>) {
        let overruns = |clock: Duration| time > clock + SHORTEST_OVERRUN.max(clock / 10);
        self.add(Self {
            moves: 1,
            total: time,
            overruns: clock.is_some_and(overruns).into(),
        });
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.moves = self.moves.saturating_add(other.moves);
        self.total = self.total.saturating_add(other.total);
        self.overruns = self.overruns.saturating_add(other.overruns);
    }

    /// The mean time a move in seconds, unless there was no move.
    pub(crate) fn mean_seconds(self) -> Option<f64> {
        (self.moves > 0).then(|| self.total.as_secs_f64() / self.moves as f64)
    }
}

/// A game, move by move.
#[derive(Clone, Debug, PartialEq, bincode::Encode, bincode::Decode)]
pub(crate) struct PlayedGame {
    /// The opening, then the players' moves.
    pub moves: Vec<MoveIndex>,
    /// Who made the first of them.
    pub first_mover: Side,
    pub opening_plies: usize,
    /// For each move after the opening, what the search found the position worth to the side to
    /// move: the evaluator's output, or ±∞ for a forced result. A move that no search chose has
    /// none.
    pub values: Vec<Option<f32>>,
    pub outcome: Outcome,
}

/// A pair of games between A and B, in the first of which A has the first side.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PairResult {
    /// A's half points in each game: 0, 1 or 2.
    pub half_points: [u8; 2],
    /// How many moves the players made in each game.
    pub moves: [u32; 2],
    /// Equal for games with the same moves, and for those that a contest counts as repeats.
    pub fingerprints: [u64; 2],
    /// Why the loser of each game forfeited it, if it did.
    pub forfeits: [Option<Error>; 2],
    /// How long A and B took, if they are timed.
    pub times: [MoveTimes; 2],
    /// Both games, if the conditions ask to keep them, and otherwise none.
    pub games: Vec<PlayedGame>,
}

impl PairResult {
    /// A's half points from both games: 0 to 4.
    pub(crate) fn total(&self) -> u8 {
        self.half_points[0] + self.half_points[1]
    }

    /// The reason for a forfeit in either game.
    pub(crate) fn any_forfeit(&self) -> Option<&Error> {
        self.forfeits.iter().flatten().next()
    }

    /// The players' moves in both games.
    pub(crate) fn total_moves(&self) -> u64 {
        u64::from(self.moves[0]) + u64::from(self.moves[1])
    }
}
