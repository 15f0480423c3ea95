//! The one alpha-beta player, generic over game and evaluator.

mod budget;
mod deepening;
mod fixed;
mod full;
mod guarded;
mod level;
mod model;
mod move_stack;
pub(crate) mod score;
mod searcher;
mod settings;
mod solver;
mod table;
#[cfg(test)]
mod tests;
mod threats;
mod trace;

pub(crate) use level::Level;
pub(crate) use model::DynModel;
pub(crate) use searcher::{Analysis, DynEvaluator, DynSearcher};
pub use settings::Settings;
pub(crate) use settings::{Limit, MAX_BEAM, MAX_DEPTH};
pub(crate) use solver::solve;
pub(crate) use trace::Step;
