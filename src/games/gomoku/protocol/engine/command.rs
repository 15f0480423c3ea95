//! An engine's command line, which no shell ever sees. It may begin with `dir=FOLDER` and
//! `start-time=TIME`.

use crate::{Error, Result, core::registry::parse_duration};
use std::{
    io,
    path::{self, Path, PathBuf},
    process::Command,
    time::Duration,
};

#[derive(Debug, Default, PartialEq)]
pub(super) struct EngineCommand {
    program: PathBuf,
    arguments: Vec<String>,
    /// The folder in which it runs, and from which a relative `program` is found.
    folder: Option<PathBuf>,
    start_time: Option<Duration>,
}

impl EngineCommand {
    /// Splits `text` into words as a shell would, but expands nothing.
    pub(super) fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        // On Windows a backslash separates folders and escapes nothing.
        let escaped = if cfg!(windows) {
            text.replace('\\', "\\\\")
        } else {
            text.to_owned()
        };
        let words = shell_words::split(&escaped);

        // The path of an existing file needs no quoting, even if it has spaces or quotation marks.
        let is_plain_word = words.as_ref().is_ok_and(|words| *words == [text]);
        if !is_plain_word && Path::new(text).is_file() {
            return Ok(Self {
                program: Path::new(".").join(text),
                ..Self::default()
            });
        }

        Self::from_words(words.map_err(|_| {
            Error::argument("a quotation mark in the command is never closed").fix("close it")
        })?)
    }

    fn from_words(words: Vec<String>) -> Result<Self> {
        let mut command = Self::default();
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            match word.split_once('=') {
                Some(("dir", folder)) if Path::new(folder).is_dir() => {
                    command.folder = Some(folder.into());
                }
                Some(("dir", _)) => {
                    return Err(Error::argument("there is no such folder")
                        .at(word)
                        .fix("name the folder in which the engine is to run"));
                }
                Some(("start-time", time)) => {
                    let time = parse_duration(time).map_err(|error| error.at("start-time"))?;
                    command.start_time = Some(time);
                }
                _ => {
                    command.program = word.into();
                    command.arguments = words.collect();
                    return Ok(command);
                }
            }
        }
        Err(Error::argument("there is no command")
            .fix("name a program, as in engine:./pbrain-pela"))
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

    pub(super) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub(super) fn start_time(&self) -> Option<Duration> {
        self.start_time
    }

    pub(super) fn program(&self) -> &Path {
        &self.program
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_split_and_never_expanded() {
        let expected = EngineCommand {
            program: "my dir/go".into(),
            arguments: vec!["$HOME;".into(), "a b".into()],
            ..EngineCommand::default()
        };
        assert_eq!(
            EngineCommand::parse(r#" 'my dir/go' $HOME; "a b" "#),
            Ok(expected)
        );
        for text in [
            "",
            "  ",
            "'open",
            "dir=.",
            "dir=none/such go",
            "start-time=6 go",
        ] {
            assert!(EngineCommand::parse(text).is_err(), "{text}");
        }
    }
}
