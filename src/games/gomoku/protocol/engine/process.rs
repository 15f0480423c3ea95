//! An engine's pipes. A thread serves each, so that nothing the engine does can block a match.

use super::{
    command::EngineCommand,
    running::{Pipes, RunningChild},
};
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

/// An engine that prints more lines or bytes than this before one reply has flooded its output.
const MAX_LINES: usize = 100_000;
const MAX_BYTES: usize = 8 << 20;
/// How many messages may wait for or from each pipe.
const QUEUE_LENGTH: usize = 64;
/// How often a wait checks whether the user has interrupted the match.
const INTERRUPT_POLL: Duration = Duration::from_millis(50);
/// A program that is exiting may close its output this long before it has a status.
const EXIT_DELAY: Duration = Duration::from_millis(10);
/// How many characters of an `ERROR` or `UNKNOWN` reply are quoted.
const MAX_REFUSAL_LENGTH: usize = 200;

/// What an engine did wrong.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("cannot start `{0}`: {1}")]
    CannotStart(String, io::Error),
    #[error("timed out: no answer within {0:?}{last}", last = quote_last(.1))]
    TimedOut(Duration, String),
    #[error("died ({0})")]
    Died(ExitStatus),
    #[error("closed its output")]
    OutputClosed,
    #[error("stopped reading its input")]
    InputClosed,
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

/// A running engine that takes lines and gives lines. Dropping it kills the engine.
pub(super) struct Process {
    child: RunningChild,
    commands: SyncSender<String>,
    /// The thread that writes the commands. It ends early if the engine closes its input.
    writer: JoinHandle<io::Result<()>>,
    lines: Receiver<Line>,
    interrupt: &'static AtomicBool,
}

impl Process {
    pub(super) fn spawn(
        command: &EngineCommand,
        interrupt: &'static AtomicBool,
    ) -> Result<Self, Fault> {
        Self::try_spawn(command, interrupt).map_err(|cause| {
            let program = command.program().display().to_string();
            Fault::CannotStart(program, cause)
        })
    }

    fn try_spawn(command: &EngineCommand, interrupt: &'static AtomicBool) -> io::Result<Self> {
        let (child, Pipes { mut input, output }) = RunningChild::spawn(command.build())?;

        let (commands, command_receiver) = sync_channel::<String>(QUEUE_LENGTH);
        let writer = thread::Builder::new().spawn(move || {
            for text in command_receiver {
                input.write_all(text.as_bytes())?;
            }
            Ok(())
        })?;

        let (line_sender, lines) = sync_channel(QUEUE_LENGTH);
        thread::Builder::new().spawn(move || {
            for line in Lines::new(BufReader::new(output)) {
                if line_sender.send(line).is_err() {
                    break;
                }
            }
        })?;

        Ok(Self {
            child,
            commands,
            writer,
            lines,
            interrupt,
        })
    }

    /// Queues lines. If they cannot be delivered, the wait for their answer will say so.
    pub(super) fn send(&self, lines: &[String]) {
        let _ = self.commands.try_send(lines.join("\r\n") + "\r\n");
    }

    /// Waits up to `time` for the first line that `read` accepts. Other lines, such as `MESSAGE`
    /// and `DEBUG`, are skipped.
    pub(super) fn wait_for<T>(
        &self,
        time: Duration,
        mut read: impl FnMut(&Line) -> Option<T>,
    ) -> Result<T, Fault> {
        let began = Instant::now();
        let mut byte_count = 0;
        let mut line_count = 0;
        let mut last_line = String::new();

        while let Some(left) = time.checked_sub(began.elapsed()) {
            if self.interrupt.load(Ordering::Relaxed) {
                return Err(Fault::Interrupted);
            }
            let line = match self.lines.recv_timeout(left.min(INTERRUPT_POLL)) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(self.kill_and_diagnose(Fault::OutputClosed));
                }
            };

            byte_count += line.text.len();
            line_count += 1;
            if line.is_cut || byte_count > MAX_BYTES || line_count > MAX_LINES {
                return Err(Fault::Flooded);
            }
            if let Some(answer) = read(&line) {
                return Ok(answer);
            }
            let (word, _) = line.split();
            if word == "ERROR" || word == "UNKNOWN" {
                let refusal = line.text.chars().take(MAX_REFUSAL_LENGTH).collect();
                return Err(Fault::Refused(refusal));
            }
            if !line.text.is_empty() {
                last_line = line.text;
            }
        }

        let fault = if self.writer.is_finished() {
            Fault::InputClosed
        } else {
            Fault::TimedOut(time, last_line)
        };
        Err(self.kill_and_diagnose(fault))
    }

    /// Kills the engine. If it had already died, that is the real fault, and `symptom` is dropped.
    fn kill_and_diagnose(&self, symptom: Fault) -> Fault {
        thread::sleep(EXIT_DELAY);
        match self.child.kill() {
            Some(status) => Fault::Died(status),
            None => symptom,
        }
    }
}
