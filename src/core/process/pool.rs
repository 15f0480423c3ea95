//! An engine's processes, which go from game to game until one misbehaves.
//!
//! Only a fault in the middle of play forfeits a game. An engine that cannot start, or has never
//! made a move, is an error: a score against it would measure nothing.

use super::{EngineCommand, Fault, Process};
use crate::{
    Error, ErrorKind, Result,
    core::{
        arena::Stopwatch,
        engine::{Client, EngineOptions, Program},
        game::Game,
        parallel::lock,
    },
};
use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

/// How long an engine may take to exit when told to, as when it saves what it has learned.
const END_TIMEOUT: Duration = Duration::from_secs(5);
/// What is left of that for an engine that has overstayed it once, and may be ended at every game.
const SHORT_END_TIMEOUT: Duration = Duration::from_millis(500);
/// An engine that is late or illegal with its first move in this many games is given up.
const MAX_FORFEITS_WITHOUT_A_MOVE: u32 = 10;

/// What the pool needs to know of a protocol.
pub(crate) struct EngineProtocol {
    /// The line that tells a process to exit.
    pub farewell: &'static str,
    /// The names that would change the terms of a game, so that `info:NAME=VALUE` may not use them.
    pub own_names: &'static [&'static str],
    /// What the user is told of such a name.
    pub objection: &'static str,
}

impl EngineProtocol {
    pub(crate) fn parse_command(
        &self,
        text: &str,
        options: &EngineOptions,
    ) -> Result<Arc<EngineCommand>> {
        let command = EngineCommand::parse(text, options)?;
        for (name, _) in &command.info {
            let is_own = |own: &&str| own.eq_ignore_ascii_case(name);
            if self.own_names.iter().any(is_own) {
                let error = Error::argument(self.objection).fix("choose another name");
                return Err(error.at(format!("info:{name}")));
            }
        }
        Ok(Arc::new(command))
    }

    /// Starts the engine that a player names as `engine:COMMAND` once, so that one that cannot
    /// start is an error before any game. `client` makes the player of one side of a game.
    pub(crate) fn launch<G: Game>(
        &'static self,
        text: &str,
        options: &EngineOptions,
        start: Box<StartProcess>,
        client: impl Fn(Lease) -> Box<dyn Client<G>> + Send + Sync + 'static,
    ) -> Result<Arc<Program<G>>> {
        let first_command = self.parse_command(text, options)?;
        let pool = Arc::new(ProcessPool {
            farewell: self.farewell,
            idle: Mutex::new(vec![start(&first_command)?]),
            first_command,
            start,
            has_played: AtomicBool::new(false),
            forfeits: AtomicU32::new(0),
            has_overstayed: AtomicBool::new(false),
        });
        let options = options.clone();
        Ok(Arc::new(move |text| {
            let command = self.parse_command(text, &options)?;
            Ok(client(Lease {
                process: pool.take(&command),
                pool: pool.clone(),
                command,
            }))
        }))
    }
}

/// Starts a process and greets it. A failure here is never a forfeit, since no game has been played.
type StartProcess = dyn Fn(&Arc<EngineCommand>) -> Result<Process> + Send + Sync;

/// The processes that no game is using, under any of the engine's commands.
struct ProcessPool {
    farewell: &'static str,
    /// The command that launched the engine. Others differ in the values of its parameters.
    first_command: Arc<EngineCommand>,
    start: Box<StartProcess>,
    idle: Mutex<Vec<Process>>,
    /// Whether any process has made a legal move.
    has_played: AtomicBool,
    forfeits: AtomicU32,
    /// Whether any process had to be killed after the farewell.
    has_overstayed: AtomicBool,
}

impl ProcessPool {
    /// An idle process of this command. If there is none, another is ended to make room for one.
    fn take(&self, command: &EngineCommand) -> Option<Process> {
        let mut idle = lock(&self.idle);
        let suits = |process: &Process| process.command.starts_like(command);
        if let Some(index) = idle.iter().rposition(suits) {
            return Some(idle.remove(index));
        }
        let oldest = (!idle.is_empty()).then(|| idle.remove(0));
        drop(idle);
        self.end(Vec::from_iter(oldest));
        None
    }

    /// Gives the processes one shared time to exit, and warns the first time that one is killed.
    fn end(&self, mut processes: Vec<Process>) {
        let farewell = self.farewell;
        for process in &mut processes {
            process.send(&[farewell.to_owned()]);
            process.input = None;
        }

        let timeout = if self.has_overstayed.load(Relaxed) {
            SHORT_END_TIMEOUT
        } else {
            END_TIMEOUT
        };
        let stopwatch = Stopwatch::start();
        for process in processes {
            let time_left = timeout.saturating_sub(stopwatch.elapsed());
            if process.outlasts(time_left) && !self.has_overstayed.swap(true, Relaxed) {
                let EngineCommand { name, options, .. } = &*process.command;
                (options.warn)(&format!(
                    "{name} was still running {timeout:?} after {farewell}, and was killed"
                ));
            }
        }
    }
}

/// One side of a game. It returns its process to the pool when it is dropped.
pub(crate) struct Lease {
    pool: Arc<ProcessPool>,
    pub command: Arc<EngineCommand>,
    pub process: Option<Process>,
}

impl Lease {
    /// A new process in place of any `old` one. If it fails while the command that launched the
    /// engine still works, the fault lies in its values, and forfeits the game.
    pub(crate) fn start(&self, old: Option<Process>) -> Result<Process> {
        let pool = &self.pool;
        pool.end(Vec::from_iter(old));
        let has_other_values = !self.command.starts_like(&pool.first_command);
        match (pool.start)(&self.command) {
            Err(error) if error.kind().is_bad_input() && has_other_values => {
                let process = (pool.start)(&pool.first_command)?;
                lock(&pool.idle).push(process);
                Err(error.of_kind(ErrorKind::Player))
            }
            started => started,
        }
    }

    /// Keeps a process that has made a legal move.
    pub(crate) fn keep(&mut self, process: Process) {
        self.pool.has_played.store(true, Relaxed);
        self.process = Some(process);
    }

    /// What follows from a fault in answer to a request for a move: a forfeit, which is an error
    /// of the kind `Player`, or else an error that ends the match.
    pub(crate) fn blame(&self, account: &str, fault: &Fault) -> Error {
        let name = &self.command.name;
        let forfeits = self.pool.forfeits.fetch_add(1, Relaxed) + 1;
        let is_broken = matches!(
            fault,
            Fault::Died(..) | Fault::OutputClosed | Fault::Refused(_)
        );
        let is_hopeless = is_broken || forfeits >= MAX_FORFEITS_WITHOUT_A_MOVE;
        if is_hopeless && !self.pool.has_played.load(Relaxed) {
            return Error::argument(format!("it has never made a move: it {account}"))
                .in_file(name)
                .fix(fault.advice());
        }
        Error::new(ErrorKind::Player, format!("{name} {account}"))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        lock(&self.pool.idle).extend(self.process.take());
    }
}

impl Drop for ProcessPool {
    fn drop(&mut self) {
        let idle = std::mem::take(&mut *lock(&self.idle));
        self.end(idle);
    }
}
