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
pub(crate) mod compiled;
mod conditions;
mod contest;
mod contestant;
mod course;
mod cross_table;
mod opening;
mod pair;
mod queue;
pub(crate) mod rating;
mod runner;
pub(crate) mod schedule;
pub(crate) mod sprt;
mod stopwatch;
mod tally;

pub(crate) use balance::{Fairness, IsLevel, OpeningJudge, find_openings, is_level_in_search};
pub(crate) use conditions::Conditions;
pub use contest::Match;
pub(crate) use contest::{Contest, Job, games_at_once};
pub(crate) use contestant::AnswerSwap2;
pub use contestant::Contestant;
pub(crate) use cross_table::{CrossTable, Share};
#[cfg(all(test, feature = "gpu"))]
pub(crate) use opening::scattered_opening;
pub(crate) use opening::{OpeningLines, Openings, after, most_level};
pub(crate) use pair::{PairResult, PlayedGame, Swap2Game, check_interrupt, replay_pair};
pub(crate) use runner::{
    Batch, GameRunner, Genomes, LocalRunner, PairOrigin, Pairing, Participant, PlayPairing,
};
pub(crate) use stopwatch::{MoveTimer, Stopwatch};
pub use tally::Tally;
pub(crate) use tally::elo;
