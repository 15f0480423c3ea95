//! Asks the person at the keyboard before a command that a file names is started.

use super::{input, interrupt, output};
use crate::{Result, core::error::printable};
use std::io::{self, IsTerminal};

/// Whether the user allows this command. Where nobody can be asked, the answer is no.
pub(super) fn ask(command: &str) -> Result<bool> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(false);
    }
    output::note(format_args!(
        "A file names an engine, which runs this command with all your rights:\n  {}",
        printable(command)
    ));
    let answer = interrupt::ending_at_once(|| input::line("Run it? [y/N] "))?;
    let answer = answer.unwrap_or_default().to_lowercase();
    Ok(answer == "y" || answer == "yes")
}
