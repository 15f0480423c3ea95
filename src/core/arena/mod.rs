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
mod clock;
pub(crate) mod compiled;
mod contest;
mod cross_table;
mod opening;
mod pair;
pub(crate) mod rating;
mod runner;
pub(crate) mod schedule;
pub(crate) mod sprt;
mod stopwatch;
mod tally;

pub(crate) use balance::OpeningJudge;
pub(crate) use clock::{Clock, MoveTimer};
pub(crate) use contest::Contest;
pub use contest::Match;
pub(crate) use cross_table::{CrossTable, Share};
pub(crate) use opening::{OpeningLines, Openings, after, most_level, scattered_opening};
pub use pair::Contestant;
pub(crate) use pair::{Conditions, PairResult, PlayedGame, check_interrupt, replay_pair};
pub(crate) use runner::{
    Batch, GameRunner, Genomes, LocalRunner, PairOrigin, Pairing, Participant, PlayPairing,
};
pub(crate) use stopwatch::Stopwatch;
pub use tally::Tally;
pub(crate) use tally::elo;
