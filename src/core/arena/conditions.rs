//! The conditions of play, which are the same for every game of a batch.

use super::opening::Openings;
use crate::core::engine::OpeningRule;
use bincode::{Decode, Encode};
use std::time::Duration;

/// What all the games of a match or tournament share.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Conditions {
    pub openings: Openings,
    /// Under Swap2, an opening is the stones that are placed for the players: 0, 3 or 5.
    pub opening_rule: OpeningRule,
    /// The chance that a move is random.
    pub epsilon: f64,
    /// The scale of the noise on genomes' ranking of the moves at the root.
    pub rank_noise: f32,
    /// The deviation of the bonus for pieces that a genome draws for each game.
    pub piece_noise: f32,
    /// The most plies after the opening in which genomes sample their moves.
    pub sampled_plies: usize,
    /// The plies after which a game may be cut short; 0 plays all to the end.
    pub cut_after: usize,
    /// Whether results hand back the games' moves and search values.
    pub keeps_games: bool,
    /// Whether results say how long the players took.
    pub times_moves: bool,
    /// How far a game clock may run out before the game is lost.
    pub time_margin: Duration,
    /// The game of each pair that is played, 0 or 1, if the other is played apart from it.
    pub only_game: Option<usize>,
}

impl Conditions {
    /// Games after this many random moves, and with none later.
    pub(crate) fn random_openings(plies: usize) -> Self {
        Self {
            openings: Openings::Random { plies },
            opening_rule: OpeningRule::Free,
            epsilon: 0.0,
            rank_noise: 0.0,
            piece_noise: 0.0,
            sampled_plies: 0,
            cut_after: 0,
            keeps_games: false,
            times_moves: false,
            time_margin: Duration::ZERO,
            only_game: None,
        }
    }

    /// Whether anything after the opening is left to chance.
    pub(crate) fn is_noisy(&self) -> bool {
        self.epsilon > 0.0 || self.rank_noise > 0.0 || self.piece_noise > 0.0
    }
}
