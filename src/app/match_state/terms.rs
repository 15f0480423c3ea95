//! What makes one match the same as another.

use crate::{Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};

/// A message quotes this many characters of a term.
const QUOTED_LENGTH: usize = 200;
/// The term that says how the others are to be read. The first revision had no such term.
const REVISION: &str = "revision of the terms";

/// All that decides a match's games, as names and values in words. The number of games is not
/// among them: a longer match begins with the games of a shorter one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Terms(Vec<(String, String)>);

impl Terms {
    /// The beginning of a new match's terms. [`Terms::default`] begins those of the first revision.
    pub(crate) fn latest() -> Self {
        Self(vec![(REVISION.to_owned(), "2".to_owned())])
    }

    pub(crate) fn is_first_revision(&self) -> bool {
        self.get(REVISION).is_none()
    }

    pub(crate) fn add(&mut self, name: impl ToString, value: impl ToString) {
        self.0.push((name.to_string(), value.to_string()));
    }

    fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.0.iter().find(|(known, _)| known == name)?;
        Some(value)
    }

    /// Fails with the first term in which the `saved` match differs from this one.
    pub(super) fn check_same(&self, saved: &Self) -> Result<()> {
        let mut names = self.0.iter().chain(&saved.0).map(|(name, _)| name);
        let Some(name) = names.find(|name| self.get(name) != saved.get(name)) else {
            return Ok(());
        };
        let quote = |text: Option<&str>| -> String {
            let text = text.unwrap_or("none");
            text.chars().take(QUOTED_LENGTH).collect()
        };
        let problem = format!(
            "this is the state of another match: its {} is `{}`, not `{}`",
            quote(Some(name)),
            quote(saved.get(name)),
            quote(self.get(name))
        );
        Err(Error::new(ErrorKind::WrongFile, problem)
            .fix("repeat that match's command, or give --state a new file"))
    }
}
