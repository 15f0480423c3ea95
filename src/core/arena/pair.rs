//! The unit of all play: two contestants play one opening, once with each colour.

use super::{
    opening::{Openings, after, most_level},
    stopwatch::Stopwatch,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        config::Network,
        engine::{Choice, Engine, MoveTimes, Player, random_move},
        eval::{Evaluator, Score},
        game::{Game, MoveIndex, Outcome, Side},
        random::{Stream, mix},
        search::{DynEvaluator, Limit, Noise, Settings, Verdict},
    },
};
use bincode::{Decode, Encode};
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

/// A game that lasts this long is a draw. Only one without a rule against repetition can.
const LONGEST_GAME: usize = 10_000;
/// Room for this many moves spares most games a second allocation.
const USUAL_LENGTH: usize = 128;

/// Someone who can be entered in matches, any number at once.
///
/// ```
/// use evoku::{arena::{Contestant, Match}, eval::Evaluator, search::Settings};
/// use evoku::game::tictactoe::TicTacToe;
///
/// /// Knows nothing, and leaves it all to the search.
/// #[derive(Clone)]
/// struct Zero;
///
/// impl Evaluator<TicTacToe> for Zero {
///     fn score(&mut self, _position: &TicTacToe) -> i32 {
///         0
///     }
/// }
///
/// let perfect = Contestant::new(Zero, Settings::depth(9));
/// let games = Match::new(TicTacToe::default()).opening_plies(0).games(10);
/// assert_eq!(games.play(&perfect, &Contestant::random())?.losses(), 0);
/// # Ok::<(), evoku::Error>(())
/// ```
#[derive(Clone)]
pub struct Contestant<G: Game> {
    pub(crate) player: Player<G>,
    pub(crate) settings: Settings,
    /// Its network and genes, if it is a genome. A GPU plays from these.
    pub(crate) genome: Option<Arc<(Network, Vec<f32>)>>,
    /// Whether it explores in noisy games, as a genome in training does.
    pub(super) explores: bool,
}

impl<G: Game> Contestant<G> {
    /// The alpha-beta player with this evaluator.
    pub fn new(evaluator: impl Evaluator<G>, settings: Settings) -> Self {
        Self::of(Player::Search(DynEvaluator::new(evaluator)), settings)
    }

    /// A player of uniformly random legal moves.
    pub fn random() -> Self {
        Self::of(Player::Random, Settings::depth(1))
    }

    pub(crate) fn of(player: Player<G>, settings: Settings) -> Self {
        Self {
            player,
            settings,
            genome: None,
            explores: false,
        }
    }

    /// The share of its moves that are known to be random.
    pub(super) fn random_share(&self) -> f64 {
        match (&self.player, self.settings.limit) {
            (Player::Random, _) => 1.0,
            (Player::Search(_), Limit::Level(level)) => level.slip_chance(),
            _ => 0.0,
        }
    }
}

/// What all the games of a match or tournament share.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub(crate) struct Conditions {
    pub openings: Openings,
    /// The chance that a move is random.
    pub epsilon: f64,
    /// The scale of the noise on genomes' ranking of the moves at the root.
    pub rank_noise: f32,
    /// The deviation of the bonus for pieces that a genome draws for each game.
    pub piece_noise: f32,
    /// Whether results hand back the games' moves and search values.
    pub keeps_games: bool,
    /// Whether results say how long the players took.
    pub times_moves: bool,
}

/// A game, move by move.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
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
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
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

impl Conditions {
    /// Games after this many random moves, and with none later.
    pub(crate) fn random_openings(plies: usize) -> Self {
        Self {
            openings: Openings::Random { plies },
            epsilon: 0.0,
            rank_noise: 0.0,
            piece_noise: 0.0,
            keeps_games: false,
            times_moves: false,
        }
    }

    /// Whether anything after the opening is left to chance.
    pub(crate) fn is_noisy(&self) -> bool {
        self.epsilon > 0.0 || self.rank_noise > 0.0 || self.piece_noise > 0.0
    }

