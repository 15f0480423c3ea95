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

mod built_in;
mod draughts;
mod gomoku;
mod openings;
mod othello;
mod player_name;
mod record_file;
mod recorder;
mod source;
mod tictactoe;

pub(crate) use built_in::{BuiltIn, Customs, Family, with_game};
#[doc(hidden)]
pub use gomoku::baseline;
pub(crate) use openings::{balanced_openings, read_openings};
pub(crate) use player_name::{PlayerName, parse_duration};
pub(crate) use record_file::RecordFile;
pub(crate) use recorder::Recorder;
pub use source::contestant;
pub(crate) use source::{Engines, NoEngines, Source};
