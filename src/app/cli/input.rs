//! Lines from whoever is at the keyboard, or from a pipe.

use crate::{Error, ErrorKind, Result};
use std::io::{self, BufRead, IsTerminal, Read, Write};

/// The rest of a longer line is dropped, so that endless input cannot fill the memory.
const LONGEST_LINE: u64 = 4096;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// The next line without its padding, or `None` at the end of input. Only a person sees the prompt.
pub(super) fn line(prompt: &str) -> Result<Option<String>> {
    let mut input = io::stdin().lock();
    if input.is_terminal() {
        let _ = write!(io::stderr(), "{prompt}");
    }
    let unreadable = |cause| {
        Error::new(ErrorKind::System, format!("cannot read: {cause}")).in_file("standard input")
    };

    let mut bytes = Vec::new();
    let length = (&mut input)
        .take(LONGEST_LINE)
        .read_until(b'\n', &mut bytes)
        .map_err(unreadable)?;
    if length == 0 {
        return Ok(None);
    }
    if bytes.len() as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').map_err(unreadable)?;
    }

    let text = String::from_utf8_lossy(&bytes);
    let trimmed = text.trim_matches(|c: char| c.is_whitespace() || c == BYTE_ORDER_MARK);
    Ok(Some(trimmed.to_owned()))
}
