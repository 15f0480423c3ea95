//! The library's one error type: what went wrong, where, and how to put it right.

use bincode::{Decode, Encode};
use std::{fmt, io, path::Path};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kinds of failure that a caller may want to tell apart.
///
/// ```
/// use evoku::{ErrorKind, game::gomoku::{Gomoku, Rule}};
///
/// let kind = Gomoku::new(99, Rule::Freestyle).unwrap_err().kind();
/// assert_eq!(kind, ErrorKind::Argument);
/// assert!(kind.is_bad_input());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument is out of range or does not fit the others.
    Argument,
    /// A config has an unknown key or an unusable value.
    Config,
    /// A move, position or game record is malformed or against the rules.
    Notation,
    /// An input file is missing or may not be read.
    Unreadable,
    /// A file is truncated or altered.
    Damaged,
    /// A file is not of the kind that was asked for.
    WrongFile,
    /// A file was written by a later release.
    Newer,
    /// Another process is using the run folder.
    Locked,
    /// Writing failed, or the operating system refused a request.
    System,
    /// A player could not start or did not answer with a legal move.
    Player,
    /// The work was asked to stop.
    Interrupted,
    /// Learning made the loss or the weights grow without bound.
    Diverged,
    /// There is no GPU, or it was lost, ran out of memory or computed wrongly.
    Device,
}

impl ErrorKind {
    /// Whether the fault lies in what the user supplied.
    pub fn is_bad_input(self) -> bool {
        !matches!(
            self,
            Self::Locked
                | Self::System
                | Self::Player
                | Self::Interrupted
                | Self::Diverged
                | Self::Device
        )
    }
}

/// A failure, shown as `file: place: problem` with the fix on a second line.
///
/// ```
/// use evoku::{Error, ErrorKind};
///
/// let error = Error::new(ErrorKind::Notation, "the column is full").at("move 7").at("line 2");
/// let message = error.fix("choose another").to_string();
/// assert_eq!(message, "line 2, move 7: the column is full\n  fix: choose another");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode, thiserror::Error)]
#[error("{0}")]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
struct Details {
    kind: ErrorKind,
    file: Option<String>,
    place: Option<String>,
    problem: String,
    fix: Option<String>,
}

impl Error {
    /// An error that states its problem.
    #[cold]
    pub fn new(kind: ErrorKind, problem: impl Into<String>) -> Self {
        let problem = problem.into();
        Self(Box::new(Details {
            kind,
            file: None,
            place: None,
            problem,
            fix: None,
        }))
    }

    pub(crate) fn argument(problem: impl Into<String>) -> Self {
        Self::new(ErrorKind::Argument, problem)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted")
    }

    /// What went wrong, without the fix that follows on a line of its own.
    pub(crate) fn first_line(&self) -> String {
        let message = self.to_string();
        message.lines().next().unwrap_or_default().to_owned()
    }

    pub(crate) fn notation(problem: impl Into<String>) -> Self {
        Self::new(ErrorKind::Notation, problem)
    }

    /// A failure to read `path`.
    pub(crate) fn reading(path: &Path, cause: &io::Error) -> Self {
        Self::new(ErrorKind::Unreadable, format!("cannot read: {cause}"))
            .in_file(path)
            .fix("check that the path names a file that you may read")
    }

    /// A failure to write to `path`.
    pub(crate) fn writing(path: &Path, cause: &io::Error) -> Self {
        let fix = match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                "free some disk space and try again"
            }
            _ => "check that the folder exists, is writable and has room",
        };
        Self::new(ErrorKind::System, format!("cannot write: {cause}"))
            .in_file(path)
            .fix(fix)
    }

    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The same failure, counted as another kind.
    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn place(&self) -> Option<&str> {
        self.0.place.as_deref()
    }

    /// Names the file, unless one is named already.
    pub(crate) fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0
            .file
            .get_or_insert_with(|| file.as_ref().display().to_string());
        self
    }

    /// Names the place, such as `line 3`, in front of any narrower place named already.
    pub fn at(mut self, place: impl fmt::Display) -> Self {
        self.0.place = Some(match self.0.place.take() {
            Some(narrower) => format!("{place}, {narrower}"),
            None => place.to_string(),
        });
        self
    }

    /// Names another place than the one named so far.
    pub(crate) fn instead_at(mut self, place: &str) -> Self {
        self.0.place = Some(place.to_owned());
        self
    }

    /// Makes this the fault of a config key. A file that the key named becomes part of the problem, so
    /// that the config's own file and line can come first.
    pub(crate) fn under(mut self, key: &str) -> Self {
        for context in [self.0.place.take(), self.0.file.take()]
            .into_iter()
            .flatten()
        {
            self.0.problem = format!("{context}: {}", self.0.problem);
        }
        self.at(key)
    }

    /// Says what the user can do about it.
    #[cold]
    pub fn fix(mut self, fix: impl Into<String>) -> Self {
        self.0.fix = Some(fix.into());
        self
    }
}

impl fmt::Display for Details {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for context in [&self.file, &self.place].into_iter().flatten() {
            write!(f, "{}: ", printable(context))?;
        }
        f.write_str(&printable(&self.problem))?;
        match &self.fix {
            Some(fix) => write!(f, "\n  fix: {}", printable(fix)),
            None => Ok(()),
        }
    }
}

/// Messages quote users' files, whose control characters must not reach a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { '\u{fffd}' } else { c })
        .collect()
}

/// The start of `text`, short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 40;
    let mut start: String = text.chars().take(LONGEST).collect();
    if start.len() < text.len() {
        start.push('…');
    }
    start
}

/// A path as one word of a command that the user may paste.
pub(crate) fn shell_path(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with('-') {
        shell_word(&format!("./{text}"))
    } else {
        shell_word(&text)
    }
}

/// Any text as one word of a command that the user may paste.
pub(crate) fn shell_word(text: &str) -> String {
    let text = printable(text);
    if cfg!(windows) {
        format!("\"{text}\"")
    } else {
        shell_words::quote(&text).into_owned()
    }
}
