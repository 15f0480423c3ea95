//! What evoku needs as an engine under either protocol: the game so far, its limits, and its scores
//! in discs.

use crate::{
    Result,
    core::{
        engine::{Engine, Evaluation, Verdict},
        search::{Clock, Limit, Settings},
    },
    games::othello::rules::{Move, Othello},
};
use std::time::Duration;

/// The time for a move when nobody sets one.
pub(super) const USUAL_TIME: Duration = Duration::from_secs(1);
/// About how many discs of final margin a unit of log-odds stands for. Fits of the champion's scores
/// to exact margins give 6.5 with 19 empty squares, and 13 with about 26.
const DISCS_PER_LOG_ODDS: f64 = 10.0;

pub(super) struct Brain {
    pub(super) engine: Engine<Othello>,
    /// The player's own limit. A clock can shorten a time, but no other kind of limit.
    limit: Option<Limit>,
    threads: usize,
    pub(super) start: Othello,
    pub(super) moves: Vec<Move>,
}

impl Brain {
    pub(super) fn new(engine: Engine<Othello>, limit: Option<Limit>, threads: usize) -> Self {
        Self {
            start: engine.position().clone(),
            moves: Vec::new(),
            engine,
            limit,
            threads,
        }
    }

    pub(super) fn position(&self) -> &Othello {
        self.engine.position()
    }

    /// Goes to the end of a game whose moves are legal.
    pub(super) fn set_game(&mut self, start: Othello, moves: Vec<Move>) -> Result<()> {
        self.start = start;
        self.moves = moves;
        self.engine.set_position(&self.start, &self.moves)
    }

    pub(super) fn play(&mut self, mv: Move) -> Result<()> {
        self.engine.play(mv)?;
        self.moves.push(mv);
        Ok(())
    }

    /// Takes back all but the first `plies` moves.
    pub(super) fn go_back_to(&mut self, plies: usize) -> Result<()> {
        self.moves.truncate(plies);
        self.engine.set_position(&self.start, &self.moves)
    }

    /// The settings for a search on this game clock that may take at `most` so long.
    pub(super) fn settings(&self, clock: Option<Clock>, most: Option<Duration>) -> Settings {
        let with = |limit| Settings::new(limit).with_threads(self.threads);
        if let Some(limit) = self.limit.filter(|limit| !limit.is_timed()) {
            return with(limit);
        }
        let own_time = self.limit.and_then(Limit::usual_time);
        match (clock, most.into_iter().chain(own_time).min()) {
            (Some(clock), Some(most)) => with(Limit::Clock(clock)).with_move_cap(most),
            (Some(clock), None) => with(Limit::Clock(clock)),
            (None, most) => with(Limit::Time(most.unwrap_or(USUAL_TIME))),
        }
    }
}

/// A score in discs, as Othello programs show it. An evaluator that gives no chance of winning has
/// no known scale, so its output is shown as it is.
pub(super) fn discs(evaluation: Evaluation) -> f64 {
    let discs = match (evaluation.verdict, evaluation.win_chance) {
        (Verdict::Estimate(log_odds), Some(_)) => DISCS_PER_LOG_ODDS * log_odds,
        (Verdict::Estimate(output), None) => output,
        (Verdict::Decided { margin, .. }, _) => margin.into(),
        (Verdict::Draw, _) => 0.0,
    };
    discs.clamp(-64.0, 64.0)
}

/// Reads a number of seconds. A clock that has run out may be negative.
pub(super) fn read_seconds(text: &str) -> Option<Duration> {
    let seconds: f64 = text.trim().parse().ok()?;
    Duration::try_from_secs_f64(seconds.clamp(0.0, i32::MAX.into())).ok()
}
