//! What the manager has said with `INFO`.

use super::clock::Clock;
use crate::{
    Error, Result,
    core::error::excerpt,
    games::gomoku::{
        protocol::{RULE_CODES, lines::first_word},
        rules::Rule,
    },
};
use std::{collections::BTreeMap, time::Duration};

/// What the process needs besides its transposition table.
const BASE_MEMORY: usize = 12 << 20;

#[derive(Default)]
pub(super) struct Info {
    pub clock: Clock,
    rule_code: i64,
    max_memory: Option<usize>,
    /// By key. The manager does not listen while it sends `INFO`, so these wait for a reply.
    unreported: BTreeMap<String, Error>,
}

impl Info {
    pub(super) fn take_in(&mut self, text: &str) {
        let (key, value) = first_word(text);
        let key = key.to_ascii_lowercase();
        match self.set(&key, value) {
            Ok(()) => self.unreported.remove(&key),
            Err(error) => self
                .unreported
                .insert(key.clone(), error.at(format!("INFO {key}"))),
        };
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let number = || {
            value
                .parse::<i128>()
                .map_err(|_| Error::argument(format!("`{}` is not a whole number", excerpt(value))))
        };
        let time = || {
            number().map(|number| Duration::from_millis(number.clamp(0, i32::MAX.into()) as u64))
        };
        match key {
            "timeout_turn" => self.clock.set_turn(time()?),
            "timeout_match" => self.clock.set_game(time()?),
            "time_left" => self.clock.set_left(time()?),
            "rule" => {
                self.rule_code = number()?.try_into().unwrap_or(i64::MAX);
                self.rule()?;
            }
            "max_memory" => {
                self.max_memory = usize::try_from(number()?).ok().filter(|&bytes| bytes > 0);
                if self.max_memory.is_some_and(|bytes| bytes < BASE_MEMORY) {
                    return Err(Error::argument("this is too little")
                        .fix(format!("allow {BASE_MEMORY} bytes")));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives, once, the fault of an `INFO` that could not be met.
    pub(super) fn report(&mut self) -> Result<()> {
        std::mem::take(&mut self.unreported)
            .into_values()
            .next()
            .map_or(Ok(()), Err)
    }

    pub(super) fn rule(&self) -> Result<Rule> {
        RULE_CODES
            .iter()
            .find(|&&(_, code)| code == self.rule_code)
            .map(|&(rule, _)| rule)
            .ok_or_else(|| {
                Error::argument(format!("rule {} is not supported", self.rule_code))
                    .fix("choose 0 (freestyle), 1 (exactly five) or 4 (renju)")
            })
    }

    /// The most bytes for the transposition table.
    pub(super) fn table_memory(&self) -> usize {
        self.max_memory
            .map_or(usize::MAX, |bytes| bytes.saturating_sub(BASE_MEMORY))
    }
}
