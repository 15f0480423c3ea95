//! The flags that the training commands share.

use crate::{
    app::cli::options::{DeviceOption, Threads},
    core::registry::parse_duration,
};
use std::time::Duration;

/// The flags of `train`, `resume` and `sweep`.
#[derive(clap::Args)]
pub(in crate::app::cli) struct CommonOptions {
    #[command(flatten)]
    pub(super) threads: Threads,
    #[command(flatten)]
    pub(super) device: DeviceOption,
    /// Stop after the generation in which this much time has passed, such as 90s
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    pub time: Option<Duration>,
    /// Start the `engine:` opponents that a config or a run names, without asking
    #[arg(long)]
    pub(super) allow_engines: bool,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

/// The flags of `train` and `resume`.
#[derive(clap::Args)]
pub(in crate::app::cli) struct TrainingOptions {
    /// Show the curves and a tournament game in the browser, live
    #[arg(long)]
    pub watch: bool,
    /// The page's port; 0 is any that is free [default: 8715 if it is free]
    #[arg(long, value_name = "N", requires = "watch")]
    pub(super) port: Option<u16>,
    #[command(flatten)]
    pub common: CommonOptions,
}
