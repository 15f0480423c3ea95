//! Lines from whoever is at the keyboard, or from a pipe.

use crate::{Error, ErrorKind, Result};
use std::io::{self, BufRead, IsTerminal, Read, Write};

const LONGEST_LINE: u64 = 4096;

/// The next line without its padding, or `None` at the end of input. Only a person sees the prompt.
pub(super) fn line(prompt: &str) -> Result<Option<String>> {
    let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
    if input.is_terminal() {
        let _ = write!(io::stderr(), "{prompt}");
    }
    let unreadable = |cause| {
        Error::new(ErrorKind::System, format!("cannot read: {cause}")).in_file("standard input")
    };
    if (&mut input)
        .take(LONGEST_LINE)
        .read_until(b'\n', &mut bytes)
        .map_err(unreadable)?
        == 0
    {
        return Ok(None);
    }
    if bytes.len() as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').map_err(unreadable)?;
    }
    Ok(Some(
        String::from_utf8_lossy(&bytes)
            .trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
            .to_owned(),
    ))
}
