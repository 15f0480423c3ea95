//! An engine's command line, which no shell ever sees.

use crate::{Error, Result};
use std::{
    path::{Path, PathBuf},
    process::Command,
};

#[derive(Debug, PartialEq)]
pub(super) struct EngineCommand {
    program: PathBuf,
    arguments: Vec<String>,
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
                arguments: Vec::new(),
            });
        }

        match words.as_deref() {
            Ok([program, arguments @ ..]) => Ok(Self {
                program: program.into(),
                arguments: arguments.to_vec(),
            }),
            Ok([]) => Err(Error::argument("there is no command")
                .fix("name a program, as in engine:./pbrain-pela")),
            Err(_) => Err(
                Error::argument("a quotation mark in the command is never closed").fix("close it"),
            ),
        }
    }

    pub(super) fn build(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command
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
        };
        assert_eq!(
            EngineCommand::parse(r#" 'my dir/go' $HOME; "a b" "#),
            Ok(expected)
        );
        for text in ["", "  ", "'open"] {
            assert!(EngineCommand::parse(text).is_err(), "{text}");
        }
    }
}
