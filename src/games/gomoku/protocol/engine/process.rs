//! An engine's pipes. A thread serves each, so that nothing the engine does can block a match.

use super::{command::EngineCommand, running::Running};
use crate::{
    core::error::excerpt,
    games::gomoku::protocol::lines::{Line, Lines},
};
use std::{
    io::{self, BufReader, Write},
    process::ExitStatus,
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

/// More than this before one reply is a flood.
const MOST_LINES: usize = 100_000;
const MOST_BYTES: usize = 8 << 20;
const QUEUE: usize = 64;
const INTERRUPT_POLL: Duration = Duration::from_millis(50);

/// What an engine did wrong.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("cannot start `{0}`: {1}")]
    Unstartable(String, io::Error),
    #[error("timed out: no answer within {0:?}{last}", last = quote_last(.1))]
    Silent(Duration, String),
    #[error("died ({0})")]
    Died(ExitStatus),
    #[error("closed its output")]
    Closed,
    #[error("stopped reading its input")]
    Deaf,
    #[error("flooded its output")]
    Flooded,
    #[error("answered `{0}`")]
    Refused(String),
    #[error("made the illegal move {0}")]
    Illegal(String),
    #[error("interrupted")]
    Interrupted,
}

fn quote_last(line: &str) -> String {
    if line.is_empty() {
        String::new()
    } else {
        format!(" (its last line was `{}`)", excerpt(line))
    }
}

pub(super) struct Process {
    running: Running,
    commands: SyncSender<String>,
    writer: JoinHandle<io::Result<()>>,
    lines: Receiver<Line>,
    interrupt: &'static AtomicBool,
}

impl Process {
    pub(super) fn spawn(
        command: &EngineCommand,
        interrupt: &'static AtomicBool,
    ) -> Result<Self, Fault> {
        let attempt = || {
            let (running, mut input, output) = Running::spawn(command.build())?;
            let ((commands, unwritten), (read, lines)) =
                (sync_channel::<String>(QUEUE), sync_channel(QUEUE));
            let writer = thread::Builder::new().spawn(move || {
                unwritten
                    .into_iter()
                    .try_for_each(|text| input.write_all(text.as_bytes()))
            })?;
            thread::Builder::new().spawn(move || {
                Lines::new(BufReader::new(output)).try_for_each(|line| read.send(line))
            })?;
            Ok(Self {
                running,
                commands,
                writer,
                lines,
                interrupt,
            })
        };
        attempt()
            .map_err(|cause| Fault::Unstartable(command.program().display().to_string(), cause))
    }

    /// Queues lines. If they cannot be delivered, the wait for their answer will say so.
    pub(super) fn send(&self, lines: &[String]) {
        let _ = self.commands.try_send(lines.join("\r\n") + "\r\n");
    }

    /// Waits for the first line of which `read` makes something, skipping all chatter.
    pub(super) fn expect<T>(
        &self,
        time: Duration,
        mut read: impl FnMut(&Line) -> Option<T>,
    ) -> Result<T, Fault> {
        let (began, mut bytes, mut count, mut last) = (Instant::now(), 0, 0, String::new());
        while let Some(left) = time.checked_sub(began.elapsed()) {
            if self.interrupt.load(Ordering::Relaxed) {
                return Err(Fault::Interrupted);
            }
            let line = match self.lines.recv_timeout(left.min(INTERRUPT_POLL)) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Err(self.unless_dead(Fault::Closed)),
            };
            (bytes, count) = (bytes + line.text.len(), count + 1);
            if line.is_cut || bytes > MOST_BYTES || count > MOST_LINES {
                return Err(Fault::Flooded);
            } else if let Some(answer) = read(&line) {
                return Ok(answer);
            } else if matches!(line.split().0.as_str(), "ERROR" | "UNKNOWN") {
                return Err(Fault::Refused(line.text.chars().take(200).collect()));
            } else if !line.text.is_empty() {
                last = line.text;
            }
        }
        Err(self.unless_dead(if self.writer.is_finished() {
            Fault::Deaf
        } else {
            Fault::Silent(time, last)
        }))
    }

    fn unless_dead(&self, fault: Fault) -> Fault {
        // A program that is exiting may close its output a moment before it has a status.
        thread::sleep(Duration::from_millis(10));
        self.running.kill().map_or(fault, Fault::Died)
    }
}
