//! Flags that are spelt alike and have nothing to do with each other.
//!
//! Where a command lacks one of them, clap would suggest the other, which does something else.

use crate::Error;
use clap::error::{ContextKind, ContextValue, ErrorKind};

/// Each flag, and why a command may lack it.
const LOOKALIKES: [(&str, &str); 2] = [
    (
        "--threads",
        "leave it out: the command has no work to share among threads",
    ),
    (
        "--threats",
        "leave it out; for training, write --set search.threats=true",
    ),
];

/// A better error than clap's, if that is about one of these flags.
pub(super) fn explain(error: &clap::Error) -> Option<Error> {
    let Some(ContextValue::String(argument)) = error.get(ContextKind::InvalidArg) else {
        return None;
    };
    let (flag, fix) = LOOKALIKES.iter().find(|(flag, _)| flag == argument)?;
    let is_unknown = error.kind() == ErrorKind::UnknownArgument;
    is_unknown.then(|| Error::argument(format!("this command has no {flag}")).fix(*fix))
}
