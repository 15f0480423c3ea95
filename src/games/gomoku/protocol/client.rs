//! Outside engines as players: the manager's side of the conversation.

use super::{
    RULE_CODES,
    reply::{EngineReply, leading_points},
};
use crate::{
    Error, Result,
    core::{
        arena::Stopwatch,
        engine::{Client, EngineOptions, MoveTimes, Program, engine_clock},
        game::Game,
        process::{EngineCommand, EngineProtocol, Fault, Lease, Process},
        search::{Limit, Stopper},
    },
    games::gomoku::rules::{Cell, Gomoku, Point},
};
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

static GOMOCUP: EngineProtocol = EngineProtocol {
    farewell: "END",
    own_names: &[
        "timeout_turn",
        "timeout_match",
        "time_left",
        "time_increment",
        "max_memory",
        "game_type",
        "rule",
    ],
    objection: "evoku sends this INFO itself",
};

pub(crate) fn launch_engine(
    text: &str,
    start: &Gomoku,
    options: &EngineOptions,
) -> Result<Arc<Program<Gomoku>>> {
    let manager = Arc::new(Manager {
        start: start.clone(),
        can_restart: AtomicBool::new(true),
        wants_owners: AtomicBool::new(false),
        pause: MovePause::default(),
    });
    let starter = manager.clone();
    let start = Box::new(move |command: &_| starter.start_process(command));
    GOMOCUP.launch(text, options, start, move |lease| {
        Box::new(GomocupClient {
            manager: manager.clone(),
            lease,
            board: Vec::new(),
            times: MoveTimes::default(),
        })
    })
}

/// What all the games of one engine share.
struct Manager {
    start: Gomoku,
    /// `RESTART` is optional; an engine without it gets a new process for each game.
    can_restart: AtomicBool,
    /// Whether it has refused the protocol's `x,y` in `SWAP2BOARD`. Rapfi wants `BOARD`'s lines.
    wants_owners: AtomicBool,
    pause: MovePause,
}

impl Manager {
    fn start_process(&self, command: &Arc<EngineCommand>) -> Result<Process> {
        let mut process = Process::start(command)?;
        let start = format!("START {}", self.start.size());
        match self.begin_game(&mut process, &start, command) {
            Ok(()) => Ok(process),
            Err(fault) => Err(process.failed_to_start(&start, &fault)),
        }
    }

    /// Sends `START` or `RESTART`, waits for `OK`, and then sends the settings.
    fn begin_game(
        &self,
        process: &mut Process,
        line: &str,
        command: &EngineCommand,
    ) -> Result<(), Fault> {
        let options = &command.options;
        process.is_used = false;
        process.send(&[line.to_owned()]);
        process.wait_for(options.start_time, |line| match EngineReply::of(line)? {
            EngineReply::Ok => Some(Ok(())),
            EngineReply::Refusal(line) => Some(Err(Fault::Refused(line))),
            _ => None,
        })??;

        let rule = RULE_CODES.iter().find(|code| code.0 == self.start.rule());
        process.send(&[
            "INFO timeout_match 0".to_owned(),
            format!("INFO max_memory {}", options.memory),
            "INFO game_type 1".to_owned(),
            format!("INFO rule {}", rule.map_or(0, |&(_, code)| code)),
        ]);
        Ok(())
    }

    /// A process with an empty board: the `old` one if it can be cleared, or else a new one.
    fn empty_process(&self, old: Option<Process>, lease: &Lease) -> Result<Process> {
        let Some(mut process) = old else {
            return lease.start(None);
        };
        let restart = |process| self.begin_game(process, "RESTART", &lease.command).is_ok();
        if !process.is_used || (self.can_restart.load(Relaxed) && restart(&mut process)) {
            return Ok(process);
        }
        self.can_restart.store(false, Relaxed);
        lease.start(Some(process))
    }
}

/// One side of a game.
struct GomocupClient {
    manager: Arc<Manager>,
    lease: Lease,
    /// The moves of this game that the process knows of.
    board: Vec<Cell>,
    times: MoveTimes,
}

/// What an engine is asked for.
#[derive(Clone, Copy)]
enum Question<'a> {
    /// A move, which the stopper can hurry.
    Move(Option<&'a Stopper>),
    /// The stones that it places at its turn in Swap2.
    Swap2,
}

impl Client<Gomoku> for GomocupClient {
    fn new_game(&mut self) {
        self.board.clear();
    }

    fn go(
        &mut self,
        position: &Gomoku,
        moves: &[Cell],
        limit: Limit,
        stopper: Option<&Stopper>,
    ) -> Result<Cell> {
        let cell = self.ask(Question::Move(stopper), position, moves, limit)?[0];
        self.board = [moves, &[cell]].concat();
        Ok(cell)
    }

