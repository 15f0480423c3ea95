//! Training settings, read from TOML. Every key has a default.
//!
//! ```
//! let config = evoku::config::Config::parse("[population]\nsize = 16")?.with("seed=7")?;
//! assert!(config.to_string().contains("seed = 7"));
//! # Ok::<(), evoku::Error>(())
//! ```

mod engine_parameter;
mod layer;
mod names;
mod table;
mod unknown_key;

mod schema;

mod agreement;
mod changes;
mod tuned_engine;
mod version_1;

mod builder;
mod edit;
#[cfg(test)]
mod tests;

pub use crate::core::parameters::Parameters;
pub(crate) use builder::{ConfigBuilder, Origin};
pub(crate) use changes::value_in_words;
pub(crate) use engine_parameter::{EngineParameter, Number};
pub(crate) use layer::normal_key;
pub(crate) use names::named;
pub(crate) use schema::*;
pub use schema::{Board, Config};
pub(crate) use tuned_engine::read_parameters;
pub(crate) use version_1::pin_champion;
