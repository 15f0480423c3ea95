//! The commands that the user lets a run start.
//!
//! A run's opponents can come from a stranger's files, so none of their commands is allowed at first.

use crate::{Error, Result};
use std::{
    collections::HashSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// Asks the user whether this command may be started.
type Ask = fn(&str) -> Result<bool>;

/// Clones share their answers, so the user is asked once about each command.
#[derive(Clone, Default)]
pub(crate) struct AllowedCommands(Arc<Mutex<Answers>>);

#[derive(Default)]
struct Answers {
    allows_all: bool,
    allowed: HashSet<String>,
    ask: Option<Ask>,
    was_used: bool,
}

impl AllowedCommands {
    /// Asks about each command that has not been allowed, before refusing it.
    pub(crate) fn asking(ask: Ask) -> Self {
        let commands = Self::default();
        commands.answers().ask = Some(ask);
        commands
    }

    pub(crate) fn allow_all(&self) {
        self.answers().allows_all = true;
    }

    pub(crate) fn allow(&self, command: String) {
        self.answers().allowed.insert(command);
    }

    /// Fails unless the user allows this command.
    pub(crate) fn check(&self, command: &str) -> Result<()> {
        let mut answers = self.answers();
        let is_known = answers.allows_all || answers.allowed.contains(command);
        if !is_known && !answers.ask.map_or(Ok(false), |ask| ask(command))? {
            let problem = format!("a file names `engine:{command}`, which would run that command");
            return Err(Error::argument(problem).fix("if you trust it, add --allow-engines"));
        }
        answers.allowed.insert(command.to_owned());
        answers.was_used = true;
        Ok(())
    }

    /// Whether any command has passed [`Self::check`].
    pub(crate) fn was_used(&self) -> bool {
        self.answers().was_used
    }

    fn answers(&self) -> MutexGuard<'_, Answers> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
