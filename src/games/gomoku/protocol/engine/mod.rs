//! Outside engines as players.

mod advice;
mod command;
mod log;
mod pause;
mod player;
mod process;
mod reply;
mod running;
mod session;

#[cfg(any(test, fuzzing))]
pub(crate) use reply::moves_in_replies;
pub(crate) use running::kill_engines;

use crate::{
    Result,
    core::{
        engine::Program,
        registry::{EngineOptions, engine_clock},
        search::Settings,
    },
    games::gomoku::rules::Gomoku,
};
use command::EngineCommand;
use pause::Pause;
use player::Engine;
use session::EngineConfig;
use std::sync::Arc;

/// Starts the outside engine that a player names as `engine:COMMAND`.
pub(crate) fn launch_engine(
    command: &str,
    start: &Gomoku,
    settings: Settings,
    options: &EngineOptions,
) -> Result<Arc<Program<Gomoku>>> {
    let config = EngineConfig {
        name: format!("engine:{command}"),
        command: EngineCommand::parse(command)?,
        size: start.size(),
        rule: start.rule(),
        clock: engine_clock(settings.limit),
        pause: Arc::new(Pause::new()),
        options: options.clone(),
        interrupt: (options.watch_signals)(),
    };
    let engine = Engine::launch(config)?;
    Ok(Arc::new(move |command| engine.client(command)))
}
