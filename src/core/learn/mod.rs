//! Inherited learning: gradient steps on the positions of the population's own games.
//!
//! A game gives selection one bit, which is too little for thousands of genes. But every position
//! in it has a search value too. So the tournament's games go into a replay buffer, and each child
//! learns from them after crossover and mutation. Its children inherit what it learned, along with
//! its optimiser's state. This is Lamarckian evolution, as in evolutionary TD learning (Krawiec and
//! Szubert) and population-based training (Jaderberg and others).
//!
//! `replay` holds the games and makes examples of them, `whitening` corrects a gradient, `adam` takes
//! a step, and `learner` joins them.

mod adam;
mod learner;
mod matrix;
mod replay;
#[cfg(test)]
mod tests;
mod whitening;

pub(crate) use adam::{Adam, RateFactors};
pub(crate) use learner::{Inheritance, Learner, LearningState, SettingGenes};
pub(crate) use replay::{DynGradient, ReplayBuffer, ReplayGame, erase_game};
pub(crate) use whitening::whitening_bytes;
