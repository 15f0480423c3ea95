//! The replay buffer: the latest games, and the features and the target of each position in them.

use crate::core::{
    arena::PlayedGame,
    eval::{Example, Gradient, GradientSums, InputLayer},
    game::{Game, MoveIndex, Side, Tactics},
    parallel,
    random::Stream,
};
use std::sync::{Arc, OnceLock};

/// Looking an example up mostly waits for memory, so threads share a larger batch than this.
const LOOK_UPS_PER_JOB: usize = 2048;

/// A game to learn from. Every chance is that of winning, with a draw counting half.
#[derive(Debug)]
pub(crate) struct ReplayGame {
    pub moves: Vec<MoveIndex>,
    /// For each move, the chance that the search gave the side that made it. A move of the opening,
    /// a random one and a fixed opponent's have none.
    pub chances: Vec<Option<f32>>,
    /// The result, for the side that would have moved next.
    pub result: f32,
    /// Made when first needed. It is far larger than the rest, and is never saved.
    features: OnceLock<GameFeatures>,
}

impl PartialEq for ReplayGame {
    fn eq(&self, other: &Self) -> bool {
        self.moves == other.moves && self.chances == other.chances && self.result == other.result
    }
}

impl ReplayGame {
    pub(crate) fn new(moves: Vec<MoveIndex>, chances: Vec<Option<f32>>, result: f32) -> Self {
        Self {
            moves,
            chances,
            result,
            features: OnceLock::new(),
        }
    }

    /// A played game, of which only the values of the sides that were genomes count. Other players'
    /// values are not log-odds.
    pub(crate) fn of(game: PlayedGame, is_genome: impl Fn(Side) -> bool) -> Self {
        let mover = |ply: usize| Side::BOTH[(game.first_mover.index() + ply) % 2];
        let mut chances = vec![None; game.opening_plies];
        for value in &game.values {
            let value = value.filter(|value| !value.is_nan() && is_genome(mover(chances.len())));
            chances.push(value.map(|log_odds| 1.0 / (1.0 + libm::expf(-log_odds))));
        }
        let sign = game.outcome.sign(mover(game.moves.len()));
        Self::new(game.moves, chances, (sign + 1) as f32 / 2.0)
    }

    /// Whether a game that was read from a file could have been played.
    pub(super) fn is_sound(&self) -> bool {
        let mut chances = self.chances.iter().flatten().chain([&self.result]);
        self.chances.len() == self.moves.len() && chances.all(|chance| (0.0..=1.0).contains(chance))
    }

    /// The λ-return of the position before a searched move (Sutton, 1988):
    /// `(1 - λ) × its own chance + λ × (1 - the next position's return)`.
    ///
    /// With λ = 0 that is the search's value alone, and with λ = 1 the result of the game. The chain
    /// ends before a move that no search chose, since what follows says little about good play. A
    /// `skipped` position has no chance of its own, and only hands the next one's return on.
    pub(super) fn target(&self, ply: usize, lambda: f32, skipped: &[bool]) -> f32 {
        let chain = &self.chances[ply..];
        let length = chain.iter().take_while(|chance| chance.is_some()).count();
        let mut next_return = (length == chain.len()).then_some(self.result);
        for (step, &own) in chain[..length].iter().enumerate().rev() {
            if skipped.get(ply + step) == Some(&true) {
                next_return = next_return.map(|opponents| 1.0 - opponents);
                continue;
            }
            let own = own.unwrap_or(0.5);
            let later = next_return.map_or(own, |opponents| 1.0 - opponents);
            next_return = Some((1.0 - lambda) * own + lambda * later);
        }
        next_return.unwrap_or(0.5)
    }
}

/// The latest games, oldest first. They are shared, so that one generation's buffer is cheap to make
/// from the last one's.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ReplayBuffer {
    pub games: Vec<Arc<ReplayGame>>,
}

impl ReplayBuffer {
    /// How many positions it holds, searched or not.
    pub(crate) fn positions(&self) -> usize {
        self.games.iter().map(|game| game.moves.len()).sum()
    }

    /// Adds games, and drops the oldest until at most `capacity` positions or one game is left.
    pub(crate) fn extend(&mut self, games: impl Iterator<Item = Arc<ReplayGame>>, capacity: usize) {
        self.games.extend(games);
        let mut positions = self.positions();
        let mut dropped = 0;
        while positions > capacity && dropped + 1 < self.games.len() {
            positions -= self.games[dropped].moves.len();
            dropped += 1;
        }
        self.games.drain(..dropped);
    }

    /// Encodes any games that are new, on all threads.
    pub(super) fn examples<'a>(
        &'a self,
        gradient: &dyn DynGradient,
        skips_forced: bool,
    ) -> Examples<'a> {
        let encode = |game: &'a Arc<ReplayGame>| {
            let was_searched = |ply: usize| game.chances.get(ply).is_some_and(Option::is_some);
            let make = || gradient.encode(&game.moves, &was_searched);
            (&**game, game.features.get_or_init(make))
        };
        let is_new = |game: &&Arc<ReplayGame>| game.features.get().is_none();
        parallel::map(self.games.iter().filter(is_new), encode);
        let games: Vec<_> = self.games.iter().map(encode).collect();
        let mut starts = vec![0];
        for (index, (_, features)) in games.iter().enumerate() {
            let count = if skips_forced {
                features.unforced.len()
            } else {
                features.positions.len()
            };
            starts.push(starts[index] + count);
        }
        Examples {
            games,
            starts,
            skips_forced,
        }
    }
}

