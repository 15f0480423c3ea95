//! The page, served to this machine alone: a game to play, or a run to watch. See `docs/play.md`.

mod files;
mod guard;
mod host;
mod hosted_game;
mod http;
mod judging;
mod playing;
mod seating;
mod server;
mod shared;
#[cfg(test)]
mod tests;
mod view;
mod watched_run;
mod watching;

pub(crate) use host::GameHost;
pub(crate) use playing::Playing;
pub(crate) use seating::{Opponent, PERSON};
pub(crate) use server::Server;
#[cfg(any(test, fuzzing))]
pub(crate) use server::respond;
pub(crate) use watched_run::RunStatus;
pub(crate) use watching::Watching;
