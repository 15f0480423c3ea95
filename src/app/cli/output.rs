//! Results on stdout and notes on stderr, without the panic of `println!` on a closed pipe.

pub(super) use crate::core::error::shell_path;

use super::host::Host;
use crate::{
    Error, Result,
    core::{arena::Tally, text::align},
};
use serde_json::Value;
use std::{
    fmt::Display,
    io::{self, Write},
};

/// What a command returns. The command line prints it, and Python gets it as a value.
pub(super) struct Answer {
    /// An object for `--json`, a string for people, or null if there is nothing left to print.
    pub content: Value,
    /// A command may have a result and still fail, as an interrupted match does.
    pub ending: Result<()>,
}

impl Answer {
    pub(super) fn json(content: Value) -> Self {
        let ending = Ok(());
        Self { content, ending }
    }

    pub(super) fn text(text: impl Display) -> Self {
        Self::json(text.to_string().into())
    }

    /// One or the other, as `--json` chooses.
    pub(super) fn new(wants_json: bool, json: Value, text: impl Display) -> Self {
        if wants_json {
            Self::json(json)
        } else {
            Self::text(text)
        }
    }

    /// Like [`Self::new`], for a summary that people want even with `--json`. They then get it as a
    /// note.
    pub(super) fn summary(wants_json: bool, json: Value, text: impl Display) -> Self {
        if wants_json {
            note(&text);
        }
        Self::new(wants_json, json, text)
    }

    /// Makes the command end with `ending` once the result is printed.
    pub(super) fn then(self, ending: Result<()>) -> Self {
        Self { ending, ..self }
    }

    pub(super) fn print(self) -> Result<()> {
        match self.content {
            Value::Null => {}
            Value::String(text) => result(text)?,
            object => result(object)?,
        }
        self.ending
    }
}

/// The answer of a command that prints as it goes.
impl From<()> for Answer {
    fn from((): ()) -> Self {
        Self::json(Value::Null)
    }
}

/// Prints a line on stdout. A closed pipe is no error, so that `evoku ... | head` works.
pub(super) fn result(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::writing("standard output".as_ref(), &cause))
        }
        _ => Ok(()),
    }
}

/// Prints a line on stderr.
pub(super) fn note(text: impl Display) {
    match Host::current() {
        Some(host) => (host.note)(&text.to_string()),
        // With stderr gone there is nobody left to tell.
        None => _ = writeln!(io::stderr(), "{text}"),
    }
}

pub(super) fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

/// `1234567` as `1,234,567`.
pub(super) fn count(number: impl Into<u128>) -> String {
    let digits = number.into().to_string();
    let groups: Vec<_> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .map(String::from_utf8_lossy)
        .collect();
    groups.join(",")
}

/// Rows of cells as lines, with every column keeping left.
pub(super) fn table(rows: &[Vec<String>]) -> String {
    align(rows, usize::MAX)
}

/// A score with its 95% confidence interval.
pub(super) fn score(tally: &Tally) -> String {
    let (low, high) = tally.interval();
    format!("{:.3} (95%: {low:.3} to {high:.3})", tally.score())
}

/// The JSON object `others`, with the fields that describe any match's result added.
pub(super) fn with_tally(mut others: Value, tally: &Tally) -> Value {
    let (low, high) = tally.interval();
    others["wins"] = tally.wins().into();
    others["draws"] = tally.draws().into();
    others["losses"] = tally.losses().into();
    others["score"] = tally.score().into();
    others["score_low"] = low.into();
    others["score_high"] = high.into();
    others["distinct_games"] = tally.distinct_games().into();
    others
}