    /// The protocol does not say what an engine's board is afterwards, so it gets a new one both
    /// for this turn and for the next.
    fn swap2(&mut self, position: &Gomoku, moves: &[Cell], limit: Limit) -> Result<Vec<Cell>> {
        self.board.clear();
        self.ask(Question::Swap2, position, moves, limit)
    }

    fn times(&self) -> MoveTimes {
        self.times
    }
}

impl GomocupClient {
    /// The legal stones with which the engine answers, of which a move has exactly one. The process
    /// is put back only on success, so any fault kills it.
    fn ask(
        &mut self,
        question: Question<'_>,
        position: &Gomoku,
        moves: &[Cell],
        limit: Limit,
    ) -> Result<Vec<Cell>> {
        let mut process = match self.lease.process.take() {
            Some(process) if !self.board.is_empty() && self.is_one_behind(moves) => process,
            old => {
                self.board.clear();
                self.manager.empty_process(old, &self.lease)?
            }
        };
        let has_owners = self.manager.wants_owners.load(Relaxed);
        let request = self.request(question, position, moves, has_owners);
        process.send(&[self.info(limit), request].concat());
        let answer = self.wait_for_answer(question, &process, limit);
        process.check_log()?;

        let pause = &self.manager.pause;
        match answer.and_then(|points| legal_cells(&points, position)) {
            Ok(cells) => {
                process.is_used = true;
                process.ready_at = Instant::now() + pause.get();
                self.lease.keep(process);
                Ok(cells)
            }
            // An engine that was still busy with its last move may have lost part of the request,
            // and refused the rest. A new process gets the whole board, and no further chance.
            Err(Fault::Refused(_)) if process.is_used => {
                pause.note_lost_request();
                drop(process);
                self.ask(question, position, moves, limit)
            }
            Err(Fault::Refused(line)) if matches!(question, Question::Swap2) => {
                if !has_owners && !moves.is_empty() {
                    self.manager.wants_owners.store(true, Relaxed);
                    drop(process);
                    return self.ask(question, position, moves, limit);
                }
                let error = Error::argument(format!("asked for SWAP2BOARD, it answered {line:?}"));
                let fix = "choose an engine that knows Swap2, or leave out --opening-rule";
                Err(error.in_file(&self.lease.command.name).fix(fix))
            }
            Err(fault) => Err(self.lease.blame(&process.account_of(&fault)?, &fault)),
        }
    }

    /// Whether the engine's board lacks only the last of these moves.
    fn is_one_behind(&self, moves: &[Cell]) -> bool {
        moves.len() == self.board.len() + 1 && moves.starts_with(&self.board)
    }

    /// The `INFO` lines that go before a request.
    fn info(&self, limit: Limit) -> Vec<String> {
        let time = engine_clock(limit).as_millis();
        let mut lines = Vec::new();
        // A process may play each game with other values, so they come with its first request.
        if self.board.is_empty() {
            let info = self.lease.command.info.iter();
            lines.extend(info.map(|(name, value)| format!("INFO {name} {value}")));
            if let Limit::Clock(clock) = limit {
                lines.push(format!("INFO timeout_match {time}"));
                lines.push(format!(
                    "INFO time_increment {}",
                    clock.increment.as_millis()
                ));
            }
        }
        // The largest value means no limit. Engines take zero to mean that their time is up.
        let time_left = match limit {
            Limit::Clock(_) => time,
            _ => i32::MAX as u128,
        };
        lines.push(format!("INFO timeout_turn {time}"));
        lines.push(format!("INFO time_left {time_left}"));
        lines
    }

    /// The lines that bring the engine's board up to date, and make it answer. `has_owners` says
    /// how to write the stones of Swap2.
    fn request(
        &self,
        question: Question<'_>,
        position: &Gomoku,
        moves: &[Cell],
        has_owners: bool,
    ) -> Vec<String> {
        let point = |cell| Point::of(cell, self.manager.start.size());
        let stone = |cell| {
            let is_own = position.stone(cell) == Some(position.side_to_move());
            format!("{},{}", point(cell), if is_own { 1 } else { 2 })
        };
        // A record may set stones up before its first move.
        let stones = position.stones().map(|(cell, _)| cell);
        let set_up: Vec<Cell> = stones.filter(|cell| !moves.contains(cell)).collect();
        let knows_set_up = set_up.is_empty() || !self.board.is_empty();

        let mut request = Vec::new();
        match (question, moves.last()) {
            (Question::Swap2, _) => {
                request.push("SWAP2BOARD".to_owned());
                request.extend(moves.iter().map(|&cell| match has_owners {
                    true => stone(cell),
                    false => point(cell).to_string(),
                }));
                request.push("DONE".to_owned());
            }
            (_, None) if knows_set_up => request.push("BEGIN".to_owned()),
            (_, Some(&last)) if knows_set_up && self.is_one_behind(moves) => {
                request.push(format!("TURN {}", point(last)))
            }
            _ => {
                request.push("BOARD".to_owned());
                request.extend(set_up.iter().chain(moves).map(|&cell| stone(cell)));
                request.push("DONE".to_owned());
            }
        }
        request
    }

