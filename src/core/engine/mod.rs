//! The engine: one player for a whole game, whether it is evoku's search or an outside program.
//!
//! Every command chooses its moves through an [`Engine`]. Give it a position, and then ask for a
//! move within some limits. While the game goes on, it keeps what its searches have learned.
//!
//! ```
//! use evoku::{catalog, game::tictactoe::TicTacToe, search::Settings};
//!
//! let start = TicTacToe::default();
//! let mut engine = catalog::engine("classic", &start)?;
//! let mut moves = Vec::new();
//! for _ in 0..9 {
//!     engine.set_position(&start, &moves)?;
//!     moves.push(engine.go(&Settings::depth(9), |_| {})?);
//! }
//! // Perfect play fills the board.
//! engine.set_position(&start, &moves)?;
//! assert!(engine.go(&Settings::depth(9), |_| {}).is_err());
//! # Ok::<(), evoku::Error>(())
//! ```

mod analysis;
mod opening_rule;
mod outside;
mod swap2;
#[cfg(test)]
mod tests;

pub use crate::core::search::{Evaluation, Stopper, Variation, Variations, Verdict};
pub(crate) use opening_rule::{OpeningRule, Swap2};
pub(crate) use outside::{
    AllowedCommands, Client, EngineOptions, MoveTimes, Program, engine_clock, parse_memory,
    swap2_after,
};

use crate::{
    Error, ErrorKind, Result,
    core::{
        eval::{Evaluator, Score},
        game::{Game, Side},
        random::{Purpose, Stream, Streams},
        search::{
            DynEvaluator, DynSearcher, Helpers, Limit, Noise, OnDepth, Settings, UNSTOPPED_DEPTH,
        },
    },
};
use rand::{RngExt, seq::IndexedRandom};
use std::sync::Arc;

/// Who chooses the moves. One player makes any number of engines, one for each game at a time.
#[derive(Clone)]
pub(crate) enum Player<G: Game> {
    Search(DynEvaluator<G>),
    Random,
    /// An outside program, and the command that starts it.
    Outside(Arc<Program<G>>, String),
}

/// Plays one side of a game at a time.
pub struct Engine<G: Game> {
    backend: Backend<G>,
    /// The first position's key and variant, unless a new game has been announced.
    start: Option<(u64, u64)>,
    /// The moves that lead from there to the present position.
    moves: Vec<G::Move>,
    /// The present position, unless a searcher is in step: that has a copy of its own.
    position: G,
    /// The side for which the backend follows this game. Until it is set, the backend is out of step.
    side: Option<Side>,
    /// Whether the game is another than the one that the backend last followed.
    is_new_game: bool,
    /// With a seed, equal moves are drawn at random.
    seed: Option<u64>,
    /// What can end the next search.
    pub(crate) stopper: Option<Stopper>,
    /// The threads that think on the opponent's time.
    pondering: Option<Helpers>,
}

enum Backend<G: Game> {
    /// The searcher is made for the first game, and used again for later ones.
    Search(DynEvaluator<G>, Option<Box<dyn DynSearcher<G>>>),
    /// Holds a list for the legal moves, so that no move allocates.
    Random(Vec<G::Move>),
    Outside(Box<dyn Client<G>>),
}

/// A move, with its score if a search chose it.
pub(crate) struct Choice<M> {
    pub mv: M,
    pub score: Option<Score>,
}

impl<G: Game> Player<G> {
    /// An engine at `start`.
    pub(crate) fn engine(&self, start: &G) -> Result<Engine<G>> {
        let backend = match self {
            Self::Search(evaluator) => Backend::Search(evaluator.clone(), None),
            Self::Random => Backend::Random(Vec::new()),
            Self::Outside(program, command) => Backend::Outside(program(command)?),
        };
        Ok(Engine::with_backend(backend, start))
    }
}

