//! Inherited learning: gradient steps on the positions of the population's own games.
//!
//! A game gives selection one bit, which is too little for thousands of genes. But every position
//! in it has a search value too. So the tournament's games go into a replay buffer, and each child
//! learns from them after crossover and mutation. Its children inherit what it learned, along with
//! its optimiser's state. This is Lamarckian evolution, as in evolutionary TD learning (Krawiec and
//! Szubert) and population-based training (Jaderberg and others).
//!
//! `replay` holds the games and works out targets, `network` reads them as a network's features,
//! `adam` takes a step, `settings` has the learning settings that evolve, and `learner` joins them.

mod adam;
mod network;
mod rate_factors;
mod replay;
mod settings;

mod learner;
#[cfg(test)]
mod tests;

pub(crate) use adam::Adam;
pub(crate) use learner::{Inheritance, Learner, LearningState, Lesson};
pub(crate) use network::{DynGradient, erase_game};
pub(crate) use rate_factors::RateFactors;
pub(crate) use replay::{ReplayBuffer, ReplayGame};
pub(crate) use settings::SettingGenes;