    /// Waits for the points of an answer. A `SUGGEST` is confirmed with `PLAY`, which the engine
    /// then answers with the move. A refusal may be the answer to an `INFO`, so it is a fault only if
    /// no move follows. But Swap2 is optional, and most engines refuse it.
    fn wait_for_answer(
        &mut self,
        question: Question<'_>,
        process: &Process,
        limit: Limit,
    ) -> Result<Vec<Point>, Fault> {
        let (is_swap2, stopper) = match question {
            Question::Move(stopper) => (false, stopper),
            Question::Swap2 => (true, None),
        };
        let time = engine_clock(limit);
        let stopwatch = Stopwatch::start();
        let mut refusal = None;
        let patience = time + self.lease.command.options.time_margin;
        let answer = process.wait_or_stop(patience, stopper, "YXSTOP", |line| {
            match EngineReply::of(line)? {
                EngineReply::Swap if is_swap2 => return Some(Ok(Vec::new())),
                EngineReply::Move(_) if is_swap2 => return Some(Ok(leading_points(line))),
                EngineReply::Refusal(line) if is_swap2 => return Some(Err(Fault::Refused(line))),
                EngineReply::Move(point) => return Some(Ok(vec![point])),
                EngineReply::Suggestion(point) => process.send(&[format!("PLAY {point}")]),
                EngineReply::Refusal(line) => refusal = Some(line),
                EngineReply::Ok | EngineReply::Swap => {}
            }
            None
        });
        if let Some(line) = refusal {
            self.manager.pause.note_refusal();
            if matches!(answer, Err(Fault::TimedOut(..))) {
                return Err(Fault::Refused(line));
            }
        }
        if matches!(answer, Ok(_) | Err(Fault::TimedOut(..))) {
            // On a game clock no single move can overrun.
            let clock = (!matches!(limit, Limit::Clock(_))).then_some(time);
            self.times.add_move(stopwatch.elapsed(), clock);
        }
        answer?
    }
}

/// The cells of these points, if they can be played in turn.
fn legal_cells(points: &[Point], position: &Gomoku) -> Result<Vec<Cell>, Fault> {
    let mut position = position.clone();
    let mut cells = Vec::new();
    for point in points {
        let illegal = |error: Error| Fault::Illegal(format!("{point} ({})", error.first_line()));
        let cell = point.cell(position.size()).map_err(illegal)?;
        position.play(cell).map_err(illegal)?;
        cells.push(cell);
    }
    Ok(cells)
}

/// How many milliseconds a command is held back after an engine's move.
///
/// Some engines print their move before they are ready to listen again, and drop a command that
/// comes in between. The pause is on nobody's clock, and grows only for an engine that needs it.
#[derive(Default)]
struct MovePause(AtomicU64);

impl MovePause {
    const SHORTEST: u64 = 1;
    const AFTER_A_REFUSAL: u64 = 20;
    const LONGEST: u64 = 320;

    fn get(&self) -> Duration {
        Duration::from_millis(self.0.load(Relaxed).max(Self::SHORTEST))
    }

    /// The engine refused something. That may be its habit, so the pause grows only once.
    fn note_refusal(&self) {
        self.0.fetch_max(Self::AFTER_A_REFUSAL, Relaxed);
    }

    /// The engine lost a whole request for a move, so the pause doubles.
    fn note_lost_request(&self) {
        let doubled = 2 * self.0.load(Relaxed);
        self.0.store(doubled.min(Self::LONGEST), Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refusals_raise_it_once_and_lost_requests_up_to_a_limit() {
        let pause = MovePause::default();
        pause.note_refusal();
        pause.note_refusal();
        assert_eq!(pause.get().as_millis(), 20);
        (0..10).for_each(|_| pause.note_lost_request());
        assert_eq!(pause.get().as_millis(), 320);
    }

    #[test]
    fn a_command_cannot_change_the_terms_of_the_game() {
        let options = EngineOptions::new(|| Box::leak(Box::default()), |_| {});
        assert!(GOMOCUP.parse_command("info:Rule=4 go", &options).is_err());
    }
}
