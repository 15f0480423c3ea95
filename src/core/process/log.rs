//! What an engine said: the end of its standard error, and on request a file of every line.

use super::command::EngineCommand;
use crate::{Error, Result, core::error::printable};
use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::Instant,
};

/// A message quotes this many lines of standard error, and this many characters of each.
const QUOTED_LINES: usize = 4;
const QUOTED_LENGTH: usize = 200;
/// A file ends here, so that an engine that floods its output cannot fill the disk.
const MAX_FILE_BYTES: usize = 256 << 20;

/// The log of one process.
pub(super) struct EngineLog {
    pub last_errors: Vec<String>,
    /// Whether every line could be written.
    pub written: Result<()>,
    file: Option<(File, PathBuf)>,
    length: usize,
    began: Instant,
}

impl EngineLog {
    pub(super) fn new(command: &EngineCommand) -> Result<Self> {
        let create =
            |folder| create(folder, command).map_err(|cause| Error::writing(folder, &cause));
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
    pub(super) fn add(&mut self, mark: char, line: &str) {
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
fn create(folder: &Path, command: &EngineCommand) -> io::Result<(File, PathBuf)> {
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
