//! What games hand back, in a form that is the same for every game.

use crate::{
    Error,
    core::{
        engine::MoveTimes,
        game::{MoveIndex, Outcome, Side},
    },
};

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
