//! Games, strategies and players by name.
//!
//! A [`GameSpec`] describes one game in its own types. The [`Registry`] hides those types behind
//! [`Position`], so that the trainer and the front ends are written once for all games.

mod game_info;
mod network;
mod player_name;
mod source;

mod game_spec;

mod indexed;
mod lineup;
mod position;
mod position_searcher;
mod typed_position;

mod catalog;

mod configs;
mod openings;
mod players;
mod record_file;
mod recorder;
mod review;

pub(crate) use super::engine::{
    AllowedCommands, EngineOptions, engine_clock, parse_margin, parse_memory,
};
pub(crate) use super::search::{Evaluation, parse_duration};
pub use catalog::Registry;
pub(crate) use game_info::{GameInfo, PlayDefaults};
pub use game_spec::GameSpec;
pub(crate) use game_spec::OpeningNotation;
pub(crate) use lineup::{Lineup, tuned_command};
pub use network::GameNetwork;
pub(crate) use network::NetworkInfo;
pub(crate) use openings::read_openings;
pub(crate) use player_name::PlayerName;
pub(crate) use players::PlayerSpec;
pub(crate) use position::{Guest, Position};
pub(crate) use position_searcher::PositionSearcher;
pub(crate) use record_file::RecordFile;
pub(crate) use recorder::Recorder;
pub(crate) use review::{Mark, REVIEW_NODES, ReviewedMove, review};
pub(crate) use source::Source;
