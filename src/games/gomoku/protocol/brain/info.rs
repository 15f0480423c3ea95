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

/// The settings that the manager has sent so far.
#[derive(Default)]
pub(super) struct Info {
    pub clock: Clock,
    /// The last value of `INFO rule`, which need not be a supported one.
    rule_code: i64,
    max_memory: Option<usize>,
    /// The errors of `INFO` commands, by key. The manager does not listen while it sends `INFO`,
    /// so they wait for the next command that has a reply.
    unreported: BTreeMap<String, Error>,
}

impl Info {
    /// Applies the text after `INFO`. A good value cancels an earlier error of the same key.
    pub(super) fn apply(&mut self, text: &str) {
        let (key, value) = first_word(text);
        let key = key.to_ascii_lowercase();
        match self.set(&key, value) {
            Ok(()) => {
                self.unreported.remove(&key);
            }
            Err(error) => {
                let error = error.at(format!("INFO {key}"));
                self.unreported.insert(key, error);
            }
        }
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        match key {
            "timeout_turn" => self.clock.set_turn(parse_millis(value)?),
            "timeout_match" => self.clock.set_game(parse_millis(value)?),
            "time_left" => self.clock.set_left(parse_millis(value)?),
            "rule" => {
                self.rule_code = parse_number(value)?.try_into().unwrap_or(i64::MAX);
                self.rule()?;
            }
            "max_memory" => {
                // Zero means no limit.
                let bytes = usize::try_from(parse_number(value)?).ok();
                self.max_memory = bytes.filter(|&bytes| bytes > 0);
                if self.max_memory.is_some_and(|bytes| bytes < BASE_MEMORY) {
                    return Err(Error::argument("this is too little")
                        .fix(format!("allow {BASE_MEMORY} bytes")));
                }
            }
            // The protocol lets an engine ignore the keys that it has no use for.
            _ => {}
        }
        Ok(())
    }

    /// Fails with one of the waiting `INFO` errors, if there are any, and forgets them all.
    pub(super) fn report(&mut self) -> Result<()> {
        let mut errors = std::mem::take(&mut self.unreported);
        match errors.pop_first() {
            Some((_, error)) => Err(error),
            None => Ok(()),
        }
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

/// The time for a turn that the text after `INFO` sets, if it sets one.
pub(super) fn turn_time(text: &str) -> Option<Duration> {
    let (key, value) = first_word(text);
    let time = parse_millis(value).ok();
    time.filter(|_| key.eq_ignore_ascii_case("timeout_turn"))
}

fn parse_number(text: &str) -> Result<i128> {
    text.parse()
        .map_err(|_| Error::argument(format!("`{}` is not a whole number", excerpt(text))))
}

/// Reads a time in milliseconds, clamped to the protocol's range.
fn parse_millis(text: &str) -> Result<Duration> {
    let millis = parse_number(text)?.clamp(0, i32::MAX.into());
    Ok(Duration::from_millis(millis as u64))
}
