//! The one alpha-beta player, generic over game and evaluator.
//!
//! [`Settings`] choose the search. A depth gives the *plain* search that training uses, whose
//! moves never change. A number of nodes, a time or a clock gives the stronger *full* search.
//!
//! ```
//! use evoku::{arena::Match, catalog, game::gomoku::Gomoku, search::Settings};
//!
//! let plain = Settings::depth(2).with_beam(8);
//! let full = Settings::nodes(500);
//! assert_eq!(plain.to_string(), "depth 2, beam 8");
//! assert_eq!(full.to_string(), "500 nodes a move");
//!
//! // One evaluator plays itself, with a different search on each side.
//! let start = Gomoku::default();
//! let shallow = catalog::contestant("classic", &start, plain)?;
//! let deep = catalog::contestant("classic", &start, full)?;
//! let tally = Match::new(start).games(2).play(&deep, &shallow)?;
//! assert_eq!(tally.games(), 2);
//! # Ok::<(), evoku::Error>(())
//! ```

// `state` holds what a search works on. `plain`, `full`, `deepening`, `variations`, `threats` and
// `solver` each add one algorithm to it, and `dynamic` chooses among them. `knowledge` brings
// proofs to the root of the full search, and `helpers` more threads.
#[cfg(test)]
mod blending_tests;
mod budget;
mod clock;
mod deepening;
mod dynamic;
mod exploration;
mod full;
mod helpers;
mod history;
mod knowledge;
mod move_stack;
mod plain;
#[cfg(test)]
mod proof_tests;
pub(crate) mod score;
mod settings;
mod solver;
mod state;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod threats;
mod tuning;
mod variations;

pub use budget::Stopper;
pub(crate) use clock::{Clock, parse_duration, parse_margin};
pub(crate) use dynamic::{Decision, DynEvaluator, DynModel, DynSearcher};
pub(crate) use exploration::{Noise, gumbel};
pub(crate) use plain::{Step, UNSTOPPED_DEPTH};
pub use score::{Evaluation, Variation, Variations, Verdict};
pub(crate) use score::{OnDepth, Scale};
pub use settings::Settings;
pub(crate) use settings::{Level, Limit, MAX_DEPTH, MAX_THREADS};
pub(crate) use solver::solve;
pub(crate) use team::Helpers;
pub(crate) use tuning::Tuning;
pub(crate) use variations::Query;