impl<G: Game> Engine<G> {
    /// The alpha-beta search with this evaluator, at `start`.
    ///
    /// ```
    /// use evoku::{engine::Engine, eval::Evaluator, game::othello::Othello, search::Settings};
    /// use evoku::game::Game;
    ///
    /// /// Likes to have many moves.
    /// #[derive(Clone)]
    /// struct Mobility;
    ///
    /// impl Evaluator<Othello> for Mobility {
    ///     fn score(&mut self, position: &Othello) -> i32 {
    ///         position.move_count() as i32
    ///     }
    /// }
    ///
    /// let mut position = Othello::default();
    /// let mut engine = Engine::new(Mobility, &position);
    /// position.play(engine.go(&Settings::nodes(1000), |_| {})?)?;
    /// assert_eq!(position.move_count(), 3);
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn new(evaluator: impl Evaluator<G>, start: &G) -> Self {
        Self::searching(DynEvaluator::new(evaluator), start)
    }

    pub(crate) fn searching(evaluator: DynEvaluator<G>, start: &G) -> Self {
        Self::with_backend(Backend::Search(evaluator, None), start)
    }

    fn with_backend(backend: Backend<G>, start: &G) -> Self {
        Self {
            backend,
            start: Some((start.key(), start.variant())),
            moves: Vec::new(),
            position: start.clone(),
            side: None,
            is_new_game: true,
            seed: None,
            stopper: None,
            pondering: None,
        }
    }

    /// Has it draw among equal moves at random. The same seed gives the same draws.
    pub fn with_seed(self, seed: u64) -> Self {
        let seed = Some(seed);
        Self { seed, ..self }
    }

    /// The position in which it will move.
    pub fn position(&self) -> &G {
        match &self.backend {
            Backend::Search(_, Some(searcher)) if self.side.is_some() => searcher.position(),
            _ => &self.position,
        }
    }

    /// Forgets the game so far, and all that its searches have learned.
    pub fn new_game(&mut self) {
        self.position = self.position().clone();
        self.start = None;
        self.fall_out_of_step(true);
    }

    /// Goes to the position that `moves` reach from `start`. If that carries on the game so far,
    /// the engine keeps its table. Searches on a time also keep it when moves are taken back. At an
    /// illegal move it stops, with an error.
    pub fn set_position(&mut self, start: &G, moves: &[G::Move]) -> Result<()> {
        let identity = Some((start.key(), start.variant()));
        if self.start != identity || !moves.starts_with(&self.moves) {
            self.fall_out_of_step(self.start != identity);
            self.start = identity;
            self.moves.clear();
            self.position.clone_from(start);
        }
        let known = self.moves.len();
        moves[known..].iter().try_for_each(|&mv| self.play(mv))
    }

    /// Carries the game on by one move of either side, unless that is illegal.
    ///
    /// ```
    /// use evoku::{catalog, game::{Game, Side, gomoku::Gomoku}, search::Settings};
    ///
    /// let mut engine = catalog::engine("classic", &Gomoku::default())?;
    /// let first = engine.go(&Settings::depth(2), |_| {})?;
    /// engine.play(first)?;
    /// assert_eq!(engine.position().side_to_move(), Side::Second);
    /// assert!(engine.play(first).is_err());
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn play(&mut self, mv: G::Move) -> Result<()> {
        self.position().check(mv)?;
        self.follow(mv);
        Ok(())
    }

    /// What can stop the next search, from any thread. An outside program stops only if its
    /// protocol has a way to say so.
    pub fn stopper(&mut self) -> Stopper {
        self.stopper.get_or_insert_default().clone()
    }

