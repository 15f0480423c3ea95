//! The manager's side of the conversation with one engine process.

use super::{
    advice,
    command::EngineCommand,
    log::Log,
    pause::Pause,
    process::{Fault, Process},
    reply::Reply,
};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::{MoveTimes, Stopwatch},
        game::Game,
        registry::EngineOptions,
    },
    games::gomoku::{
        protocol::RULE_CODES,
        rules::{Cell, Gomoku, Point, Rule},
    },
};
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

/// How every process of one engine is started and set up.
#[derive(Clone)]
pub(super) struct EngineConfig {
    /// As a player, with its `engine:`.
    pub name: String,
    pub command: EngineCommand,
    pub size: usize,
    pub rule: Rule,
    /// The time for one move.
    pub clock: Duration,
    pub pause: Arc<Pause>,
    pub options: EngineOptions,
    /// Becomes true when the user interrupts the match.
    pub interrupt: &'static AtomicBool,
}

impl EngineConfig {
    fn start_time(&self) -> Duration {
        self.command.start_time.unwrap_or(self.options.start_time)
    }

    /// A signal to all processes may reach the engine first, so this comes before any blame.
    pub(super) fn check_interrupt(&self) -> Result<()> {
        if self.interrupt.load(Ordering::Relaxed) {
            return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
        }
        Ok(())
    }
}

/// One engine process and the state of its board. Dropping it kills the engine.
pub(super) struct Session {
    process: Process,
    /// What started it.
    pub command: EngineCommand,
    /// The moves on the engine's board.
    moves: Vec<Cell>,
    /// When the pause after its last move ends.
    ready_at: Instant,
}

impl Session {
    /// Starts a process. A failure here is never a forfeit, since no game has been played.
    pub(super) fn start(config: &EngineConfig) -> Result<Self> {
        let command = &config.command;
        let log_folder = config.options.log_folder.as_deref();
        let log = Log::new(log_folder, command.program(), &config.name)?;
        let process = Process::spawn(command, log, config.interrupt)
            .map_err(|cause| advice::cannot_start(command, &cause).in_file(&config.name))?;
        let mut session = Self {
            process,
            command: command.clone(),
            moves: Vec::new(),
            ready_at: Instant::now(),
        };

        let start = format!("START {}", config.size);
        let Err(fault) = session.new_game(&start, config) else {
            return Ok(session);
        };
        let problem = format!("asked to {start}, it {}", session.account_of(&fault));
        config.check_interrupt()?;
        Err(Error::argument(problem)
            .in_file(&config.name)
            .fix(advice::for_failed_start(command, &fault)))
    }

    pub(super) fn restart(&mut self, config: &EngineConfig) -> Result<(), Fault> {
        self.new_game("RESTART", config)
    }

    /// Kills the engine, and describes its fault with whatever it wrote on standard error.
    pub(super) fn account_of(&self, fault: &Fault) -> String {
        match self.process.last_words().as_str() {
            "" => fault.to_string(),
            words => format!("{fault}; its stderr ends `{words}`"),
        }
    }

    /// Fails if the log could not be written.
    pub(super) fn check_log(&self) -> Result<()> {
        self.process.log.check()
    }

    fn send(&self, lines: &[String]) {
        thread::sleep(self.ready_at.saturating_duration_since(Instant::now()));
        self.process.send(lines);
    }

    /// Sends `START` or `RESTART`, waits for `OK`, and then sends the settings.
    fn new_game(&mut self, command: &str, config: &EngineConfig) -> Result<(), Fault> {
        self.moves.clear();
        self.send(&[command.to_owned()]);
        let answer = |reply| match reply {
            Reply::Ok => Some(Ok(())),
            Reply::Refusal(line) => Some(Err(Fault::Refused(line))),
            _ => None,
        };
        self.process.wait_for(config.start_time(), answer)??;

        let rule = RULE_CODES
            .iter()
            .find(|(rule, _)| *rule == config.rule)
            .map_or(0, |&(_, code)| code);
        let memory = config.command.memory.unwrap_or(config.options.memory);
        self.process.send(&[
            format!("INFO timeout_turn {}", config.clock.as_millis()),
            "INFO timeout_match 0".to_owned(),
            format!("INFO max_memory {memory}"),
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
        times: &mut MoveTimes,
    ) -> Result<Cell, Fault> {
        // A process may play each game with other values, so they come with its first request.
        let mut request = Vec::new();
        if self.has_empty_board() {
            let info = config.command.info.iter();
            request.extend(info.map(|(name, value)| format!("INFO {name} {value}")));
        }
        request.extend(self.move_request(moves, config.size));
        self.send(&request);
        let stopwatch = Stopwatch::start();
        let answer = self.wait_for_move(config);
        if matches!(answer, Ok(_) | Err(Fault::TimedOut(..))) {
            times.add_move(stopwatch.elapsed(), Some(config.clock));
        }
        let answer = answer?;
        self.ready_at = Instant::now() + config.pause.get();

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

    /// Waits for a move. A `SUGGEST` is confirmed with `PLAY`, which the engine then answers with
    /// the move. A refusal may be the answer to an `INFO`, so it is a fault only if no move follows.
    fn wait_for_move(&self, config: &EngineConfig) -> Result<Point, Fault> {
        let margin = config.command.time_margin;
        let time = config.clock + margin.unwrap_or(config.options.time_margin);
        let mut refusal = None;
        let answer = self.process.wait_for(time, |reply| {
            match reply {
                Reply::Move(point) => return Some(point),
                Reply::Suggestion(point) => self.process.send(&[format!("PLAY {point}")]),
                Reply::Refusal(line) => refusal = Some(line),
                Reply::Ok | Reply::Chatter => {}
            }
            None
        });
        if refusal.is_some() {
            config.pause.note_refusal();
        }
        match (answer, refusal) {
            (Err(Fault::TimedOut(..)), Some(line)) => Err(Fault::Refused(line)),
            (answer, _) => answer,
        }
    }

    /// Sends `END` to all the engines, and gives them one shared timeout to exit by themselves.
    /// Returns whether any had to be killed.
    pub(super) fn end_all(mut sessions: Vec<Self>, timeout: Duration) -> bool {
        for session in &mut sessions {
            session.send(&["END".to_owned()]);
            session.process.close_input();
        }

        let stopwatch = Stopwatch::start();
        let mut was_killed = false;
        for session in sessions {
            let time_left = timeout.saturating_sub(stopwatch.elapsed());
            was_killed |= session.process.outlasts(time_left);
        }
        was_killed
    }
}
