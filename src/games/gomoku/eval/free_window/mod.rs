//! The `free-window` network: `window`, with an offset added to every one of its weights.
//!
//! While the offsets are zero it is `window`, and as fast. So a run can evolve the few shared
//! weights first, and then let learning move all of them apart.
//!
//! `weights` says what the genes mean. `tables` lays the weights out for summing, and serves both
//! the `evaluator` and the `gradient`, which reads positions as `features`.

mod evaluator;
mod features;
mod gradient;
mod model;
mod sharing;
mod table_gradient;
mod tables;
#[cfg(test)]
mod tests;
mod weights;

pub(crate) use model::FreeWindowNetwork;
