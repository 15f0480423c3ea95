//! How outside engines are run.

use super::player_name::parse_duration;
use crate::{Error, Result, core::search::Limit};
use std::{ops::RangeInclusive, path::PathBuf, sync::atomic::AtomicBool, time::Duration};

/// What Gomocup allows.
const DEFAULT_MEMORY: u64 = 350 << 20;
const MEMORY_RANGE: RangeInclusive<f64> = (1u64 << 20) as f64..=(1u64 << 40) as f64;

/// What starting an outside engine needs from the program around the library. A registry without
/// these starts none.
#[derive(Clone, Debug)]
pub(crate) struct EngineOptions {
    /// Installs a signal handler and returns the flag that it sets. No engine starts before that,
    /// since it would outlive a process that a signal ends.
    pub watch_signals: fn() -> &'static AtomicBool,
    /// Tells the user of something that fails no game.
    pub warn: fn(&str),
    /// How long an engine may take to answer `START`.
    pub start_time: Duration,
    /// How far a move may overrun its clock before it forfeits.
    pub time_margin: Duration,
    /// The bytes that an engine is told it may use; 0 means no limit.
    pub memory: u64,
    /// Where each process's lines are saved.
    pub log_folder: Option<PathBuf>,
}

impl EngineOptions {
    /// Engines can be given only a time, so they get this when the match has another kind of limit.
    pub(crate) const DEFAULT_MOVE_TIME: Duration = Duration::from_millis(100);

    /// The usual times, which allow for a busy machine, and no log.
    pub(crate) fn new(watch_signals: fn() -> &'static AtomicBool, warn: fn(&str)) -> Self {
        Self {
            watch_signals,
            warn,
            start_time: Duration::from_secs(5),
            time_margin: Duration::from_secs(2),
            memory: DEFAULT_MEMORY,
            log_folder: None,
        }
    }
}

/// The time for a move that an engine is told of, in whole milliseconds.
pub(crate) fn engine_clock(limit: Limit) -> Duration {
    match limit {
        Limit::Time(time) => {
            let millis = time.as_millis().clamp(1, i32::MAX as u128);
            Duration::from_millis(millis as u64)
        }
        Limit::Depth(_) | Limit::Nodes(_) | Limit::Level(_) => EngineOptions::DEFAULT_MOVE_TIME,
    }
}

/// A length of time, which may be zero.
pub(crate) fn parse_margin(text: &str) -> Result<Duration> {
    match text.trim().trim_end_matches(['m', 's']) {
        "0" => Ok(Duration::ZERO),
        _ => parse_duration(text),
    }
}

/// A size in bytes. As at Gomocup, a megabyte is 2^20 of them.
pub(crate) fn parse_memory(text: &str) -> Result<u64> {
    let text = text.to_lowercase().replace(' ', "");
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit: Option<u64> = match &text[number.len()..] {
        "m" | "mb" | "mib" => Some(1 << 20),
        "g" | "gb" | "gib" => Some(1 << 30),
        _ => None,
    };
    let bytes = unit.zip(number.parse::<f64>().ok());
    match bytes.map(|(unit, number)| unit as f64 * number) {
        _ if number == "0" => Ok(0),
        Some(bytes) if MEMORY_RANGE.contains(&bytes) => Ok(bytes as u64),
        _ => Err(Error::argument("this is not a size from 1MB to 1024GB")
            .fix("write a number and its unit, as in 350MB or 2GB, or 0 for no limit")),
    }
}
