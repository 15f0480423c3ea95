//! The built-in games, their networks and their named players.
//!
//! ```
//! use evoku::{arena::Match, catalog, game::gomoku::Gomoku, search::Settings};
//!
//! let (start, settings) = (Gomoku::default(), Settings::depth(2).with_beam(8));
//! let classic = catalog::contestant("classic", &start, settings)?;
//! let random = catalog::contestant("random", &start, settings)?;
//! assert_eq!(Match::new(start).games(10).play(&classic, &random)?.wins(), 10);
//! # Ok::<(), evoku::Error>(())
//! ```

pub(crate) mod built_in;
mod openings;
mod player_name;
mod record_file;
mod recorder;
mod source;

pub(crate) use built_in::{BuiltIn, GameNetwork, PlayDefaults, with_game};
pub(crate) use openings::{balanced_openings, read_openings};
pub(crate) use player_name::{PlayerName, parse_duration};
pub(crate) use record_file::RecordFile;
pub(crate) use recorder::Recorder;
pub use source::contestant;
pub(crate) use source::{Engines, NoEngines, Source};
