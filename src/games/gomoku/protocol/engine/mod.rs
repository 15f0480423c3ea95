//! Outside engines as players.

mod command;
mod player;
mod process;
mod running;
mod session;

pub(crate) use running::kill_engines;

use crate::{
    Result,
    core::{
        arena::Contestant,
        registry::Engines,
        search::{Limit, Settings},
    },
    games::gomoku::rules::Gomoku,
};
use command::EngineCommand;
use player::Engine;
use session::EngineConfig;
use std::{sync::atomic::AtomicBool, time::Duration};

/// The protocol limits only time, so an engine gets this when the match has another kind of limit.
const DEFAULT_MOVE_TIME: Duration = Duration::from_millis(100);

/// The time for a move that an engine is told of: whole milliseconds, as the protocol has them.
pub(crate) fn engine_clock(limit: Limit) -> Duration {
    match limit {
        Limit::Time(time) => {
            let millis = time.as_millis().clamp(1, i32::MAX as u128);
            Duration::from_millis(millis as u64)
        }
        Limit::Depth(_) | Limit::Nodes(_) | Limit::Level(_) => DEFAULT_MOVE_TIME,
    }
}

/// Starts the outside engines that players name as `engine:COMMAND`.
pub(crate) struct Launcher {
    /// Installs a signal handler and returns the flag that it sets. No engine starts before that,
    /// since it would outlive a process that a signal ends.
    pub watch_signals: fn() -> &'static AtomicBool,
}

impl Engines for Launcher {
    fn contestant(
        &self,
        command: &str,
        start: &Gomoku,
        settings: Settings,
    ) -> Result<Contestant<Gomoku>> {
        let config = EngineConfig {
            command: EngineCommand::parse(command)?,
            size: start.size(),
            rule: start.rule(),
            clock: engine_clock(settings.limit),
            interrupt: (self.watch_signals)(),
        };
        Engine::launch(config, format!("engine:{command}")).map(Contestant::from_factory)
    }
}
