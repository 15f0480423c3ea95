//! GTP engines as players: the controller's side of the conversation.

use super::{COLOURS, SET_UP_BOARD, gtp::COMMANDS, read_move, write_move};
use crate::{
    Error, Result,
    core::{
        arena::Stopwatch,
        engine::{Client, EngineOptions, MoveTimes, Program, Stopper, engine_clock},
        error::excerpt,
        game::{Game, Notation},
        process::{EngineCommand, EngineProtocol, Fault, Lease, Process},
        record::Termination,
        search::Limit,
    },
    games::othello::rules::{Move, Othello},
};
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

/// GTP has no `INFO`, so each `info:NAME=VALUE` becomes a command.
static GTP: EngineProtocol = EngineProtocol {
    farewell: "quit",
    own_names: &COMMANDS,
    objection: "this is one of GTP's own commands",
};

pub(crate) fn launch_engine(
    text: &str,
    _start: &Othello,
    options: &EngineOptions,
) -> Result<Arc<Program<Othello>>> {
    let has_warned = Arc::new(AtomicBool::new(false));
    GTP.launch(text, options, Box::new(start_process), move |lease| {
        Box::new(GtpClient {
            lease,
            has_warned: has_warned.clone(),
            board: None,
            times: MoveTimes::default(),
        })
    })
}

fn start_process(command: &Arc<EngineCommand>) -> Result<Process> {
    let process = Process::start(command)?;
    // An engine that knows only Othello may not know `set_game`.
    for (line, is_needed) in [("set_game Othello", false), ("boardsize 8", true)] {
        match ask(&process, line, command.options.start_time) {
            Err(Fault::Refused(_)) if !is_needed => {}
            Err(fault) => return Err(process.failed_to_start(line, &fault)),
            Ok(_) => {}
        }
    }
    Ok(process)
}

/// Sends a command, and gives the first line of the text of its reply.
fn ask(process: &Process, line: &str, time: Duration) -> Result<String, Fault> {
    process.send(&[line.to_owned()]);
    let reply = process.wait_for(time, read_reply)?;
    reply.map_err(|failure| Fault::Refused(format!("{failure}` to `{line}")))
}

/// The text of a success, or all of a failure. Any other line means nothing: some engines print
/// their thoughts between replies.
fn read_reply(line: &str) -> Option<Result<String, String>> {
    match line.strip_prefix('=') {
        // A row of signs is a heading.
        Some(text) if text.starts_with('=') => None,
        Some(text) => Some(Ok(text.trim().to_owned())),
        None => line.starts_with('?').then(|| Err(excerpt(line))),
    }
}

/// One side of a game.
struct GtpClient {
    lease: Lease,
    /// Whether the user has been told, in any game, that the engine's time was rounded up.
    has_warned: Arc<AtomicBool>,
    /// The position on the process's board and the moves that led to it, once it is in this game.
    board: Option<(Othello, Vec<Move>)>,
    times: MoveTimes,
}

impl Client<Othello> for GtpClient {
    fn new_game(&mut self) {
        self.board = None;
    }

    /// The process is put back only if it behaves, so any fault kills it.
    fn go(
        &mut self,
        position: &Othello,
        moves: &[Move],
        limit: Limit,
        _stopper: Option<&Stopper>,
    ) -> Result<Move> {
        // Some engines pass by themselves, and refuse to be asked for a move then.
        if let Some(pass) = position.implied_move("") {
            return Ok(pass);
        }
        let process = match self.lease.process.take() {
            Some(process) => process,
            None => self.lease.start(None)?,
        };
        let answer = self
            .bring_up_to_date(&process, position, moves, limit)
            .and_then(|()| self.generate(&process, position, limit));
        process.check_log()?;

        match answer {
            Ok(Some(mv)) => {
                let mut after = position.clone();
                after.play_unchecked(mv);
                self.board = Some((after, [moves, &[mv]].concat()));
                self.lease.keep(process);
                Ok(mv)
            }
            Ok(None) => {
                self.lease.process = Some(process);
                Err(Termination::Resignation.error())
            }
            Err(fault) => Err(self.lease.blame(&process.account_of(&fault)?, &fault)),
        }
    }

    fn times(&self) -> MoveTimes {
        self.times
    }
}

impl GtpClient {
    /// Sends a command that needs no thought, and so is on no clock.
    fn tell(&self, process: &Process, line: &str) -> Result<(), Fault> {
        ask(process, line, self.lease.command.options.start_time).map(drop)
    }

