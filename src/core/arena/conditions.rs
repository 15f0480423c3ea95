//! The conditions of play, which are the same for every game of a batch.

use super::opening::Openings;
use crate::core::{
    engine::OpeningRule,
    game::{Outcome, Side},
    random::Stream,
};
use bincode::{Decode, Encode};
use std::time::Duration;

/// A game counts as decided once a search's value is beyond these log-odds, a chance of 97%.
const DECIDED: f32 = 3.5;
/// The chance that a long or decided game is cut short at each searched move.
const CUT_CHANCE: f64 = 0.15;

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
    /// The plies after which a game may be [cut short](Self::cut_short); 0 plays all to the end.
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

    /// The result of a game that is to end here, after so many plies, where a search has found this
    /// value for the `mover`.
    ///
    /// The moves of a decided or a long drawn game teach little. The cut is left to chance, so that
    /// some games still show how such positions go on.
    pub(super) fn cut_short(
        &self,
        plies: usize,
        mover: Side,
        value: f32,
        stream: &mut Stream,
    ) -> Option<Outcome> {
        if self.cut_after == 0 {
            return None;
        }
        let outcome = if value >= DECIDED {
            Outcome::Win(mover)
        } else if value <= -DECIDED {
            Outcome::Win(!mover)
        } else if plies >= self.cut_after {
            Outcome::Draw
        } else {
            return None;
        };
        (stream.uniform() < CUT_CHANCE).then_some(outcome)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::{Purpose, Streams};

    #[test]
    fn only_a_long_or_decided_game_is_cut_short_and_only_sometimes() {
        let cuts = |cut_after, plies, value| {
            let conditions = Conditions {
                cut_after,
                ..Conditions::random_openings(0)
            };
            let stream = &mut Streams::new(1, 0, Purpose::Tournament).get(0);
            let cut = |_| conditions.cut_short(plies, Side::Second, value, stream);
            Vec::from_iter((0..1000).filter_map(cut))
        };
        assert_eq!(cuts(0, 100, f32::INFINITY), []);
        assert_eq!(cuts(40, 39, 3.0), []);
        for (plies, value, outcome) in [
            (40, 3.0, Outcome::Draw),
            (10, 4.0, Outcome::Win(Side::Second)),
            (50, f32::NEG_INFINITY, Outcome::Win(Side::First)),
        ] {
            let cuts = cuts(40, plies, value);
            assert!((110..190).contains(&cuts.len()));
            assert!(cuts.iter().all(|&cut| cut == outcome));
        }
    }
}