    /// Chooses a move, but does not play it. A finished game gives an error.
    ///
    /// `on_info` sees the best line after each depth of the full search, and at least once in any
    /// search. A forced result in it holds against the moves that the search tried;
    /// [`Self::analyze`] gives proven ones.
    ///
    /// ```
    /// use evoku::{catalog, game::othello::Othello, search::Settings};
    ///
    /// let mut engine = catalog::engine("classic", &Othello::default())?;
    /// let mut lines = Vec::new();
    /// let best = engine.go(&Settings::nodes(2000), |info| lines = info.lines.clone())?;
    /// assert_eq!(lines[0].moves[0], best);
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn go(
        &mut self,
        limits: &Settings,
        mut on_info: impl FnMut(&Variations<G::Move>),
    ) -> Result<G::Move> {
        let ply = self.moves.len() as u32;
        let streams = Streams::new(self.seed.unwrap_or(0), ply, Purpose::Play);
        let stream = &mut streams.get(self.position().key());
        let noise = self.seed.map(|_| Noise::default());
        Ok(self.choose(limits, stream, noise, Some(&mut on_info))?.mv)
    }

    /// Thinks on the opponent's time, in the background, until the engine next changes its position,
    /// searches or is dropped. Call it after playing its move, with the `limits` of its searches.
    ///
    /// Only evoku's own search ponders, and only on a time or a clock.
    ///
    /// ```
    /// use evoku::{catalog, game::{moves_of, othello::Othello}, search::Settings};
    /// use std::time::Duration;
    ///
    /// let limits = Settings::move_time(Duration::from_millis(10));
    /// let mut engine = catalog::engine("classic", &Othello::default())?;
    /// let first = engine.go(&limits, |_| {})?;
    /// engine.play(first)?;
    /// engine.ponder(&limits);
    ///
    /// let reply = moves_of(engine.position())[0];
    /// engine.play(reply)?;
    /// engine.go(&limits, |_| {})?;
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn ponder(&mut self, limits: &Settings) {
        self.stop_pondering();
        if limits.limit.is_timed() && matches!(self.backend, Backend::Search(..)) {
            self.take_side(!self.position().side_to_move());
            if let Backend::Search(_, Some(searcher)) = &mut self.backend {
                self.pondering = searcher.ponder(limits);
            }
        }
    }

    /// Ends any thinking in the background. What it found stays in the table.
    pub(crate) fn stop_pondering(&mut self) {
        self.pondering = None;
    }

    /// Like [`Self::go`], with every draw taken from `stream`. An error of the kind `Player`
    /// forfeits a game, and any other ends the match.
    pub(crate) fn choose(
        &mut self,
        limits: &Settings,
        stream: &mut Stream,
        noise: Option<Noise>,
        mut on_info: Option<&mut OnDepth<'_, G::Move>>,
    ) -> Result<Choice<G::Move>> {
        let unscored = |mv| Choice { mv, score: None };
        let stopper = self.take_stopper()?;
        self.take_side(self.position().side_to_move());
        match &mut self.backend {
            Backend::Random(list) => random_move(&self.position, stream, list).map(unscored),
            Backend::Outside(client) => {
                let mv = client.go(&self.position, &self.moves, limits.limit, stopper.as_ref());
                mv.map(unscored)
            }
            Backend::Search(..) if slips(limits, stream) => {
                let mut moves = Vec::new();
                self.position().candidates(&mut moves);
                let careless = moves.choose(stream).copied();
                careless.map(unscored).ok_or_else(no_move)
            }
            Backend::Search(..) => {
                let found = self.search(limits, stopper, &mut |searcher, limits| {
                    let noise = noise.map(|noise| (noise, &mut *stream));
                    searcher.go(limits, noise, on_info.as_deref_mut())
                })?;
                // The plain search has had nothing to show on the way.
                if let (Some(on_info), Limit::Depth(depth)) = (on_info, limits.limit) {
                    on_info(&Variations {
                        lines: vec![Variation::new(found.score, vec![found.best])],
                        depth,
                        nodes: found.nodes,
                    });
                }
                Ok(Choice {
                    mv: found.best,
                    score: Some(found.score),
                })
            }
        }
    }

