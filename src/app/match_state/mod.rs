//! The file of `--state`, from which a match that was stopped or killed goes on.
//!
//! It is a journal: a line of the match's terms, then a line for each pair of games, in the order
//! of play. Nothing is ever rewritten, so a kill can tear only the last line, which is dropped.

mod lines;
mod terms;

pub(crate) use lines::{LineWriter, StateReader};
pub(crate) use terms::Terms;

use crate::{Error, ErrorKind, Result, core::arena::PairResult};
use std::{
    fs::{File, TryLockError},
    io::{self, BufReader, Seek, SeekFrom, Write},
    ops::ControlFlow,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

/// A line survives a kill once it is written, but a power cut only once it is synced.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

/// A match's state, open for more results. No other process can use it meanwhile.
pub(crate) struct StateFile {
    path: PathBuf,
    file: File,
    writer: LineWriter,
    last_sync: Instant,
}

impl StateFile {
    /// Opens the state of the match with these terms, or starts it, and hands its results to
    /// `take`. If that breaks, the match needs no more, and there is no file to add to.
    pub(crate) fn open(
        path: &Path,
        terms: &Terms,
        take: &mut dyn FnMut(PairResult) -> ControlFlow<()>,
    ) -> Result<Option<Self>> {
        let file = open_locked(path)?;
        let writing = |cause| Error::writing(path, &cause);
        let mut state = Self {
            path: path.to_owned(),
            file,
            writer: LineWriter::default(),
            last_sync: Instant::now(),
        };
        if state.file.metadata().map_err(writing)?.len() == 0 {
            let heading = state.writer.heading(terms);
            state.write(&heading).map_err(writing)?;
            return Ok(Some(state));
        }

        let in_file = |error: Error| error.in_file(path);
        let (mut reader, saved) = StateReader::new(BufReader::new(&state.file)).map_err(in_file)?;
        terms.check_same(&saved).map_err(in_file)?;
        while let Some(pair) = reader.next_pair().map_err(in_file)? {
            if take(pair).is_break() {
                return Ok(None);
            }
        }
        let (length, writer) = reader.finish();
        state.writer = writer;
        state.file.set_len(length).map_err(writing)?;
        state.file.seek(SeekFrom::End(0)).map_err(writing)?;
        Ok(Some(state))
    }

    pub(crate) fn add(&mut self, pair: &PairResult) -> Result<()> {
        let line = self.writer.pair(pair);
        self.write(&line)
            .map_err(|cause| Error::writing(&self.path, &cause))
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.file.write_all(text.as_bytes())?;
        if self.last_sync.elapsed() >= SYNC_INTERVAL {
            self.file.sync_data()?;
            self.last_sync = Instant::now();
        }
        Ok(())
    }
}

/// The terms that a file holds, if it holds any. [`StateFile::open`] says what is wrong if not.
pub(crate) fn saved_terms(path: &Path) -> Option<Terms> {
    // Opening a pipe would wait for ever.
    let file = path.is_file().then(|| File::open(path).ok())??;
    let (_, terms) = StateReader::new(BufReader::new(file)).ok()?;
    Some(terms)
}

fn open_locked(path: &Path) -> Result<File> {
    let unusable = |problem: String| {
        Error::argument(problem)
            .in_file(path)
            .fix("give --state a file in a folder that you may write to")
    };
    // Opening a pipe would wait for ever, and a device has no end to add to.
    if path.exists() && !path.is_file() {
        return Err(unusable("this is not a file".to_owned()));
    }
    // Not in append mode, in which Windows cannot cut a torn line off. `open` leaves the position
    // at the end instead.
    let file = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
        .map_err(|cause| unusable(format!("cannot open: {cause}")))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(cause)) => Err(Error::writing(path, &cause)),
        Err(TryLockError::WouldBlock) => Err(Error::new(
            ErrorKind::Locked,
            "another evoku process is playing this match",
        )
        .in_file(path)
        .fix("wait for it to finish, or stop it")),
    }
}
