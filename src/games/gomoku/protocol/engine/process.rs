//! An engine's pipes. A thread serves each, so that nothing the engine does can block a match.

use super::{
    command::EngineCommand,
    log::{Channel, Log},
    reply::Reply,
    running::{Pipes, RunningChild},
};
use crate::{
    core::{arena::Stopwatch, error::excerpt},
    games::gomoku::protocol::lines::{Line, Lines},
};
use std::{
    io::{self, BufReader, Write},
    process::ExitStatus,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

/// An engine that prints more lines or bytes than this before one reply has flooded its output.
const MAX_LINES: usize = 100_000;
const MAX_BYTES: usize = 8 << 20;
/// How many messages may wait for or from each pipe.
const QUEUE_LENGTH: usize = 64;
/// How often a wait checks whether the user has interrupted the match.
const INTERRUPT_POLL: Duration = Duration::from_millis(50);
/// How often a wait for the end of a process or a pipe looks again.
const EXIT_POLL: Duration = Duration::from_millis(2);
/// A program that is exiting may close its output this long before it has a status, and its last
/// words may take as long to be read.
const EXIT_DELAY: Duration = Duration::from_millis(250);

/// What an engine did wrong.
#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("timed out: no answer within {0:?}{last}", last = quote_last(.1))]
    TimedOut(Duration, String),
    #[error("died ({0}){last}", last = quote_last(.1))]
    Died(ExitStatus, String),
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
    /// `None` once the engine's input is closed.
    commands: Option<SyncSender<String>>,
    /// The thread that writes the commands. It ends early if the engine closes its input.
    writer: JoinHandle<io::Result<()>>,
    lines: Receiver<Line>,
    /// The thread that reads the standard error.
    error_reader: JoinHandle<()>,
    pub log: Arc<Log>,
    interrupt: &'static AtomicBool,
}

impl Process {
    pub(super) fn spawn(
        command: &EngineCommand,
        log: Log,
        interrupt: &'static AtomicBool,
    ) -> io::Result<Self> {
        let log = Arc::new(log);
        let (child, pipes) = RunningChild::spawn(command.build()?)?;
        let Pipes {
            mut input,
            output,
            errors,
        } = pipes;

        let (commands, command_receiver) = sync_channel::<String>(QUEUE_LENGTH);
        let writer = thread::Builder::new().spawn(move || {
            for text in command_receiver {
                input.write_all(text.as_bytes())?;
            }
            Ok(())
        })?;

        let (line_sender, lines) = sync_channel(QUEUE_LENGTH);
        let output_log = log.clone();
        thread::Builder::new().spawn(move || {
            for line in Lines::new(BufReader::new(output)) {
                output_log.add(Channel::Output, &line.text);
                if line_sender.send(line).is_err() {
                    break;
                }
            }
        })?;

        let error_log = log.clone();
        let error_reader = thread::Builder::new().spawn(move || {
            for line in Lines::new(BufReader::new(errors)) {
                error_log.add(Channel::Errors, &line.text);
            }
        })?;

        Ok(Self {
            child,
            commands: Some(commands),
            writer,
            lines,
            error_reader,
            log,
            interrupt,
        })
    }

    /// Queues lines. If they cannot be delivered, the wait for their answer will say so.
    pub(super) fn send(&self, lines: &[String]) {
        for line in lines {
            self.log.add(Channel::Input, line);
        }
        if let Some(commands) = &self.commands {
            let _ = commands.try_send(lines.join("\r\n") + "\r\n");
        }
    }

    /// Closes the engine's input, once the queued lines are written.
    pub(super) fn close_input(&mut self) {
        self.commands = None;
    }

    /// Waits up to `time` for the first reply that `read` accepts, and skips the others.
    pub(super) fn wait_for<T>(
        &self,
        time: Duration,
        mut read: impl FnMut(Reply) -> Option<T>,
    ) -> Result<T, Fault> {
        let stopwatch = Stopwatch::start();
        let mut byte_count = 0;
        let mut line_count = 0;
        let mut last_line = String::new();

        while let Some(left) = time.checked_sub(stopwatch.elapsed()) {
            if self.is_interrupted() {
                return Err(Fault::Interrupted);
            }
            let line = match self.lines.recv_timeout(left.min(INTERRUPT_POLL)) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => {
                    self.wait_until(EXIT_DELAY, || self.child.has_exited());
                    return Err(self.kill_and_diagnose(Fault::OutputClosed, last_line));
                }
            };

            byte_count += line.text.len();
            line_count += 1;
            if line.is_cut || byte_count > MAX_BYTES || line_count > MAX_LINES {
                return Err(Fault::Flooded);
            }
            if let Some(answer) = read(Reply::of(&line)) {
                return Ok(answer);
            }
            if !line.text.is_empty() {
                last_line = line.text;
            }
        }

        let fault = if self.writer.is_finished() {
            Fault::InputClosed
        } else {
            Fault::TimedOut(time, last_line.clone())
        };
        Err(self.kill_and_diagnose(fault, last_line))
    }

    /// Waits up to `time` for the engine to exit by itself. Returns whether it overstayed that.
    pub(super) fn outlasts(&self, time: Duration) -> bool {
        let has_exited = || {
            // An engine whose output is not read could not finish.
            self.lines.try_iter().take(MAX_LINES).for_each(drop);
            self.child.has_exited()
        };
        !self.wait_until(time, || has_exited() || self.is_interrupted())
    }

    /// Kills the engine, and returns the end of its standard error.
    pub(super) fn last_words(&self) -> String {
        self.child.kill();
        self.wait_until(EXIT_DELAY, || self.error_reader.is_finished());
        self.log.last_errors()
    }

    fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    /// Returns whether the condition came true in time.
    fn wait_until(&self, time: Duration, condition: impl Fn() -> bool) -> bool {
        let stopwatch = Stopwatch::start();
        while !condition() {
            if stopwatch.elapsed() >= time {
                return false;
            }
            thread::sleep(EXIT_POLL);
        }
        true
    }

    /// Kills the engine. If it had already died, that is the real fault, and `symptom` is dropped.
    fn kill_and_diagnose(&self, symptom: Fault, last_line: String) -> Fault {
        match self.child.kill() {
            Some(status) => Fault::Died(status, last_line),
            None => symptom,
        }
    }
}
