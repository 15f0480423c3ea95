//! The unit of all play: two contestants play one opening, once with each colour.

use super::{
    conditions::Conditions,
    contestant::{Competitor, Contestant},
    course::Course,
    opening::{Openings, after, most_level},
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        engine::{Choice, MoveTimes, OpeningRule, Swap2, random_move, swap2_after},
        game::{Game, MoveIndex, Outcome, Side},
        random::{Stream, mix},
        record::Termination,
    },
};
use bincode::{Decode, Encode};
use std::sync::atomic::{AtomicBool, Ordering};

/// A game that lasts this long is a draw. Only one without a rule against repetition can.
const LONGEST_GAME: usize = 10_000;
/// Room for this many moves spares most games a second allocation.
const USUAL_LENGTH: usize = 128;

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

/// How the Swap2 opening of a game went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Swap2Game {
    /// The side that the opener played. After a forfeit within the opening, that is the first.
    pub opener: Side,
    /// The stones on the board when the sides were chosen: 3 or 5, or 0 if they never were.
    pub stones: usize,
    /// Whether the other player placed two stones.
    pub has_added_stones: bool,
    /// The key and the symmetric key of the position that was proposed.
    pub keys: [u64; 2],
}

/// A pair of games between A and B. In the first, A has the first side or is Swap2's opener.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct PairResult {
    /// A's half points in each game: 0, 1 or 2.
    pub half_points: [u8; 2],
    /// How many moves the players made in each game.
    pub moves: [u32; 2],
    /// Equal for games with the same moves, and for those that a contest counts as repeats.
    pub fingerprints: [u64; 2],
    /// Why the loser of each game forfeited it, or the error of a [`Termination`].
    pub forfeits: [Option<Error>; 2],
    pub swap2: [Option<Swap2Game>; 2],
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

    /// The reason for a forfeit in either game. A loss on time or by resignation is none.
    pub(crate) fn any_forfeit(&self) -> Option<&Error> {
        let mut reasons = self.forfeits.iter().flatten();
        reasons.find(|reason| Termination::of(&reason.to_string()).is_none())
    }

    /// The side that A played in game 0 or 1.
    pub(crate) fn side_of_a(&self, game: usize) -> Side {
        let opener = self.swap2[game].map_or(Side::First, |swap2| swap2.opener);
        if game == 0 { opener } else { !opener }
    }

    /// The whole pair, from its first game and its second as they were played apart.
    pub(super) fn joined(mut self, mut second: Self) -> Self {
        self.half_points[1] = second.half_points[1];
        self.moves[1] = second.moves[1];
        self.fingerprints[1] = second.fingerprints[1];
        self.forfeits[1] = second.forfeits[1].take();
        self.swap2[1] = second.swap2[1];
        for (times, more) in self.times.iter_mut().zip(second.times) {
            times.add(more);
        }
        self.games.append(&mut second.games);
        self
    }

    /// The players' moves in both games.
    pub(crate) fn total_moves(&self) -> u64 {
        u64::from(self.moves[0]) + u64::from(self.moves[1])
    }
}

