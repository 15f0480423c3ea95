//! Where players meet: openings, games, matches, tournaments and their statistics.
//!
//! ```
//! use evoku::{arena::{Contestant, Match}, game::gomoku::Gomoku};
//!
//! let random = Contestant::random();
//! let tally = Match::new(Gomoku::default()).games(20).play(&random, &random)?;
//! assert_eq!(tally.wins() + tally.draws() + tally.losses(), 20);
//! # Ok::<(), evoku::Error>(())
//! ```

mod balance;
mod contest;
mod opening;
mod pair;
mod player;
pub(crate) mod rating;
pub(crate) mod schedule;
pub(crate) mod sprt;
mod tally;

pub(crate) use balance::{Judge, scattered_opening};
pub use contest::Match;
pub(crate) use contest::{CrossTable, Share};
pub(crate) use opening::Openings;
pub(crate) use pair::{Conditions, PairResult, PlayedGame};
pub use player::Contestant;
pub(crate) use player::{Player, PlayerFactory};
pub use tally::Tally;
pub(crate) use tally::elo;
