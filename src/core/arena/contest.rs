//! Matches and round-robins: a [`Match`] for users of the library, on top of a `Contest` among a
//! runner's fixed players.

use super::{
    conditions::Conditions,
    contestant::Contestant,
    cross_table::CrossTable,
    pair::PairResult,
    queue,
    runner::{Batch, GameRunner, LocalRunner, Pairing, Participant},
    schedule,
    tally::Tally,
};
use crate::{
    Result,
    core::{
        game::Game,
        random::{Purpose, Streams},
    },
};
use std::{
    ops::ControlFlow,
    sync::atomic::AtomicBool,
    time::{Duration, Instant},
};

/// Threads wait for one another only at the end of a batch, so on the CPU it is this many pairs.
const CPU_BATCH: usize = 1 << 14;
/// A GPU gives no result before the end of its batch. So that progress still shows, those batches
/// grow only until one takes this long.
const GPU_BATCH_TIME: Duration = Duration::from_millis(250);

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
        let go_on = &mut |_: &_, _: &_| ControlFlow::Continue(());
        let table = self.contest.play(&runner, &[[0, 1]], go_on)?;
        Ok(table.first_tally().clone())
    }
}

/// The terms on which every two players meet. Its openings are ones that no training run draws.
#[derive(Clone, Debug)]
pub(crate) struct Contest {
    pub conditions: Conditions,
    /// Openings for each meeting, each played with both colours.
    pub pairs: u64,
    pub seed: u64,
    /// The most threads that any player searches on. Fewer games are played at once to match.
    pub threads_per_game: usize,
    pub job: Job,
}

/// How much of a contest is handed out at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Job {
    /// A game, so that a thread idles for less than one at the end. Both games of a pair then make
    /// the same random draws, so this is for players on a clock, whose games differ anyway.
    Game,
    Pair,
    /// Many pairs at once, if a GPU takes them.
    Batch,
}

impl Contest {
    /// So many games, rounded up to whole pairs, with seed 1.
    pub(crate) fn new(conditions: Conditions, games: u64) -> Self {
        Self {
            conditions,
            pairs: games.div_ceil(2),
            seed: 1,
            threads_per_game: 1,
            job: Job::Batch,
        }
    }

    /// Plays these meetings of fixed players. `watch` sees each pair with the table so far, which
    /// is whole and fair wherever it breaks.
    pub(crate) fn play(
        &self,
        runner: &dyn GameRunner,
        meetings: &[[usize; 2]],
        watch: &mut dyn FnMut(&PairResult, &CrossTable) -> ControlFlow<()>,
    ) -> Result<CrossTable> {
        let mut table = CrossTable::new(meetings, false);
        let mut take = |mut pair| {
            self.enter(runner, &mut table, &mut pair);
            watch(&pair, &table)
        };
        self.play_in_order(runner, meetings, 0, &AtomicBool::new(false), &mut take)?;
        Ok(table)
    }

    /// Enters the next pair of games in the table, and marks it if it repeats an earlier one.
    pub(crate) fn enter(
        &self,
        runner: &dyn GameRunner,
        table: &mut CrossTable,
        pair: &mut PairResult,
    ) {
        let origin = runner.origin(table.next_pairing(), &self.conditions, self.streams());
        table.add(pair, origin);
    }

    fn streams(&self) -> Streams {
        Streams::new(self.seed, 0, Purpose::Match)
    }

    /// Plays each opening in every meeting, on all threads, and hands over the results in order
    /// until `take` breaks. Where play stops therefore does not depend on the number of threads.
    ///
    /// The first `played` pairs are left out. The others are the same as in an unbroken contest.
    /// Setting `interrupt` gives up the games in progress, with an error.
    pub(crate) fn play_in_order(
        &self,
        runner: &dyn GameRunner,
        meetings: &[[usize; 2]],
        played: usize,
        interrupt: &AtomicBool,
        take: &mut dyn FnMut(PairResult) -> ControlFlow<()>,
    ) -> Result<()> {
        let players = 0..schedule::player_count(meetings);
        let participants: Vec<_> = players.map(Participant::Fixed).collect();
        let places = played..meetings.len().saturating_mul(self.pairs as usize);
        let mut unplayed = places.map(|place| schedule::pairing(meetings, place));
        let at_once = games_at_once(self.threads_per_game);
        let may_use_gpu = cfg!(feature = "gpu") && self.job == Job::Batch;
        let mut batch_size = if may_use_gpu { 2 * at_once } else { CPU_BATCH };
        loop {
            let pairings: Vec<Pairing> = unplayed.by_ref().take(batch_size).collect();
            if pairings.is_empty() {
                return Ok(());
            }
            let batch = Batch {
                participants: &participants,
                pairings: &pairings,
                conditions: &self.conditions,
                streams: self.streams(),
                interrupt,
            };
            let began = Instant::now();
            let flow = match self.job {
                Job::Game => play_games_apart(runner, &batch, at_once, take)?,
                _ => queue::play_in_order(pairings.len(), at_once, &runner.prepare(&batch), take)?,
            };
            if flow.is_break() {
                return Ok(());
            }
            if may_use_gpu && began.elapsed() < GPU_BATCH_TIME {
                batch_size *= 2;
            }
        }
    }
}

/// How many games the threads have room for, if a search takes so many of them.
pub(crate) fn games_at_once(threads_per_game: usize) -> usize {
    (rayon::current_num_threads() / threads_per_game.max(1)).max(1)
}

/// Plays a batch with each game as a job of its own, and joins the games into pairs again.
fn play_games_apart(
    runner: &dyn GameRunner,
    batch: &Batch<'_>,
    at_once: usize,
    take: &mut dyn FnMut(PairResult) -> ControlFlow<()>,
) -> Result<ControlFlow<()>> {
    let conditions = [0, 1].map(|game| Conditions {
        only_game: Some(game),
        ..batch.conditions.clone()
    });
    let halves = conditions.each_ref().map(|conditions| Batch {
        conditions,
        ..*batch
    });
    let halves = halves.each_ref().map(|half| runner.prepare(half));
    let play = |game: usize| halves[game % 2](game / 2);

    let mut first: Option<PairResult> = None;
    let join = &mut |game| match first.take() {
        Some(first) => take(first.joined(game)),
        None => {
            first = Some(game);
            ControlFlow::Continue(())
        }
    };
    queue::play_in_order(2 * batch.pairings.len(), at_once, &play, join)
}
