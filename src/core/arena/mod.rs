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
mod opening;
mod player;
mod result;
mod stopwatch;

pub(crate) mod rating;
pub(crate) mod schedule;
pub(crate) mod sprt;
mod tally;

pub(crate) mod compiled;
mod cross_table;
mod pair;
mod repeats;
mod runner;

mod contest;
mod typed_match;

pub(crate) use balance::{OpeningJudge, scattered_opening};
pub(crate) use contest::Contest;
pub(crate) use cross_table::{CrossTable, Share};
pub(crate) use opening::{OpeningLines, Openings, level_candidates, most_level};
pub(crate) use pair::{Conditions, replay_pair};
pub use player::Contestant;
pub(crate) use repeats::{PairOrigin, Repeats};
pub(crate) use result::{PairResult, PlayedGame};
pub(crate) use runner::{
    Batch, GameRunner, Genomes, LocalRunner, Pairing, Participant, PlayPairing,
};
pub(crate) use stopwatch::Stopwatch;
pub use tally::Tally;
pub(crate) use tally::elo;
pub use typed_match::Match;