    /// Runs a search. The plain search has no answer until it ends, so if it is stopped, a shallow
    /// one gives the answer.
    fn search<T>(
        &mut self,
        limits: &Settings,
        stopper: Option<Stopper>,
        search: &mut impl FnMut(&mut dyn DynSearcher<G>, &Settings) -> Option<T>,
    ) -> Result<T> {
        let searcher = self.searcher()?;
        searcher.heed(stopper.clone());
        let mut found = search(searcher, limits);
        if matches!(limits.limit, Limit::Depth(depth) if depth > UNSTOPPED_DEPTH)
            && stopper.is_some_and(|stopper| stopper.is_due())
        {
            let limit = Limit::Depth(UNSTOPPED_DEPTH);
            searcher.heed(None);
            found = search(searcher, &Settings { limit, ..*limits });
        }
        found.ok_or_else(no_move)
    }

    /// Begins a game on `side`, at the `position` to which a legal `opening` has led.
    pub(crate) fn begin(&mut self, position: &G, opening: &[G::Move], side: Side) {
        self.start = None;
        self.fall_out_of_step(true);
        self.position.clone_from(position);
        opening.clone_into(&mut self.moves);
        self.take_side(side);
    }

    /// Like [`Self::play`], for a move that is known to be legal.
    pub(crate) fn follow(&mut self, mv: G::Move) {
        self.stop_pondering();
        self.moves.push(mv);
        match &mut self.backend {
            Backend::Search(_, Some(searcher)) if self.side.is_some() => searcher.follow(mv),
            _ => _ = self.position.play_unchecked(mv),
        }
    }

    /// How long it has taken over its moves, if it keeps its own time.
    pub(crate) fn times(&self) -> Option<MoveTimes> {
        match &self.backend {
            Backend::Outside(client) => Some(client.times()),
            _ => None,
        }
    }

    /// Notes that the position no longer follows from the backend's.
    fn fall_out_of_step(&mut self, is_new_game: bool) {
        self.stop_pondering();
        self.side = None;
        self.is_new_game |= is_new_game;
    }

    /// Brings the backend in step, to play for `side`. An evaluator follows a game for one side, so
    /// a change of side sets it up again.
    fn take_side(&mut self, side: Side) {
        self.stop_pondering();
        match self.side {
            Some(own) if own == side => return,
            Some(_) => self.position = self.position().clone(),
            None => {}
        }
        self.side = Some(side);
        let is_new_game = std::mem::take(&mut self.is_new_game);
        match &mut self.backend {
            Backend::Search(_, Some(searcher)) => searcher.reset(&self.position, side, is_new_game),
            Backend::Search(evaluator, none) => {
                *none = Some(evaluator.searcher(&self.position, side));
            }
            Backend::Random(_) => {}
            Backend::Outside(client) => client.new_game(),
        }
    }

    /// The search, for the side to move.
    fn searcher(&mut self) -> Result<&mut dyn DynSearcher<G>> {
        self.take_side(self.position().side_to_move());
        match &mut self.backend {
            Backend::Search(_, Some(searcher)) => Ok(&mut **searcher),
            _ => Err(no_evaluator()),
        }
    }

    /// The stopper of the search that now begins, unless the game is over.
    fn take_stopper(&mut self) -> Result<Option<Stopper>> {
        let stopper = self.stopper.take();
        match self.position().outcome() {
            Some(_) => Err(Error::argument("the game is over").fix("set another position")),
            None => Ok(stopper),
        }
    }
}

/// The low levels make a careless move now and then.
fn slips(limits: &Settings, stream: &mut Stream) -> bool {
    matches!(limits.limit, Limit::Level(level) if stream.random_bool(level.slip_chance()))
}

/// Any legal move. `list` is room for them.
pub(crate) fn random_move<G: Game>(
    position: &G,
    stream: &mut Stream,
    list: &mut Vec<G::Move>,
) -> Result<G::Move> {
    list.clear();
    position.legal_moves(list);
    list.choose(stream).copied().ok_or_else(no_move)
}

pub(crate) fn no_evaluator() -> Error {
    Error::argument("this player has no evaluator").fix("name a genome, a run, champion or classic")
}

fn no_move() -> Error {
    let problem = "the game has no outcome, yet this player finds no move to play";
    Error::new(ErrorKind::Player, problem)
}
