//! An engine's command line, which no shell ever sees. It may begin with words such as `dir=FOLDER`,
//! which say how the engine is run.

use crate::{
    Error, ErrorKind, Result,
    core::{
        config::EngineParameter,
        engine::{EngineOptions, parse_memory},
        search::{parse_duration, parse_margin},
    },
};
use std::{
    io,
    path::{self, Path, PathBuf},
    process::Command,
    sync::atomic::{AtomicBool, Ordering},
};

#[derive(Clone)]
pub(crate) struct EngineCommand {
    /// As a player, with its `engine:`.
    pub name: String,
    pub(super) program: PathBuf,
    arguments: Vec<String>,
    /// The folder in which it runs, and from which a relative `program` is found.
    folder: Option<PathBuf>,
    /// Those of the match, with the command's own limits in their place.
    pub options: EngineOptions,
    /// Names and values that it is sent before each game.
    pub info: Vec<(String, String)>,
    pub(super) interrupt: &'static AtomicBool,
}

impl EngineCommand {
    /// Splits `text` into words as a shell would, but expands nothing.
    pub(crate) fn parse(text: &str, options: &EngineOptions) -> Result<Self> {
        let mut command = Self {
            name: format!("engine:{text}"),
            program: PathBuf::new(),
            arguments: Vec::new(),
            folder: None,
            options: options.clone(),
            info: Vec::new(),
            interrupt: (options.watch_signals)(),
        };
        let mut text = text.trim();
        // These words are taken off first, so that what follows can still be a bare path.
        while let Some((word, rest)) = text.split_once(' ')
            && !word.contains(['\'', '"', '\\'])
            && command.take_setting(word)?
        {
            text = rest.trim_start();
        }

        // On Windows a backslash separates folders and escapes nothing.
        let backslash = if cfg!(windows) { r"\\" } else { r"\" };
        let words = shell_words::split(&text.replace('\\', backslash));

        // The path of an existing file needs no quoting, even if it has spaces or quotation marks.
        let is_plain_word = words.as_ref().is_ok_and(|words| *words == [text]);
        if !is_plain_word && Path::new(text).is_file() {
            command.program = Path::new(".").join(text);
            return Ok(command);
        }
        let words = words.map_err(|_| {
            Error::argument("a quotation mark in the command is never closed").fix("close it")
        })?;
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            if let Some(folder) = word.strip_prefix("dir=") {
                if !Path::new(folder).is_dir() {
                    return Err(Error::argument("there is no such folder")
                        .at(word)
                        .fix("name the folder in which the engine is to run"));
                }
                command.folder = Some(folder.into());
            } else if !command.take_setting(&word)? {
                command.program = word.into();
                command.arguments = words.collect();
                return Ok(command);
            }
        }
        Err(Error::argument("there is no command")
            .fix("name a program, as in engine:./pbrain-pela"))
    }

    /// Takes a word that sets a limit or a value for the engine, and says whether it was one.
    fn take_setting(&mut self, word: &str) -> Result<bool> {
        let Some((key, value)) = word.split_once('=') else {
            return Ok(false);
        };
        let at_key = |error: Error| error.at(key);
        let options = &mut self.options;
        match (key, key.strip_prefix("info:")) {
            ("start-time", _) => options.start_time = parse_duration(value).map_err(at_key)?,
            ("time-margin", _) => options.time_margin = parse_margin(value).map_err(at_key)?,
            ("memory", _) => options.memory = parse_memory(value).map_err(at_key)?,
            (_, Some(name)) => self.info.push(parse_info(name, value).map_err(at_key)?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether the two start the same process, so that one of either can serve the other.
    pub(crate) fn starts_like(&self, other: &Self) -> bool {
        self.program == other.program
            && self.arguments == other.arguments
            && self.folder == other.folder
    }

    pub(super) fn build(&self) -> io::Result<Command> {
        // Platforms differ on which folder a relative path starts from, so it is made absolute. A
        // bare name is still looked up in `PATH`.
        let is_path = self.program.components().count() > 1;
        let mut command = match &self.folder {
            Some(folder) if is_path => Command::new(path::absolute(folder.join(&self.program))?),
            _ => Command::new(&self.program),
        };
        command.args(&self.arguments);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        Ok(command)
    }

    /// Whether the user has interrupted the match.
    pub(super) fn is_interrupted(&self) -> bool {
        self.interrupt.load(Ordering::Relaxed)
    }

    /// The error for a program that the system would not start.
    pub(super) fn cannot_start(&self, cause: &io::Error) -> Error {
        let problem = format!("cannot start `{}`: {cause}", self.program.display());
        if is_shortage(cause) {
            Error::new(ErrorKind::System, problem)
                .fix("use fewer --threads, or raise the limit on open files, processes or memory")
        } else {
            Error::argument(problem)
                .fix("give the path of a program that you may run, as in engine:./pbrain-pela")
        }
    }
}

/// Refuses a value that would be more than one line.
fn parse_info(name: &str, value: &str) -> Result<(String, String)> {
    if !EngineParameter::is_name(name) || value.is_empty() || value.contains(char::is_control) {
        return Err(Error::argument("this cannot be sent as one INFO line")
            .fix("write info:NAME=VALUE, with a name of ASCII letters, digits, `_`, `-` and `.`"));
    }
    Ok((name.to_owned(), value.to_owned()))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_and_never_expanded() {
        let options = EngineOptions::new(|| Box::leak(Box::default()), |_| {});
        let command = EngineCommand::parse(r#" 'my dir/go' $HOME; "a b" "#, &options).unwrap();
        assert_eq!(command.program, Path::new("my dir/go"));
        assert_eq!(command.arguments, ["$HOME;", "a b"]);
        for text in [
            "",
            "  ",
            "'open",
            "dir=.",
            "dir=none/such go",
            "start-time=6 go",
            "memory=6 go",
            "info:a= go",
            "'info:a b=1' go",
            "'info:a=1\nEND' go",
        ] {
            assert!(EngineCommand::parse(text, &options).is_err(), "{text}");
        }
    }
}