    /// Like [`Self::tell`], for a command that an engine may refuse.
    fn offer(&self, process: &Process, line: &str) -> Result<(), Fault> {
        match self.tell(process, line) {
            Err(Fault::Refused(_)) => Ok(()),
            told => told,
        }
    }

    /// Plays on the engine's board the moves that it lacks, from an empty board if need be.
    fn bring_up_to_date(
        &mut self,
        process: &Process,
        position: &Othello,
        moves: &[Move],
        limit: Limit,
    ) -> Result<(), Fault> {
        let (mut board, known) = match self.board.take() {
            Some((board, known)) if moves.starts_with(&known) => (board, known.len()),
            _ => {
                self.begin_game(process, limit)?;
                (Othello::default(), 0)
            }
        };

        let mut reached = board.clone();
        let is_legal = moves[known..].iter().all(|&mv| reached.play(mv).is_ok());
        if !is_legal || reached != *position {
            // The game began from a position that was set up.
            return self.tell(
                process,
                &format!("{SET_UP_BOARD} {}", position.write_position()),
            );
        }
        for &mv in &moves[known..] {
            let colour = COLOURS[board.side_to_move().index()];
            let line = format!("play {colour} {}", write_move(mv, "pass"));
            match mv.square() {
                Some(_) => self.tell(process, &line)?,
                // Some engines need to be told of a pass, and others refuse one.
                None => self.offer(process, &line)?,
            }
            board.play_unchecked(mv);
        }
        Ok(())
    }

    /// Clears the board, and sends the values and the time control of this game.
    fn begin_game(&self, process: &Process, limit: Limit) -> Result<(), Fault> {
        self.tell(process, "clear_board")?;
        for (name, value) in &self.lease.command.info {
            self.tell(process, &format!("{name} {value}"))?;
        }

        let time = engine_clock(limit);
        let seconds = whole_seconds(time).as_secs();
        if matches!(limit, Limit::Clock(_)) {
            // GTP knows no increment. It reaches the engine as a part of the time left.
            return self.offer(process, &format!("time_settings {seconds} 0 0"));
        }
        if time < whole_seconds(time) && !self.has_warned.swap(true, Relaxed) {
            let EngineCommand { name, options, .. } = &*self.lease.command;
            (options.warn)(&format!(
                "GTP counts whole seconds, so {name} may take {seconds}s a move instead of {time:?}"
            ));
        }
        // A time for each move is overtime with one move to a period.
        self.offer(process, &format!("time_settings 0 {seconds} 1"))
    }

    /// Asks for a legal move. There is none if the engine resigns.
    fn generate(
        &mut self,
        process: &Process,
        position: &Othello,
        limit: Limit,
    ) -> Result<Option<Move>, Fault> {
        let colour = COLOURS[position.side_to_move().index()];
        let is_game_clock = matches!(limit, Limit::Clock(_));
        let mut time = engine_clock(limit);
        if !is_game_clock {
            time = whole_seconds(time);
        }
        let moves_in_period = u8::from(!is_game_clock);
        let time_left = format!("time_left {colour} {} {moves_in_period}", time.as_secs());
        self.offer(process, &time_left)?;

        let stopwatch = Stopwatch::start();
        let deadline = time.saturating_add(self.lease.command.options.time_margin);
        let reply = ask(process, &format!("genmove {colour}"), deadline);
        if matches!(reply, Ok(_) | Err(Fault::TimedOut(..))) {
            let clock = (!is_game_clock).then_some(time);
            self.times.add_move(stopwatch.elapsed(), clock);
        }
        read_choice(position, &reply?)
    }
}

/// Rounds up.
fn whole_seconds(time: Duration) -> Duration {
    Duration::from_secs(time.as_secs() + u64::from(time.subsec_nanos() > 0))
}

/// The move in the reply to `genmove`, or none for a resignation.
fn read_choice(position: &Othello, reply: &str) -> Result<Option<Move>, Fault> {
    let word = reply.split_whitespace().next().unwrap_or_default();
    if word.eq_ignore_ascii_case("resign") {
        return Ok(None);
    }
    let illegal =
        |error: Error| Fault::Illegal(format!("`{}` ({})", excerpt(word), error.first_line()));
    read_move(position, word).map(Some).map_err(illegal)
}

/// The legal moves in an engine's output, if it plays both sides of a game.
#[cfg(any(test, fuzzing))]
pub(crate) fn moves_in_replies(output: &[u8]) -> Vec<Move> {
    let mut position = Othello::default();
    let moves = crate::core::text::read_lines(output).filter_map(|line| {
        let mv = read_choice(&position, &read_reply(&line.text)?.ok()?).ok()??;
        position.play(mv).ok().map(|_| mv)
    });
    moves.collect()
}
