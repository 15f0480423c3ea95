//! An engine's command line, which no shell ever sees. It may begin with words such as `dir=FOLDER`,
//! which say how the engine is run.

use crate::{
    Error, Result,
    core::{
        config::EngineParameter,
        registry::{parse_duration, parse_margin, parse_memory},
    },
};
use std::{
    io,
    path::{self, Path, PathBuf},
    process::Command,
    time::Duration,
};

/// The `INFO` keys that say what is played, and under which limits.
const OWN_KEYS: [&str; 6] = [
    "timeout_turn",
    "timeout_match",
    "time_left",
    "max_memory",
    "game_type",
    "rule",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct EngineCommand {
    program: PathBuf,
    arguments: Vec<String>,
    /// The folder in which it runs, and from which a relative `program` is found.
    folder: Option<PathBuf>,
    /// These three take the place of the match's own limits.
    pub start_time: Option<Duration>,
    pub time_margin: Option<Duration>,
    pub memory: Option<u64>,
    /// Names and values that it is sent before each game.
    pub info: Vec<(String, String)>,
}

impl EngineCommand {
    /// Splits `text` into words as a shell would, but expands nothing.
    pub(super) fn parse(text: &str) -> Result<Self> {
        let mut command = Self::default();
        let mut text = text.trim();
        // These words are taken off first, so that what follows can still be a bare path.
        while let Some((word, rest)) = text.split_once(' ')
            && !word.contains(['\'', '"', '\\'])
            && command.take_setting(word)?
        {
            text = rest.trim_start();
        }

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
                ..command
            });
        }

        command.with_words(words.map_err(|_| {
            Error::argument("a quotation mark in the command is never closed").fix("close it")
        })?)
    }

    fn with_words(mut self, words: Vec<String>) -> Result<Self> {
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            if let Some(folder) = word.strip_prefix("dir=") {
                if !Path::new(folder).is_dir() {
                    return Err(Error::argument("there is no such folder")
                        .at(word)
                        .fix("name the folder in which the engine is to run"));
                }
                self.folder = Some(folder.into());
            } else if !self.take_setting(&word)? {
                self.program = word.into();
                self.arguments = words.collect();
                return Ok(self);
            }
        }
        Err(Error::argument("there is no command")
            .fix("name a program, as in engine:./pbrain-pela"))
    }

    /// Takes a word that sets a limit or an `INFO`, and says whether it was one.
    fn take_setting(&mut self, word: &str) -> Result<bool> {
        let Some((key, value)) = word.split_once('=') else {
            return Ok(false);
        };
        let at_key = |error: Error| error.at(key);
        match (key, key.strip_prefix("info:")) {
            ("start-time", _) => self.start_time = Some(parse_duration(value).map_err(at_key)?),
            ("time-margin", _) => self.time_margin = Some(parse_margin(value).map_err(at_key)?),
            ("memory", _) => self.memory = Some(parse_memory(value).map_err(at_key)?),
            (_, Some(name)) => {
                check_info(name, value).map_err(at_key)?;
                self.info.push((name.to_owned(), value.to_owned()));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether the two start the same process, so that one of either can serve the other.
    pub(super) fn starts_like(&self, other: &Self) -> bool {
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

    pub(super) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub(super) fn program(&self) -> &Path {
        &self.program
    }
}

/// Refuses an `INFO` that would be more than one line, or would change the terms of the game.
fn check_info(name: &str, value: &str) -> Result<()> {
    if !EngineParameter::is_name(name) || value.is_empty() || value.contains(char::is_control) {
        return Err(Error::argument("this cannot be sent as one INFO line")
            .fix("write info:NAME=VALUE, with a name of ASCII letters, digits, `_`, `-` and `.`"));
    }
    if OWN_KEYS.iter().any(|own| own.eq_ignore_ascii_case(name)) {
        return Err(Error::argument("evoku sends this INFO itself").fix("choose another name"));
    }
    Ok(())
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
            "memory=6 go",
            "info:a= go",
            "info:Rule=4 go",
            "'info:a b=1' go",
            "'info:a=1\nEND' go",
        ] {
            assert!(EngineCommand::parse(text).is_err(), "{text}");
        }
    }
}
