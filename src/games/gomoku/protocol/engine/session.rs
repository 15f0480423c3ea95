//! The manager's side of the conversation with one engine process.

use super::{
    command::EngineCommand,
    process::{Fault, Process},
};
use crate::{
    core::game::Game,
    games::gomoku::{
        protocol::{RULE_CODES, lines::Line},
        rules::{Cell, Gomoku, Point, Rule},
    },
};
use std::{sync::atomic::AtomicBool, time::Duration};

pub(super) const START_TIME: Duration = Duration::from_secs(5);
/// How far a move may overrun its clock, as it will on a busy machine.
const GRACE: Duration = Duration::from_secs(2);
const END_TIME: Duration = Duration::from_millis(500);
/// Some engines clear all the memory they are allowed, on the clock of their first move.
const MAX_MEMORY: usize = 32 << 20;

/// What every process of one engine is told.
pub(super) struct Terms {
    pub command: EngineCommand,
    pub size: usize,
    pub rule: Rule,
    pub clock: Duration,
    pub interrupt: &'static AtomicBool,
}

/// Dropping it kills the engine.
pub(super) struct Session {
    process: Process,
    /// The moves on the engine's board.
    known: Vec<Cell>,
}

impl Session {
    pub(super) fn start(terms: &Terms, patience: Duration) -> Result<Self, Fault> {
        let mut session = Self {
            process: Process::spawn(&terms.command, terms.interrupt)?,
            known: Vec::new(),
        };
        session.clear(format!("START {}", terms.size), terms, patience)?;
        Ok(session)
    }

    pub(super) fn restart(&mut self, terms: &Terms) -> Result<(), Fault> {
        self.clear("RESTART".to_owned(), terms, GRACE)
    }

    fn clear(&mut self, command: String, terms: &Terms, patience: Duration) -> Result<(), Fault> {
        self.known.clear();
        self.process.send(&[command]);
        self.process
            .expect(patience, |line| (line.split().0 == "OK").then_some(()))?;
        let rule = RULE_CODES
            .iter()
            .find(|(rule, _)| *rule == terms.rule)
            .map_or(0, |&(_, code)| code);
        self.process.send(&[
            format!("INFO timeout_turn {}", terms.clock.as_millis()),
            "INFO timeout_match 0".to_owned(),
            format!("INFO max_memory {MAX_MEMORY}"),
            "INFO game_type 1".to_owned(),
            format!("INFO rule {rule}"),
        ]);
        Ok(())
    }

    pub(super) fn is_blank(&self) -> bool {
        self.known.is_empty()
    }

    /// Whether the engine's board lacks only the last of these moves.
    pub(super) fn is_one_behind(&self, moves: &[Cell]) -> bool {
        moves
            .split_last()
            .is_some_and(|(_, earlier)| earlier == self.known)
    }

    /// Asks a blank engine, or one that is a move behind, for a legal move.
    pub(super) fn ask(
        &mut self,
        terms: &Terms,
        position: &Gomoku,
        moves: &[Cell],
    ) -> Result<Cell, Fault> {
        let point = |&cell: &Cell| Point::of(cell, terms.size);
        // The protocol's word for no limit. Engines take zero to mean that their time is up.
        let mut request = vec![format!("INFO time_left {}", i32::MAX)];
        match moves.last() {
            None => request.push("BEGIN".to_owned()),
            Some(last) if self.is_one_behind(moves) => {
                request.push(format!("TURN {}", point(last)))
            }
            Some(_) => {
                let stone =
                    |(ply, cell)| format!("{},{}", point(cell), 1 + (moves.len() - ply) % 2);
                request.push("BOARD".to_owned());
                request.extend(moves.iter().enumerate().map(stone));
                request.push("DONE".to_owned());
            }
        }
        self.process.send(&request);
        let answer = self
            .process
            .expect(terms.clock + GRACE, |line| self.read_move(line))?;
        let cell = answer
            .cell(terms.size)
            .and_then(|cell| position.check(cell).map(|()| cell))
            .map_err(|error| {
                Fault::Illegal(format!(
                    "{answer} ({})",
                    error.to_string().lines().next().unwrap_or_default()
                ))
            })?;
        self.known = [moves, &[cell]].concat();
        Ok(cell)
    }

    fn read_move(&self, line: &Line) -> Option<Point> {
        if let ("SUGGEST", point) = (line.split().0.as_str(), line.split().1) {
            self.process
                .send(&[format!("PLAY {}", Point::parse(point)?)]);
        }
        Point::parse(&line.text)
    }

    /// Lets engines in good standing exit by themselves, all at once.
    pub(super) fn end_all(sessions: Vec<Self>) {
        sessions
            .iter()
            .for_each(|session| session.process.send(&["END".to_owned()]));
        let began = std::time::Instant::now();
        for session in sessions {
            let _ = session
                .process
                .expect(END_TIME.saturating_sub(began.elapsed()), |_| None::<()>);
        }
    }
}
