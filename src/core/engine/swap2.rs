//! How an engine plays the Swap2 opening: which stones it places, and which colour it takes.
//!
//! The other player gets to choose a colour, so the best stones to place are those that leave the
//! game level. Many are drawn at random and searched briefly. The most level quarter of them are
//! searched four times as long, and so on until one is left ("successive halving").

use super::{Backend, Engine, Swap2};
use crate::{
    Error, Result,
    core::{
        game::Game,
        random::Stream,
        search::{Evaluation, Limit, Scale, Settings, Stopper},
    },
};
use rand::seq::IndexedRandom;
use std::time::{Duration, Instant};

/// A smaller lead counts as level. In log-odds it is a chance of winning of 52.5%.
const LEVEL_LEAD: f64 = 0.1;
/// One stone in this many goes anywhere on the board, and the others near earlier ones.
const ANYWHERE_ONE_IN: usize = 3;
/// Each round keeps one in this many of its candidates.
const KEPT_ONE_IN: usize = 4;
/// There are more rounds, and so more candidates, while the first can give each this many nodes.
const NODES_PER_CANDIDATE: f64 = 500.0;
const FEWEST_ROUNDS: u32 = 2;
const MOST_ROUNDS: u32 = 4;
/// More time hardly makes an opening more level, and a limit may be endless.
const LONGEST_TURN: Duration = Duration::from_secs(10);
/// The searches are short. Their table comes on top of the player's own, and is at most a quarter
/// of that.
const MOST_MEMORY: usize = 4 << 20;

impl<G: Game> Engine<G> {
    /// The stones that it places at this turn of Swap2, without playing them. With three or five
    /// stones on the board, none means that it takes Black, and one that it takes White.
    ///
    /// All its searches together keep to the `limits` of one move.
    pub(crate) fn swap2(&mut self, limits: &Settings, stream: &mut Stream) -> Result<Vec<G::Move>> {
        if let Some(answer) = self.outside_swap2(limits) {
            return answer;
        }
        let no_turn = || Error::argument("Swap2 has a turn only with 0, 3 or 5 stones");
        let turn = Swap2::at(self.moves.len()).ok_or_else(no_turn)?;
        let mut judge = self.judge(limits)?;
        if turn == Swap2::Propose {
            return Ok(judge.most_level(3, 1.0, stream)?.0);
        }

        let share = if turn == Swap2::Respond { 0.5 } else { 1.0 };
        let (whites_move, whites_lead) = judge.lead(&[], share, stream)?;
        // Where neither colour is better, the opener may still know its own opening better. Two
        // more stones take that away, but hand it the choice, so they must be level too.
        let has_scale = judge.scale.is_none_or(|scale| scale.gives_chance);
        if turn == Swap2::Respond && (!has_scale || whites_lead.abs() < LEVEL_LEAD) {
            let (stones, lead) = judge.most_level(2, share, stream)?;
            // An evaluator that gives no chance has no known scale. To it, three stones are level
            // if two more make them no more so, short of a forced result.
            let is_level = match has_scale {
                true => lead < LEVEL_LEAD,
                false => whites_lead.abs() <= lead && lead < Evaluation::WON / 4.0,
            };
            if is_level {
                return Ok(stones);
            }
        }
        Ok(Vec::from_iter((whites_lead >= 0.0).then_some(whites_move)))
    }

    /// So many moves, for each side in turn, after which the game is as level as it can find.
    pub(crate) fn level_moves(
        &mut self,
        count: usize,
        limits: &Settings,
        stream: &mut Stream,
    ) -> Result<Vec<G::Move>> {
        Ok(self.judge(limits)?.most_level(count, 1.0, stream)?.0)
    }

    fn judge(&mut self, limits: &Settings) -> Result<Judge<G>> {
        self.stop_pondering();
        let stopper = self.take_stopper()?;
        let backend = match &self.backend {
            Backend::Search(evaluator, _) => Backend::Search(evaluator.clone(), None),
            _ => Backend::Random(Vec::new()),
        };
        let mut engine = Self::with_backend(backend, self.position());
        Ok(Judge {
            position: self.position().clone(),
            scale: engine.scale().ok(),
            engine,
            allowance: Allowance::new(limits, stopper),
        })
    }
}

/// Tells who stands better after some moves. It has an engine of its own, so that the player's
/// stays where it is.
struct Judge<G: Game> {
    position: G,
    engine: Engine<G>,
    /// The random player has none.
    scale: Option<Scale>,
    allowance: Allowance,
}