impl Conditions {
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
        // Both openers make the same draws, so that the two games are as alike as the players.
        let has_swap2 = self.opening_rule == OpeningRule::Swap2;
        let draws = has_swap2.then(|| stream.clone());
        for number in 0..2 {
            if self.only_game.is_some_and(|only| only != number) {
                players.swap(0, 1);
                continue;
            }
            for (player, side) in players.iter_mut().zip(Side::BOTH) {
                player.begin(&opened, opening, side);
            }
            let mut game = GameLog::new(&opened, opening);
            let outcome = match &draws {
                None => self.play_game(&mut players, &mut game, stream, interrupt)?,
                Some(draws) => {
                    self.play_swap2(&mut players, &mut game, &mut draws.clone(), interrupt)?
                }
            };
            game.enter_in(&mut result, number, outcome);
            if self.keeps_games {
                result.games.push(PlayedGame {
                    moves: MoveIndex::of_line(start, &game.moves),
                    first_mover: start.side_to_move(),
                    opening_plies: game.opening_plies,
                    values: game.values,
                    outcome,
                });
            }
            players.swap(0, 1);
        }
        result.times = players.map(|player| player.times());
        Ok(result)
    }

    /// Has the players settle their sides, and then play. The opener comes first among them.
    fn play_swap2<G: Game>(
        &self,
        players: &mut [Competitor<'_, G>; 2],
        game: &mut GameLog<G>,
        stream: &mut Stream,
        interrupt: &AtomicBool,
    ) -> Result<Outcome> {
        let mut swap2 = Swap2Game::default();
        let opener = loop {
            check_interrupt(interrupt)?;
            let before = game.moves.len();
            game.opening_plies = before;
            if before > 0 && swap2.keys == [0; 2] {
                let position = players[0].engine.position();
                swap2.keys = [position.key(), position.symmetric_key()];
            }
            game.swap2 = Some(swap2);

            // Until the sides are settled, the opener counts as the first.
            let is_openers = Swap2::at(before).is_some_and(Swap2::is_openers);
            let side = Side::BOTH[usize::from(!is_openers)];
            let stones = match players[side.index()].swap2(self, stream) {
                Ok(stones) => stones,
                Err(error) => return game.lose(side, error),
            };
            stones.iter().for_each(|&mv| game.play(players, mv));
            if let Swap2::Settled { opener } = swap2_after(before, stones.len())? {
                // A stone that is placed with the choice is the game's first move.
                game.values.resize(stones.len(), None);
                swap2.stones = before;
                break opener;
            }
            swap2.has_added_stones = !is_openers;
        };
        game.swap2 = Some(Swap2Game { opener, ..swap2 });
        // The same moves are another game when the other player makes them.
        game.fingerprint ^= opener.index() as u64;

        players.swap(0, opener.index());
        let outcome = self.play_game(players, game, stream, interrupt);
        players.swap(0, opener.index());
        outcome
    }

    fn play_game<G: Game>(
        &self,
        players: &mut [Competitor<'_, G>; 2],
        game: &mut GameLog<G>,
        stream: &mut Stream,
        interrupt: &AtomicBool,
    ) -> Result<Outcome> {
        let mut legal_moves = Vec::new();
        let mut course = Course::draw(self, game.moves.len(), stream);
        loop {
            // Both engines follow the game, so either has its position.
            let position = players[0].engine.position();
            if position.outcome().is_some() || game.moves.len() >= LONGEST_GAME {
                return Ok(position.outcome().unwrap_or(Outcome::Draw));
            }
            // With a deep search, one game can take minutes.
            check_interrupt(interrupt)?;

            let side = position.side_to_move();
            let choice = if game.moves.len() < course.sampled_until {
                players[side.index()].sample(self, stream)
            } else if self.is_noisy() && stream.uniform() < self.epsilon {
                random_move(position, stream, &mut legal_moves).map(|mv| Choice { mv, score: None })
            } else {
                players[side.index()].choose(self, stream)
            };
            let Choice { mv, score } = match choice {
                Ok(choice) => choice,
                Err(error) => return game.lose(side, error),
            };
            game.play(players, mv);
            if !self.keeps_games {
                continue;
            }
            let value = players[side.index()].value(score);
            // A game that this move has ended has a real result.
            if let Some(value) = value
                && players[0].engine.position().outcome().is_none()
                && let Some(outcome) = course.cut_short(game.moves.len(), side, value, stream)
            {
                // A last move without a value keeps learning from taking this for a real result.
                game.values.push(None);
                return Ok(outcome);
            }
            game.values.push(value);
        }
    }
}

/// Fails once the flag is set.
pub(crate) fn check_interrupt(interrupt: &AtomicBool) -> Result<()> {
    if interrupt.load(Ordering::Relaxed) {
        return Err(Error::interrupted());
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
    for (number, moves) in games.into_iter().enumerate() {
        let mut position = after(start, opening);
        let mut game = GameLog::new(&position, opening);
        for &mv in moves {
            position.play(mv).ok()?;
            game.add(mv, &position);
        }
        game.enter_in(&mut result, number, position.outcome()?);
    }
    Some(result)
}

/// A game so far, in the game's own moves.
struct GameLog<G: Game> {
    moves: Vec<G::Move>,
    opening_plies: usize,
    values: Vec<Option<f32>>,
    forfeit: Option<Error>,
    swap2: Option<Swap2Game>,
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
            swap2: None,
            fingerprint: opened.key(),
        }
    }

    #[inline]
    fn add(&mut self, mv: G::Move, reached: &G) {
        self.moves.push(mv);
        self.fingerprint = mix(self.fingerprint) ^ reached.key();
    }

    /// Adds a move, which both engines follow.
    #[inline]
    fn play(&mut self, players: &mut [Competitor<'_, G>; 2], mv: G::Move) {
        for player in &mut *players {
            player.engine.follow(mv);
        }
        self.add(mv, players[0].engine.position());
    }

    /// Ends the game because `side` gave this error in place of a move.
    fn lose(&mut self, side: Side, error: Error) -> Result<Outcome> {
        // A failure that is not the player's own must not become a result.
        if error.kind() != ErrorKind::Player {
            return Err(error);
        }
        self.forfeit = Some(error);
        Ok(Outcome::Win(!side))
    }

    /// Enters it as game 0 or 1 of a pair.
    fn enter_in(&self, result: &mut PairResult, game: usize, outcome: Outcome) {
        result.swap2[game] = self.swap2;
        result.half_points[game] = (outcome.sign(result.side_of_a(game)) + 1) as u8;
        result.moves[game] = (self.moves.len() - self.opening_plies) as u32;
        result.fingerprints[game] = self.fingerprint;
        result.forfeits[game].clone_from(&self.forfeit);
    }
}
