//! What training works on, as plain data. The trainer changes it, and `store` turns it into files.

mod method;

mod genome;
mod lineage;
mod metrics;
mod training;

pub use genome::Genome;
pub(crate) use lineage::Descent;
pub(crate) use method::Method;
pub use metrics::Metrics;
pub(crate) use training::{Champion, EarlyStop, Opponent, TrainingState};
