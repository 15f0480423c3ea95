//! Outside engines as child processes that take lines and give lines, whatever their protocol.
//!
//! A thread serves each of a process's pipes, so that nothing the engine does can block a match.

mod child;
mod command;
mod pool;

pub(crate) use child::kill_engines;
pub(crate) use command::EngineCommand;
pub(crate) use pool::{EngineProtocol, Lease};

use crate::{
    Error, Result,
    core::{
        arena::{Stopwatch, check_interrupt},
        error::{excerpt, printable},
        parallel::lock,
        search::Stopper,
        text::{TextLine, read_lines},
    },
};
use child::RunningChild;
use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitStatus,
    sync::{
        Arc, Mutex,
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
/// How often a wait checks whether the user has interrupted the match, or stopped the move.
const INTERRUPT_POLL: Duration = Duration::from_millis(50);
/// How often a wait for the end of a process or a pipe looks again.
const EXIT_POLL: Duration = Duration::from_millis(2);
/// A program that is exiting may close its output this long before it has a status, and its last
/// words may take as long to be read.
const EXIT_DELAY: Duration = Duration::from_millis(250);
/// A message quotes this many lines of standard error, and this many characters of each.
const QUOTED_LINES: usize = 4;
const QUOTED_LENGTH: usize = 200;
/// A log file ends here, so that an engine that floods its output cannot fill the disk.
const MAX_FILE_BYTES: usize = 256 << 20;
const MORE_START_TIME: &str = "if it needs longer to load, allow more --start-time in pit, rank and \
                               tune, or name it anywhere as 'engine:start-time=20s COMMAND'";

/// What an engine did wrong. The text with a timeout or a death quotes its last line, if any.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("timed out: no answer within {0:?}{1}")]
    TimedOut(Duration, String),
    #[error("died ({0}){1}")]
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

impl Fault {
    /// The fix for an engine that has never made a move.
    pub(crate) fn advice(&self) -> String {
        let advice = match self {
            Self::TimedOut(..) => "give it more --time-margin if it is only slow",
            _ => {
                "check that it runs by hand, and name any folder that it needs as in \
                  'engine:dir=FOLDER COMMAND'"
            }
        };
        format!("{advice}; --engine-log DIR in pit, rank and tune saves all that it says")
    }
}

/// A running engine. Dropping it kills the engine.
pub(crate) struct Process {
    /// What started it.
    command: Arc<EngineCommand>,
    /// Whether it has been asked to play since it last began a game.
    pub is_used: bool,
    /// Lines are held back until then.
    pub ready_at: Instant,
    child: RunningChild,
    /// `None` once the engine's input is closed.
    input: Option<SyncSender<String>>,
    /// It ends early if the engine closes its input.
    writer: JoinHandle<io::Result<()>>,
    output: Receiver<TextLine>,
    error_reader: JoinHandle<()>,
    log: Arc<Mutex<EngineLog>>,
}

impl Process {
    pub(crate) fn start(command: &Arc<EngineCommand>) -> Result<Self> {
        let log = Arc::new(Mutex::new(EngineLog::new(command)?));
        Self::spawn(command, log)
            .map_err(|cause| command.cannot_start(&cause).in_file(&command.name))
    }

    fn spawn(command: &Arc<EngineCommand>, log: Arc<Mutex<EngineLog>>) -> io::Result<Self> {
        let (its_input, mut stdin) = io::pipe()?;
        let (stdout, its_output) = io::pipe()?;
        let (stderr, its_errors) = io::pipe()?;
        let child = RunningChild::spawn(
            command
                .build()?
                .stdin(its_input)
                .stdout(its_output)
                .stderr(its_errors),
        )?;

        let (input, queued) = sync_channel::<String>(QUEUE_LENGTH);
        let write = move || {
            queued
                .iter()
                .try_for_each(|text| stdin.write_all(text.as_bytes()))
        };
        let logged = |mark, pipe| {
            let log = log.clone();
            read_lines(pipe).inspect(move |line| lock(&log).add(mark, &line.text))
        };
        let (sender, output) = sync_channel(QUEUE_LENGTH);
        let mut answers = logged('<', stdout);
        let errors = logged('!', stderr);
        thread::Builder::new().spawn(move || answers.try_for_each(|line| sender.send(line)))?;
        Ok(Self {
            command: command.clone(),
            is_used: false,
            ready_at: Instant::now(),
            child,
            input: Some(input),
            writer: thread::Builder::new().spawn(write)?,
            output,
            error_reader: thread::Builder::new().spawn(move || errors.for_each(drop))?,
            log,
        })
    }

    /// Queues lines. If they cannot be delivered, the wait for their answer will say so.
    pub(crate) fn send(&self, lines: &[String]) {
        thread::sleep(self.ready_at.saturating_duration_since(Instant::now()));
        for line in lines {
            lock(&self.log).add('>', line);
        }
        if let Some(input) = &self.input {
            let _ = input.try_send(lines.join("\r\n") + "\r\n");
        }
    }

    /// Waits up to `time` for the first line that `read` accepts, and skips the others.
    pub(crate) fn wait_for<T>(
        &self,
        time: Duration,
        read: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Fault> {
        self.wait_or_stop(time, None, "", read)
    }

    /// Like [`Self::wait_for`], and sends `stop_line` once if the stopper comes due meanwhile.
    pub(crate) fn wait_or_stop<T>(
        &self,
        time: Duration,
        mut stopper: Option<&Stopper>,
        stop_line: &str,
        mut read: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Fault> {
        let stopwatch = Stopwatch::start();
        let mut byte_count = 0;
        let mut line_count = 0;
        let mut last_line = String::new();

        let symptom = loop {
            let Some(left) = time.checked_sub(stopwatch.elapsed()) else {
                if self.writer.is_finished() {
                    break Fault::InputClosed;
                }
                break Fault::TimedOut(time, last_line.clone());
            };
            if self.command.is_interrupted() {
                return Err(Fault::Interrupted);
            }
            if stopper.take_if(|stopper| stopper.is_due()).is_some() {
                self.send(&[stop_line.to_owned()]);
            }
            let line = match self.output.recv_timeout(left.min(INTERRUPT_POLL)) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => {
                    wait_until(EXIT_DELAY, || self.child.has_exited());
                    break Fault::OutputClosed;
                }
            };

            byte_count += line.text.len();
            line_count += 1;
            if line.is_cut || byte_count > MAX_BYTES || line_count > MAX_LINES {
                return Err(Fault::Flooded);
            }
            if let Some(answer) = read(&line.text) {
                return Ok(answer);
            }
            if !line.text.is_empty() {
                last_line = format!(" (its last line was `{}`)", excerpt(&line.text));
            }
        };
        // If it had died already, that is the real fault.
        let status = self.child.kill();
        Err(status.map_or(symptom, |status| Fault::Died(status, last_line)))
    }

    /// Fails if the log could not be written.
    pub(crate) fn check_log(&self) -> Result<()> {
        lock(&self.log).written.clone()
    }

    /// Kills the engine, and describes its fault with whatever it wrote on standard error. It fails
    /// after an interruption, as a signal to all processes may have reached the engine first.
    pub(crate) fn account_of(&self, fault: &Fault) -> Result<String> {
        self.child.kill();
        wait_until(EXIT_DELAY, || self.error_reader.is_finished());
        check_interrupt(self.command.interrupt)?;
        Ok(match lock(&self.log).last_errors.join(" | ").as_str() {
            "" => fault.to_string(),
            words => format!("{fault}; its stderr ends `{words}`"),
        })
    }

    /// The error for a fault in answer to `asked`, before any game. That is never a forfeit.
    pub(crate) fn failed_to_start(&self, asked: &str, fault: &Fault) -> Error {
        let fix = match fault {
            Fault::TimedOut(..) => MORE_START_TIME,
            _ => &format!("check that it supports this board size; {}", fault.advice()),
        };
        match self.account_of(fault) {
            Ok(account) => Error::argument(format!("asked to {asked}, it {account}"))
                .in_file(&self.command.name)
                .fix(fix),
            Err(interrupted) => interrupted,
        }
    }

    /// Waits up to `time` for the engine to exit by itself. Returns whether it overstayed that.
    fn outlasts(&self, time: Duration) -> bool {
        !wait_until(time, || {
            // An engine whose output is not read could not finish.
            self.output.try_iter().take(MAX_LINES).for_each(drop);
            self.child.has_exited() || self.command.is_interrupted()
        })
    }
}

/// Returns whether the condition came true in time.
fn wait_until(time: Duration, condition: impl Fn() -> bool) -> bool {
    let stopwatch = Stopwatch::start();
    while !condition() {
        if stopwatch.elapsed() >= time {
            return false;
        }
        thread::sleep(EXIT_POLL);
    }
    true
}

/// What an engine said: the end of its standard error, and on request a file of every line.
struct EngineLog {
    last_errors: Vec<String>,
    /// Whether every line could be written.
    written: Result<()>,
    file: Option<(File, PathBuf)>,
    length: usize,
    began: Instant,
}

impl EngineLog {
    fn new(command: &EngineCommand) -> Result<Self> {
        let create =
            |folder| create_log(folder, command).map_err(|cause| Error::writing(folder, &cause));
        let folder = command.options.log_folder.as_deref();
        Ok(Self {
            last_errors: Vec::new(),
            written: Ok(()),
            file: folder.map(create).transpose()?,
            length: 0,
            began: Instant::now(),
        })
    }

    /// Notes a line that the engine was sent (`>`), answered (`<`) or gave as an error (`!`).
    fn add(&mut self, mark: char, line: &str) {
        if line.is_empty() {
            return;
        }
        if mark == '!' {
            self.last_errors.push(format!("{line:.QUOTED_LENGTH$}"));
            if self.last_errors.len() > QUOTED_LINES {
                self.last_errors.remove(0);
            }
        }
        if let Some((file, path)) = &mut self.file
            && self.length < MAX_FILE_BYTES
        {
            let seconds = self.began.elapsed().as_secs_f64();
            let mut text = format!("{seconds:9.3} {mark} {}\n", printable(line));
            self.length += text.len();
            if self.length >= MAX_FILE_BYTES {
                text += "# The log has reached its limit, and ends here.\n";
            }
            if let Err(cause) = file.write_all(text.as_bytes()) {
                self.written = Err(Error::writing(path, &cause));
            }
        }
    }
}

/// Creates `PROGRAM-N.log`, with the first number that is free.
fn create_log(folder: &Path, command: &EngineCommand) -> io::Result<(File, PathBuf)> {
    fs::create_dir_all(folder)?;
    let name = command.program.file_stem().unwrap_or_default().display();
    let mut number = 0;
    loop {
        number += 1;
        let path = folder.join(format!("{name}-{number}.log"));
        let mut file = match File::create_new(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => continue,
            created => created?,
        };
        writeln!(file, "# {}", printable(&command.name))?;
        return Ok((file, path));
    }
}