impl<G: Game> Judge<G> {
    /// The most level `count` moves that this `share` of the allowance finds, and the size of the
    /// lead that they leave.
    fn most_level(
        &mut self,
        count: usize,
        share: f64,
        stream: &mut Stream,
    ) -> Result<(Vec<G::Move>, f64)> {
        let rounds = self.allowance.rounds(share);
        let mut lines = Vec::new();
        for _ in 0..KEPT_ONE_IN.pow(rounds) {
            lines.extend(self.random_line(count, stream));
        }

        // The size of each candidate's lead with the index of its line, the most level first.
        let mut ranking = Vec::from_iter((0..lines.len()).map(|index| (f64::INFINITY, index)));
        for _ in 0..rounds {
            let share = share / f64::from(rounds) / ranking.len() as f64;
            let mut judged: Vec<(f64, usize)> = Vec::new();
            for &(_, index) in &ranking {
                let lead = self.lead(&lines[index], share, stream)?.1.abs();
                let place = judged.partition_point(|earlier| earlier.0 <= lead);
                judged.insert(place, (lead, index));
                if self.allowance.is_spent() {
                    break;
                }
            }
            judged.truncate(ranking.len().div_ceil(KEPT_ONE_IN));
            ranking = judged;
            if self.allowance.is_spent() {
                break;
            }
        }
        let nothing = || Error::argument("no such moves leave the game undecided");
        let &(lead, index) = ranking.first().ok_or_else(nothing)?;
        Ok((lines.swap_remove(index), lead))
    }

    /// Random legal moves, unless they end the game.
    fn random_line(&self, count: usize, stream: &mut Stream) -> Option<Vec<G::Move>> {
        let mut position = self.position.clone();
        let mut line = Vec::new();
        for _ in 0..count {
            let mut choices = Vec::new();
            position.candidates(&mut choices);
            // An empty board has a single candidate.
            if choices.len() < 2 || stream.below(ANYWHERE_ONE_IN) == 0 {
                choices.clear();
                position.legal_moves(&mut choices);
            }
            let &mv = choices.choose(stream)?;
            position.play_unchecked(mv);
            line.push(mv);
        }
        position.outcome().is_none().then_some(line)
    }

    /// The best move after `line`, and by how much the side that makes it stands better.
    ///
    /// An evaluator may flatter the side that it plays for, or the side that moved last. So the
    /// other side is asked too, after that move, and the lead is the mean of the two opinions.
    fn lead(
        &mut self,
        line: &[G::Move],
        share: f64,
        stream: &mut Stream,
    ) -> Result<(G::Move, f64)> {
        self.engine.new_game();
        self.engine.set_position(&self.position, line)?;
        let (best, own_opinion) = self.search(share / 2.0, stream)?;
        self.engine.follow(best);
        if self.engine.position().outcome().is_some() {
            return Ok((best, own_opinion));
        }
        let (_, other_opinion) = self.search(share / 2.0, stream)?;
        Ok((best, (own_opinion - other_opinion) / 2.0))
    }

    /// The engine's move and its score, in outputs of the evaluator.
    fn search(&mut self, share: f64, stream: &mut Stream) -> Result<(G::Move, f64)> {
        self.engine.stopper = self.allowance.stopper.clone();
        let limits = self.allowance.part(share);
        let choice = self.engine.choose(&limits, stream, None, None)?;
        let opinion = match self.scale.zip(choice.score) {
            Some((scale, score)) => scale.evaluate(score).number(),
            // The random player guesses, so widely that it makes every choice now and then.
            None => 3.0 * LEVEL_LEAD * stream.normal(),
        };
        Ok((choice.mv, opinion))
    }
}

/// The limits of one move, to be shared among many searches.
struct Allowance {
    /// With a clock, these hold the time that the move gets of it.
    limits: Settings,
    deadline: Option<Instant>,
    stopper: Option<Stopper>,
}

impl Allowance {
    fn new(limits: &Settings, stopper: Option<Stopper>) -> Self {
        let usual = limits.limit.usual_time();
        let times = usual.into_iter().chain(limits.move_cap);
        let time = times.min().map(|time| time.min(LONGEST_TURN));
        let limit = usual.and(time).map_or(limits.limit, Limit::Time);
        let memory = (limits.memory / 4).min(MOST_MEMORY);
        Self {
            limits: Settings { limit, ..*limits }.with_memory(memory),
            deadline: time.map(|time| Instant::now() + time),
            stopper,
        }
    }

    /// The limits for one search. A depth cannot be shared, so each search gets all of it.
    fn part(&self, share: f64) -> Settings {
        let limit = match (self.limits.limit, self.deadline) {
            (Limit::Depth(depth), _) => Limit::Depth(depth),
            (Limit::Time(time), Some(deadline)) => {
                let left = deadline.saturating_duration_since(Instant::now());
                Limit::Time(time.mul_f64(share).min(left))
            }
            (limit, _) => Limit::Nodes((limit.expected_nodes() as f64 * share) as u64),
        };
        Settings {
            limit,
            ..self.limits
        }
    }

    /// How many rounds of candidates this share can afford.
    fn rounds(&self, share: f64) -> u32 {
        let nodes = self.limits.limit.expected_nodes() as f64 * share;
        let is_affordable = |&rounds: &u32| {
            let candidates = KEPT_ONE_IN.pow(rounds) as f64;
            nodes / f64::from(rounds) / candidates >= NODES_PER_CANDIDATE
        };
        let most = (FEWEST_ROUNDS..=MOST_ROUNDS).rfind(is_affordable);
        most.unwrap_or(FEWEST_ROUNDS)
    }

    fn is_spent(&self) -> bool {
        self.deadline.is_some_and(|time| Instant::now() >= time)
            || self.stopper.as_ref().is_some_and(Stopper::is_due)
    }
}
