//! Lines from whoever is at the keyboard, or from a pipe.

use super::{interrupt, output};
use crate::{
    Error, ErrorKind, Result,
    core::{error::printable, text::is_blank},
};
use std::io::{self, BufRead, IsTerminal, Read, Write};

/// The rest of a longer line is dropped, so that endless input cannot fill the memory.
const LONGEST_LINE: u64 = 4096;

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
    let mut start = (&mut input).take(LONGEST_LINE);
    if start.read_until(b'\n', &mut bytes).map_err(unreadable)? == 0 {
        return Ok(None);
    }
    if bytes.len() as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').map_err(unreadable)?;
    }

    let text = String::from_utf8_lossy(&bytes);
    Ok(Some(text.trim_matches(is_blank).to_owned()))
}

/// Whether the user allows this command, which a file names. Where nobody can be asked, the
/// answer is no.
pub(super) fn allows_command(command: &str) -> Result<bool> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(false);
    }
    output::note(format_args!(
        "A file names an engine, which runs this command with all your rights:\n  {}",
        printable(command)
    ));
    let answer = interrupt::ending_at_once(|| line("Run it? [y/N] "))?;
    let answer = answer.unwrap_or_default().to_lowercase();
    Ok(answer == "y" || answer == "yes")
}
