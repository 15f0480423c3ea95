//! The pages, served to this machine alone: a game to play, or a run to watch. See `docs/play.md`.
//!
//! `server` holds the connections, and `http` reads and checks their requests. `play_page` and
//! `watch_page` answer them. The playing page has its game in `hosted_game`, and its search of the
//! position shown in `live_analysis`.

mod hosted_game;
mod http;
mod json;
mod live_analysis;
mod play_page;
mod server;
#[cfg(test)]
mod tests;
mod watch_page;

pub(crate) use play_page::{PERSON, PlayPage};
pub(crate) use server::Server;
#[cfg(any(test, fuzzing))]
pub(crate) use server::respond;
pub(crate) use watch_page::WatchPage;
