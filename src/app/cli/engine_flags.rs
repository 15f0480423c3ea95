//! The flags that say how outside engines are run.

use super::output;
use crate::core::{
    engine::{EngineOptions, parse_margin, parse_memory},
    search::parse_duration,
};
use std::{path::PathBuf, time::Duration};

#[derive(clap::Args)]
pub(super) struct EngineFlags {
    /// How far an engine may overrun its clock before it forfeits [default: 2s]
    #[arg(long, value_name = "T", value_parser = parse_margin)]
    time_margin: Option<Duration>,
    /// How long an engine may take to start [default: 5s]
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    start_time: Option<Duration>,
    /// The memory that each engine is told it may use; 0 is no limit [default: 350MB]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// Save all that each engine reads and writes, in files in this folder
    #[arg(long, value_name = "DIR")]
    engine_log: Option<PathBuf>,
}

impl EngineFlags {
    pub(super) fn apply(&self, options: &mut EngineOptions) {
        options.start_time = self.start_time.unwrap_or(options.start_time);
        options.time_margin = self.time_margin.unwrap_or(options.time_margin);
        options.memory = self.memory.unwrap_or(options.memory);
        options.log_folder.clone_from(&self.engine_log);
    }

    /// The limits as words to put before an engine's command, with which a run then keeps them.
    pub(super) fn as_words(&self) -> String {
        let mut words = String::new();
        if let Some(time) = self.time_margin {
            words += &format!("time-margin={} ", in_millis(time));
        }
        if let Some(time) = self.start_time {
            words += &format!("start-time={} ", in_millis(time));
        }
        if let Some(bytes) = self.memory {
            words += &format!("memory={}MB ", bytes as f64 / f64::from(1 << 20));
        }
        words
    }

    /// Warns of each flag that is given, for a command in which no engine plays.
    pub(super) fn warn_of_each(&self) {
        for (flag, is_given) in [
            ("--time-margin", self.time_margin.is_some()),
            ("--start-time", self.start_time.is_some()),
            ("--memory", self.memory.is_some()),
            ("--engine-log", self.engine_log.is_some()),
        ] {
            if is_given {
                output::warn(format_args!("{flag} has no effect, as no engine plays"));
            }
        }
    }
}

/// A time as a command takes it, rounded up to whole milliseconds.
pub(super) fn in_millis(time: Duration) -> String {
    format!("{}ms", time.as_micros().div_ceil(1000))
}
