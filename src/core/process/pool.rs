//! An engine's processes, which go from game to game until one misbehaves.
//!
//! Only a fault in the middle of play forfeits a game. An engine that cannot start, or has never
//! made a move, is an error: a score against it would measure nothing.

use super::{EngineCommand, Fault, Process};
use crate::{
    Error, ErrorKind, Result,
    core::{arena::Stopwatch, parallel::lock},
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

/// The processes that no game is using, under any of the engine's commands.
#[derive(Default)]
pub(crate) struct ProcessPool {
    /// The line that tells a process to exit.
    farewell: &'static str,
    idle: Mutex<Vec<Process>>,
    /// Whether any process has made a legal move.
    pub has_played: AtomicBool,
    forfeits: AtomicU32,
    /// Whether any process had to be killed after the farewell.
    has_overstayed: AtomicBool,
}

impl ProcessPool {
    pub(crate) fn new(farewell: &'static str) -> Self {
        let mut pool = Self::default();
        pool.farewell = farewell;
        pool
    }

    /// An idle process of this command. If there is none, another is ended to make room for one.
    pub(crate) fn take(&self, command: &EngineCommand) -> Option<Process> {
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

    pub(crate) fn put(&self, process: Process) {
        lock(&self.idle).push(process);
    }

    /// A new process of this command, for a game. If it fails while the command that launched the
    /// engine still works, the fault lies in its values, and forfeits the game.
    pub(crate) fn start(
        &self,
        command: &Arc<EngineCommand>,
        first_command: &Arc<EngineCommand>,
        start: &dyn Fn(&Arc<EngineCommand>) -> Result<Process>,
    ) -> Result<Process> {
        match start(command) {
            Err(error) if error.kind().is_bad_input() && !command.starts_like(first_command) => {
                self.put(start(first_command)?);
                Err(error.of_kind(ErrorKind::Player))
            }
            started => started,
        }
    }

    /// Gives the processes one shared time to exit, and warns the first time that one is killed.
    pub(crate) fn end(&self, mut processes: Vec<Process>) {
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

    /// What follows from a fault in answer to a request for a move: a forfeit, which is an error
    /// of the kind `Player`, or else an error that ends the match.
    pub(crate) fn blame(&self, command: &EngineCommand, account: &str, fault: &Fault) -> Error {
        let name = &command.name;
        let forfeits = self.forfeits.fetch_add(1, Relaxed) + 1;
        let is_broken = matches!(
            fault,
            Fault::Died(..) | Fault::OutputClosed | Fault::Refused(_)
        );
        let is_hopeless = is_broken || forfeits >= MAX_FORFEITS_WITHOUT_A_MOVE;
        if is_hopeless && !self.has_played.load(Relaxed) {
            return Error::argument(format!("it has never made a move: it {account}"))
                .in_file(name)
                .fix(fault.advice());
        }
        Error::new(ErrorKind::Player, format!("{name} {account}"))
    }
}

impl Drop for ProcessPool {
    fn drop(&mut self) {
        let idle = std::mem::take(&mut *lock(&self.idle));
        self.end(idle);
    }
}
