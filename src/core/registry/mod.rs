//! Games, strategies and players by name.
//!
//! A [`GameSpec`] describes one game in its own types. The [`Registry`] hides those types behind
//! [`Position`], so that the trainer and the front ends are written once for all games.

mod commands;
mod evaluation;
mod game_info;
mod network;
mod player_name;
mod source;

mod engine_options;
mod game_spec;

mod engine_tuner;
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

pub use catalog::Registry;
pub(crate) use commands::AllowedCommands;
pub(crate) use engine_options::{EngineOptions, engine_clock, parse_margin, parse_memory};
pub(crate) use engine_tuner::{Guest, tuned_command};
pub(crate) use evaluation::{Evaluation, Scale};
pub(crate) use game_info::{GameInfo, PlayDefaults};
pub use game_spec::GameSpec;
pub(crate) use game_spec::OpeningNotation;
pub(crate) use lineup::Lineup;
pub use network::GameNetwork;
pub(crate) use network::NetworkInfo;
pub(crate) use openings::read_openings;
pub(crate) use player_name::{PlayerName, parse_duration};
pub(crate) use position::Position;
pub(crate) use position_searcher::PositionSearcher;
pub(crate) use record_file::RecordFile;
pub(crate) use recorder::Recorder;
pub(crate) use review::{Mark, REVIEW_NODES, ReviewedMove, review};
pub(crate) use source::Source;
