//! What training works on, as plain data. The trainer changes it, and `store` turns it into files.

mod genome;
mod metrics;
mod training;

pub use genome::Genome;
pub use metrics::Metrics;
pub(crate) use training::{Champion, EarlyStop, Opponent, TrainingState};
