//! The manager's side of the conversation with one engine process.

use super::{
    command::EngineCommand,
    process::{Fault, Process},
};
use crate::{
    Error,
    core::game::Game,
    games::gomoku::{
        protocol::{RULE_CODES, lines::Line},
        rules::{Cell, Gomoku, Point, Rule},
    },
};
use std::{
    sync::atomic::AtomicBool,
    time::{Duration, Instant},
};

/// How long an engine may take to answer `START`.
pub(super) const START_TIMEOUT: Duration = Duration::from_secs(5);
/// How far a move may overrun its clock, as it will on a busy machine.
const GRACE_TIME: Duration = Duration::from_secs(2);
/// How long engines may take to exit after `END`, before they are killed.
const END_TIMEOUT: Duration = Duration::from_millis(500);
/// The memory that an engine is allowed. It is small because some engines clear all of it on the
/// clock of their first move.
const MAX_MEMORY: usize = 32 << 20;

/// How every process of one engine is started and set up.
pub(super) struct EngineConfig {
    pub command: EngineCommand,
    pub size: usize,
    pub rule: Rule,
    /// The time for one move.
    pub clock: Duration,
    /// Becomes true when the user interrupts the match.
    pub interrupt: &'static AtomicBool,
}

/// One engine process and the state of its board. Dropping it kills the engine.
pub(super) struct Session {
    process: Process,
    /// The moves on the engine's board.
    moves: Vec<Cell>,
}

impl Session {
    pub(super) fn start(config: &EngineConfig, timeout: Duration) -> Result<Self, Fault> {
        let mut session = Self {
            process: Process::spawn(&config.command, config.interrupt)?,
            moves: Vec::new(),
        };
        session.new_game(format!("START {}", config.size), config, timeout)?;
        Ok(session)
    }

    pub(super) fn restart(&mut self, config: &EngineConfig) -> Result<(), Fault> {
        self.new_game("RESTART".to_owned(), config, GRACE_TIME)
    }

    /// Sends `START` or `RESTART`, waits for `OK`, and then sends the settings.
    fn new_game(
        &mut self,
        command: String,
        config: &EngineConfig,
        timeout: Duration,
    ) -> Result<(), Fault> {
        self.moves.clear();
        self.process.send(&[command]);
        self.process
            .wait_for(timeout, |line| (line.split().0 == "OK").then_some(()))?;

        let rule = RULE_CODES
            .iter()
            .find(|(rule, _)| *rule == config.rule)
            .map_or(0, |&(_, code)| code);
        self.process.send(&[
            format!("INFO timeout_turn {}", config.clock.as_millis()),
            "INFO timeout_match 0".to_owned(),
            format!("INFO max_memory {MAX_MEMORY}"),
            "INFO game_type 1".to_owned(),
            format!("INFO rule {rule}"),
        ]);
        Ok(())
    }

    pub(super) fn has_empty_board(&self) -> bool {
        self.moves.is_empty()
    }

    /// Whether the engine's board lacks only the last of these moves.
    pub(super) fn is_one_behind(&self, moves: &[Cell]) -> bool {
        moves
            .split_last()
            .is_some_and(|(_, earlier)| earlier == self.moves)
    }

    /// Asks for a legal move. The engine's board must be empty or one move behind `moves`.
    pub(super) fn ask(
        &mut self,
        config: &EngineConfig,
        position: &Gomoku,
        moves: &[Cell],
    ) -> Result<Cell, Fault> {
        self.process.send(&self.move_request(moves, config.size));
        let timeout = config.clock + GRACE_TIME;
        let answer = self
            .process
            .wait_for(timeout, |line| self.read_move(line))?;

        let illegal = |error: Error| {
            let message = error.to_string();
            let reason = message.lines().next().unwrap_or_default();
            Fault::Illegal(format!("{answer} ({reason})"))
        };
        let cell = answer.cell(config.size).map_err(illegal)?;
        position.check(cell).map_err(illegal)?;

        self.moves = [moves, &[cell]].concat();
        Ok(cell)
    }

    /// The commands that bring the engine's board up to `moves` and make it move.
    fn move_request(&self, moves: &[Cell], size: usize) -> Vec<String> {
        // The largest value means no limit. Engines take zero to mean that their time is up.
        let mut request = vec![format!("INFO time_left {}", i32::MAX)];
        match moves.last() {
            None => request.push("BEGIN".to_owned()),
            Some(&last) if self.is_one_behind(moves) => {
                request.push(format!("TURN {}", Point::of(last, size)));
            }
            Some(_) => {
                request.push("BOARD".to_owned());
                for (ply, &cell) in moves.iter().enumerate() {
                    // The engine's stones are 1. The opponent's are 2, and the last is one of them.
                    let owner = 1 + (moves.len() - ply) % 2;
                    request.push(format!("{},{owner}", Point::of(cell, size)));
                }
                request.push("DONE".to_owned());
            }
        }
        request
    }

    /// The move on a line, if it holds one. A `SUGGEST` is confirmed with `PLAY`, which the engine
    /// then answers with the move.
    fn read_move(&self, line: &Line) -> Option<Point> {
        let (word, rest) = line.split();
        if word == "SUGGEST" {
            let point = Point::parse(rest)?;
            self.process.send(&[format!("PLAY {point}")]);
        }
        Point::parse(&line.text)
    }

    /// Sends `END` to all the engines, and gives them one shared timeout to exit by themselves.
    pub(super) fn end_all(sessions: Vec<Self>) {
        for session in &sessions {
            session.process.send(&["END".to_owned()]);
        }

        let began = Instant::now();
        for session in sessions {
            // No line is accepted, so the wait lasts until the output closes or the time is up.
            let time_left = END_TIMEOUT.saturating_sub(began.elapsed());
            let _ = session.process.wait_for(time_left, |_| None::<()>);
        }
    }
}
