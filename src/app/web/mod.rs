//! The page, served to this machine alone: a game to play, or a run to watch. See `docs/play.md`.

mod guard;
mod host;
mod http;
mod playing;
mod server;
mod shared;
#[cfg(test)]
mod tests;
mod view;
mod watching;

pub(crate) use host::{GameHost, Opponent, PERSON};
pub(crate) use playing::Playing;
pub(crate) use server::Server;
#[cfg(any(test, fuzzing))]
pub(crate) use server::respond;
pub(crate) use watching::{RunStatus, Watching};
