//! Training settings, read from TOML. Every key has a default.
//!
//! ```
//! let config = evoku::config::Config::parse("[population]\nsize = 16")?.with("seed=7")?;
//! assert!(config.to_string().contains("seed = 7"));
//! # Ok::<(), evoku::Error>(())
//! ```

pub(crate) mod embedded;
mod layer;
mod limits;
mod load;
mod schema;
mod setup;
#[cfg(test)]
mod tests;

pub(crate) use limits::{MAX_GENERATIONS, MAX_SEED};
pub(crate) use load::ConfigBuilder;
pub use schema::Config;
pub(crate) use schema::*;
pub(crate) use setup::{Board, GameKind, Setup};
