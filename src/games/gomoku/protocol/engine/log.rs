//! What an engine said: the end of its standard error, and on request a file of every line.

use crate::{Error, Result, core::error::printable};
use std::{
    collections::VecDeque,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Instant,
};

/// A message quotes this many lines of standard error, and this many characters of each.
const QUOTED_LINES: usize = 4;
const QUOTED_LENGTH: usize = 200;
/// A file ends here, so that an engine that floods its output cannot fill the disk.
const MAX_FILE_BYTES: usize = 256 << 20;

/// Which way a line went.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channel {
    Input,
    Output,
    Errors,
}

/// The log of one process, shared by the threads that serve its pipes.
pub(super) struct Log(Mutex<Contents>);

struct Contents {
    last_errors: VecDeque<String>,
    file: Option<LogFile>,
    /// Why the file could not be written.
    failure: Option<Error>,
}

struct LogFile {
    file: File,
    path: PathBuf,
    began: Instant,
    length: usize,
}

impl Log {
    /// A log for the `command` that runs `program`, with a new file if there is a `folder`.
    pub(super) fn new(folder: Option<&Path>, program: &Path, command: &str) -> Result<Self> {
        let create = |folder| {
            LogFile::create(folder, program, command)
                .map_err(|cause| Error::writing(folder, &cause))
        };
        Ok(Self(Mutex::new(Contents {
            last_errors: VecDeque::new(),
            file: folder.map(create).transpose()?,
            failure: None,
        })))
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn add(&self, channel: Channel, line: &str) {
        if line.is_empty() {
            return;
        }
        let contents = &mut *self.contents();
        if channel == Channel::Errors {
            if contents.last_errors.len() == QUOTED_LINES {
                contents.last_errors.pop_front();
            }
            let start = line.chars().take(QUOTED_LENGTH).collect();
            contents.last_errors.push_back(start);
        }
        if let Some(file) = &mut contents.file
            && let Err(cause) = file.add(channel, line)
        {
            contents.failure = Some(Error::writing(&file.path, &cause));
        }
    }

    /// Fails if a line could not be written.
    pub(super) fn check(&self) -> Result<()> {
        self.contents().failure.clone().map_or(Ok(()), Err)
    }

    /// The end of the standard error, as one line.
    pub(super) fn last_errors(&self) -> String {
        self.contents().last_errors.make_contiguous().join(" | ")
    }
}

impl LogFile {
    /// Creates `PROGRAM-N.log`, with the first number that is free.
    fn create(folder: &Path, program: &Path, command: &str) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let name = program.file_stem().unwrap_or_default().to_string_lossy();
        let mut number = 0;
        loop {
            number += 1;
            let path = folder.join(format!("{name}-{number}.log"));
            let mut file = match File::create_new(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => continue,
                created => created?,
            };
            writeln!(file, "# {}", printable(command))?;
            return Ok(Self {
                file,
                path,
                began: Instant::now(),
                length: 0,
            });
        }
    }

    fn add(&mut self, channel: Channel, line: &str) -> io::Result<()> {
        if self.length >= MAX_FILE_BYTES {
            return Ok(());
        }
        let mark = match channel {
            Channel::Input => '>',
            Channel::Output => '<',
            Channel::Errors => '!',
        };
        let seconds = self.began.elapsed().as_secs_f64();
        let mut text = format!("{seconds:9.3} {mark} {}\n", printable(line));
        self.length += text.len();
        if self.length >= MAX_FILE_BYTES {
            text += "# The log has reached its limit, and ends here.\n";
        }
        self.file.write_all(text.as_bytes())
    }
}
