//! The errors for an engine that cannot play at all, each with the fix that fits its fault.

use super::{command::EngineCommand, process::Fault};
use crate::{
    Error, ErrorKind,
    core::error::{shell_path, shell_word},
    games::gomoku::rules::MIN_SIZE,
};
use std::{io, path::Path};

const MORE_START_TIME: &str = "if it needs longer to load, allow more --start-time in pit, rank and \
                               tune, or name it anywhere as 'engine:start-time=20s COMMAND'";
const OTHER_SIZE: &str = "choose a --size that the engine supports";

/// The error for a program that the system would not start.
pub(super) fn cannot_start(command: &EngineCommand, cause: &io::Error) -> Error {
    let problem = format!("cannot start `{}`: {cause}", command.program().display());
    if is_shortage(cause) {
        Error::new(ErrorKind::System, problem)
            .fix("use fewer --threads, or raise the limit on open files, processes or memory")
    } else {
        Error::argument(problem)
            .fix("give the path of a program that you may run, as in engine:./pbrain-pela")
    }
}

/// Whether it is this process that has run out of something, through no fault of the command's.
fn is_shortage(cause: &io::Error) -> bool {
    #[cfg(unix)]
    if let Some(rustix::io::Errno::MFILE | rustix::io::Errno::NFILE) =
        rustix::io::Errno::from_io_error(cause)
    {
        return true;
    }
    matches!(
        cause.kind(),
        io::ErrorKind::WouldBlock | io::ErrorKind::OutOfMemory
    )
}

/// The fix for an engine that did not answer `START` with `OK`.
pub(super) fn for_failed_start(command: &EngineCommand, fault: &Fault) -> String {
    match fault {
        Fault::TimedOut(..) => MORE_START_TIME.to_owned(),
        Fault::Refused(line) if speaks_of_size(line) => OTHER_SIZE.to_owned(),
        _ => for_no_move(command, fault),
    }
}

/// The fix for an engine that has never made a move.
pub(super) fn for_no_move(command: &EngineCommand, fault: &Fault) -> String {
    let look = "--engine-log DIR in pit, rank and tune saves all that it says";
    if matches!(fault, Fault::TimedOut(..)) {
        return format!("give it more --time-margin if it is only slow; {look}");
    }
    if command.folder().is_some() {
        return format!("check that it runs by hand in its folder; {look}");
    }
    let folder = command.program().parent();
    let example = match folder.zip(command.program().file_name()) {
        Some((folder, name)) if folder != Path::new("") && folder != Path::new(".") => {
            let program = Path::new(".").join(name);
            format!("dir={} {}", shell_path(folder), shell_path(&program))
        }
        _ => "dir=FOLDER COMMAND".to_owned(),
    };
    let player = shell_word(&format!("engine:{example}"));
    format!("if it needs files from its own folder, name it as {player}; {look}")
}

/// Whether a refusal of `START` gives no reason, or one that reads like the board's size.
fn speaks_of_size(line: &str) -> bool {
    let line = line.to_lowercase();
    let is_size = |word: &str| {
        let side = word.split('x').next().unwrap_or(word);
        word.contains("size") || word == "board" || side.parse::<u8>().is_ok_and(|n| n >= MIN_SIZE)
    };
    let words = line.split_whitespace().skip(1);
    let mut words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    words.clone().next().is_none() || words.any(is_size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_refusal_of_the_size_gets_advice_on_the_size() {
        for line in [
            "ERROR",
            "ERROR only 20x20.",
            "ERROR Unsupported board size!",
        ] {
            assert!(speaks_of_size(line), "{line}");
        }
        for line in ["ERROR cannot open board15.bin", "ERROR no weights (code 2)"] {
            assert!(!speaks_of_size(line), "{line}");
        }
    }
}