    /// The opening with this number. `participant` finds a player of the batch by its index.
    pub(super) fn opening<G: Game>(
        &self,
        start: &G,
        number: u64,
        participant: &dyn Fn(usize) -> Result<Contestant<G>>,
        stream: &mut Stream,
    ) -> Result<Vec<G::Move>> {
        let mut candidates = self.openings.candidates(start, number, stream);
        let Openings::SelfBalanced { judge, .. } = self.openings else {
            return Ok(candidates.pop().unwrap_or_default());
        };
        let judge = participant(judge)?;
        let settings = &judge.settings;
        let mut judge = Competitor::new(&judge, start)?;
        let mut leads = Vec::new();
        for line in &candidates {
            let position = after(start, line);
            judge.engine.begin(&position, line, position.side_to_move());
            let score = judge.engine.choose(settings, stream, None, None)?.score;
            leads.push(judge.value(score).map_or(f32::INFINITY, f32::abs));
        }
        Ok(most_level(candidates, &leads))
    }

    /// Plays an opening twice. The games depend on it, the players and the stream alone.
    pub(super) fn play_pair<G: Game>(
        &self,
        start: &G,
        [a, b]: [&Contestant<G>; 2],
        opening: &[G::Move],
        stream: &mut Stream,
        interrupt: &AtomicBool,
    ) -> Result<PairResult> {
        let opened = after(start, opening);
        let mut players = [Competitor::new(a, start)?, Competitor::new(b, start)?];
        let mut result = PairResult::default();
        for side_of_a in Side::BOTH {
            for (player, side) in players.iter_mut().zip(Side::BOTH) {
                player.engine.begin(&opened, opening, side);
                player.piece_bonus = None;
            }
            let mut game = GameLog::new(&opened, opening);
            let outcome = self.play_game(&mut players, &mut game, stream, interrupt)?;
            game.enter_in(&mut result, side_of_a, outcome);
            if self.keeps_games {
                result.games.push(PlayedGame {
                    moves: MoveIndex::of_line(start, &game.moves),
                    first_mover: start.side_to_move(),
                    opening_plies: opening.len(),
                    values: game.values,
                    outcome,
                });
            }
            players.swap(0, 1);
        }
        // An outside engine keeps its own times, which leave out its starting.
        result.times = players.map(|player| player.engine.times().unwrap_or(player.times));
        Ok(result)
    }

    fn play_game<G: Game>(
        &self,
        players: &mut [Competitor<'_, G>; 2],
        game: &mut GameLog<G>,
        stream: &mut Stream,
        interrupt: &AtomicBool,
    ) -> Result<Outcome> {
        let mut legal_moves = Vec::new();
        loop {
            // Both engines follow the game, so either has its position.
            let position = players[0].engine.position();
            if position.outcome().is_some() || game.moves.len() >= LONGEST_GAME {
                return Ok(position.outcome().unwrap_or(Outcome::Draw));
            }
            // With a deep search, one game can take minutes.
            check_interrupt(interrupt)?;

            let side = position.side_to_move();
            let choice = if self.is_noisy() && stream.uniform() < self.epsilon {
                random_move(position, stream, &mut legal_moves).map(|mv| Choice { mv, score: None })
            } else {
                players[side.index()].choose(self, stream)
            };
            let Choice { mv, score } = match choice {
                Ok(choice) => choice,
                // A failure that is not the player's own must not become a result.
                Err(error) if error.kind() != ErrorKind::Player => return Err(error),
                Err(reason) => {
                    game.forfeit = Some(reason);
                    return Ok(Outcome::Win(!side));
                }
            };
            if self.keeps_games {
                game.values.push(players[side.index()].value(score));
            }

            for player in &mut *players {
                player.engine.follow(mv);
            }
            game.add(mv, players[0].engine.position());
        }
    }
}

/// Fails once the flag is set.
pub(crate) fn check_interrupt(interrupt: &AtomicBool) -> Result<()> {
    if interrupt.load(Ordering::Relaxed) {
        return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
    }
    Ok(())
}

/// The result of a pair whose moves after the opening were chosen elsewhere, if they make two whole,
/// legal games.
pub(crate) fn replay_pair<G: Game>(
    start: &G,
    opening: &[G::Move],
    games: [&[G::Move]; 2],
) -> Option<PairResult> {
    let mut result = PairResult::default();
    for side_of_a in Side::BOTH {
        let mut position = after(start, opening);
        let mut game = GameLog::new(&position, opening);
        for &mv in games[side_of_a.index()] {
            position.play(mv).ok()?;
            game.add(mv, &position);
        }
        game.enter_in(&mut result, side_of_a, position.outcome()?);
    }
    Some(result)
}

/// A game so far, in the game's own moves.
struct GameLog<G: Game> {
    moves: Vec<G::Move>,
    opening_plies: usize,
    values: Vec<Option<f32>>,
    forfeit: Option<Error>,
    fingerprint: u64,
}

impl<G: Game> GameLog<G> {
    fn new(opened: &G, opening: &[G::Move]) -> Self {
        let mut moves = Vec::with_capacity(USUAL_LENGTH);
        moves.extend_from_slice(opening);
        Self {
            moves,
            opening_plies: opening.len(),
            values: Vec::new(),
            forfeit: None,
            fingerprint: opened.key(),
        }
    }