/// Every searched position of a buffer.
pub(super) struct Examples<'a> {
    games: Vec<(&'a ReplayGame, &'a GameFeatures)>,
    /// How many come before each game, and at last how many there are.
    starts: Vec<usize>,
    skips_forced: bool,
}

impl<'a> Examples<'a> {
    pub(super) fn len(&self) -> usize {
        self.starts[self.games.len()]
    }

    /// A batch, in which each has an equal chance of every place. There must be one to draw.
    pub(super) fn draw(&self, size: usize, lambda: f32, stream: &mut Stream) -> Vec<Example<'a>> {
        let numbers = Vec::from_iter((0..size).map(|_| stream.below(self.len())));
        let look_up = |numbers: &[usize]| {
            Vec::from_iter(numbers.iter().map(|&number| self.get(number, lambda)))
        };
        if size <= LOOK_UPS_PER_JOB {
            return look_up(&numbers);
        }
        parallel::map(numbers.chunks(LOOK_UPS_PER_JOB), look_up).concat()
    }

    fn get(&self, number: usize, lambda: f32) -> Example<'a> {
        let index = self.starts.partition_point(|&start| start <= number) - 1;
        let (game, features) = self.games[index];
        let mut place = number - self.starts[index];
        let mut skipped: &[bool] = &[];
        if self.skips_forced {
            place = features.unforced[place] as usize;
            skipped = &features.is_forced;
        }
        let (ply, features) = features.get(place);
        Example::new(features, game.target(ply, lambda, skipped))
    }
}

/// The positions of one game, as a network reads them.
#[derive(Debug, Default)]
pub(crate) struct GameFeatures {
    /// All the positions' features, one after another.
    values: Vec<u16>,
    /// Each position's ply, and where its features end.
    positions: Vec<(usize, usize)>,
    /// For each ply, whether it was searched and [`is_forced`].
    is_forced: Vec<bool>,
    /// The places among `positions` of those that are not forced, so that drawing one takes no scan.
    unforced: Vec<u32>,
}

impl GameFeatures {
    /// The memory that the features themselves take.
    pub(crate) fn value_bytes(&self) -> usize {
        size_of_val(&self.values[..])
    }

    /// The ply and the features of one of its positions.
    fn get(&self, index: usize) -> (usize, &[u16]) {
        let start = index
            .checked_sub(1)
            .map_or(0, |last| self.positions[last].1);
        let (ply, end) = self.positions[index];
        (ply, &self.values[start..end])
    }
}

/// A [`Gradient`] with the type of its game hidden, so that the learner is compiled once.
pub(crate) trait DynGradient: Send + Sync {
    /// Replays a game, and encodes the position before each move that a search chose.
    fn encode(&self, moves: &[MoveIndex], was_searched: &dyn Fn(usize) -> bool) -> GameFeatures;

    fn accumulate(&self, genes: &[f32], examples: &[Example<'_>], sums: &mut GradientSums) -> f32;
    fn initialise(&self, genes: &mut [f32]);
    fn rate_factor(&self, gene: usize) -> f32;
    fn constrain(&self, genes: &mut [f32]);
    fn input_layers(&self) -> Vec<InputLayer>;
}

/// The gradient for games that begin at `start`.
pub(crate) fn erase_game<G: Game>(
    gradient: Arc<dyn Gradient<G>>,
    start: G,
) -> Arc<dyn DynGradient> {
    Arc::new(TypedGradient { gradient, start })
}

/// Whether the rules leave no real choice, or an exchange is under way. The full search plays on
/// through such a position, and so hardly ever asks the evaluator about it.
fn is_forced<G: Game>(position: &G) -> bool {
    position.tactics() != Tactics::Open || !position.is_quiet()
}

struct TypedGradient<G: Game> {
    gradient: Arc<dyn Gradient<G>>,
    start: G,
}

impl<G: Game> DynGradient for TypedGradient<G> {
    fn encode(&self, moves: &[MoveIndex], was_searched: &dyn Fn(usize) -> bool) -> GameFeatures {
        let mut features = GameFeatures::default();
        let mut own = Vec::new();
        // Only an altered checkpoint can hold an illegal move, at which the game is cut short.
        let moves = MoveIndex::play(&mut self.start.clone(), moves);
        let mut position = self.start.clone();
        for (ply, mv) in moves.into_iter().enumerate() {
            features
                .is_forced
                .push(was_searched(ply) && is_forced(&position));
            if was_searched(ply) {
                if !features.is_forced[ply] {
                    features.unforced.push(features.positions.len() as u32);
                }
                self.gradient.encode(&position, mv, &mut own);
                features.values.append(&mut own);
                features.positions.push((ply, features.values.len()));
            }
            position.play_unchecked(mv);
        }
        features.values.shrink_to_fit();
        features
    }

    fn accumulate(&self, genes: &[f32], examples: &[Example<'_>], sums: &mut GradientSums) -> f32 {
        self.gradient.accumulate(genes, examples, sums)
    }

    fn initialise(&self, genes: &mut [f32]) {
        self.gradient.initialise(genes);
    }

    fn rate_factor(&self, gene: usize) -> f32 {
        self.gradient.rate_factor(gene)
    }

    fn constrain(&self, genes: &mut [f32]) {
        self.gradient.constrain(genes);
    }

    fn input_layers(&self) -> Vec<InputLayer> {
        self.gradient.input_layers()
    }
}
