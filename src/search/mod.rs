//! The one alpha-beta player, generic over game and evaluator.

mod breed;
mod fixed;
mod move_stack;
pub(crate) mod score;
mod searcher;
mod settings;
#[cfg(test)]
mod tests;
mod trace;

pub(crate) use breed::Breed;
pub(crate) use searcher::{Analysis, Mind, Thinker};
pub use settings::Settings;
pub(crate) use settings::{Limit, MAX_BEAM, MAX_DEPTH};
pub(crate) use trace::Step;
