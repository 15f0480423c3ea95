//! A match between two contestants, for users of the library.

use super::{
    contest::Contest, pair::Conditions, player::Contestant, runner::LocalRunner, tally::Tally,
};
use crate::{Result, core::game::Game};
use std::ops::ControlFlow;

/// A match of seeded random openings, each played with both colours, on all of rayon's threads.
/// Its openings are ones that no training run draws.
///
/// ```
/// use evoku::{arena::Match, catalog, game::tictactoe::TicTacToe, search::Settings};
///
/// let start = TicTacToe::default();
/// let perfect = catalog::contestant("classic", &start, Settings::depth(9))?;
/// let tally = Match::new(start).opening_plies(0).games(2).play(&perfect, &perfect)?;
/// assert_eq!(tally.draws(), 2);
/// # Ok::<(), evoku::Error>(())
/// ```
#[derive(Clone)]
pub struct Match<G: Game> {
    start: G,
    contest: Contest,
}

impl<G: Game> Match<G> {
    /// 1,000 games from `start` after four random moves, with seed 1.
    pub fn new(start: G) -> Self {
        Self {
            start,
            contest: Contest::new(Conditions::random_openings(4), 1000),
        }
    }

    /// Sets the number of games, rounded up to whole pairs.
    ///
    /// ```
    /// # use evoku::{arena::{Contestant, Match}, game::tictactoe::TicTacToe};
    /// let random = Contestant::random();
    /// let tally = Match::new(TicTacToe::default()).games(5).play(&random, &random)?;
    /// assert_eq!(tally.games(), 6);
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn games(mut self, games: u64) -> Self {
        self.contest.pairs = games.div_ceil(2);
        self
    }

    /// Sets the seed of the openings and of any random moves. A seed always gives the same games.
    ///
    /// ```
    /// # use evoku::{arena::{Contestant, Match}, game::tictactoe::TicTacToe};
    /// let random = Contestant::random();
    /// let play = || Match::new(TicTacToe::default()).games(50).seed(7).play(&random, &random);
    /// assert_eq!(play()?.moves(), play()?.moves());
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn seed(mut self, seed: u64) -> Self {
        self.contest.seed = seed;
        self
    }

    /// Sets how many random moves open each game.
    pub fn opening_plies(mut self, plies: usize) -> Self {
        self.contest.conditions = Conditions::random_openings(plies);
        self
    }

    /// Plays the match and returns `a`'s results.
    pub fn play(&self, a: &Contestant<G>, b: &Contestant<G>) -> Result<Tally> {
        let runner = LocalRunner::new(self.start.clone(), vec![a.clone(), b.clone()]);
        self.contest
            .play_match(&runner, [0, 1], &mut |_, _| ControlFlow::Continue(()))
    }
}