    fn add(&mut self, mv: G::Move, reached: &G) {
        self.moves.push(mv);
        self.fingerprint = mix(self.fingerprint) ^ reached.key();
    }

    fn enter_in(&self, result: &mut PairResult, side_of_a: Side, outcome: Outcome) {
        let game = side_of_a.index();
        result.half_points[game] = (outcome.sign(side_of_a) + 1) as u8;
        result.moves[game] = (self.moves.len() - self.opening_plies) as u32;
        result.fingerprints[game] = self.fingerprint;
        result.forfeits[game].clone_from(&self.forfeit);
    }
}

/// A contestant in a pair of games.
struct Competitor<'a, G: Game> {
    contestant: &'a Contestant<G>,
    engine: Engine<G>,
    /// Drawn at its first move of each game.
    piece_bonus: Option<f32>,
    times: MoveTimes,
}

impl<'a, G: Game> Competitor<'a, G> {
    fn new(contestant: &'a Contestant<G>, start: &G) -> Result<Self> {
        Ok(Self {
            contestant,
            engine: contestant.player.engine(start)?,
            piece_bonus: None,
            times: MoveTimes::default(),
        })
    }

    /// Its move. In a noisy game, equal moves are drawn at random.
    fn choose(&mut self, conditions: &Conditions, stream: &mut Stream) -> Result<Choice<G::Move>> {
        let noise = conditions
            .is_noisy()
            .then(|| self.noise(conditions, stream));
        let settings = &self.contestant.settings;
        let stopwatch = conditions.times_moves.then(Stopwatch::start);
        let choice = self.engine.choose(settings, stream, noise, None);
        if let Some(stopwatch) = stopwatch {
            let clock = match (&self.contestant.player, settings.limit) {
                (Player::Search(_), Limit::Time(time)) => Some(time),
                _ => None,
            };
            self.times.add_move(stopwatch.elapsed(), clock);
        }
        choice
    }

    fn noise(&mut self, conditions: &Conditions, stream: &mut Stream) -> Noise {
        if !self.contestant.explores {
            return Noise::default();
        }
        if conditions.piece_noise > 0.0 && self.piece_bonus.is_none() {
            self.piece_bonus = Some(conditions.piece_noise * stream.normal() as f32);
        }
        Noise {
            rank_scale: conditions.rank_noise,
            piece_bonus: self.piece_bonus.unwrap_or(0.0),
        }
    }

    /// The score of its last choice as the evaluator's output, or ±∞ for a forced result.
    fn value(&mut self, score: Option<Score>) -> Option<f32> {
        let score = score?;
        Some(match self.engine.scale().ok()?.evaluate(score).verdict {
            Verdict::Estimate(value) => value as f32,
            _ => f32::INFINITY.copysign(score as f32),
        })
    }
}
