//! The settings of a training run. They are written as TOML, and every key has a default.
//!
//! ```
//! let config = evoku::config::Config::parse("[population]\nsize = 16")?.with("seed=7")?;
//! assert!(config.to_string().contains("seed = 7"));
//! # Ok::<(), evoku::Error>(())
//! ```
//!
//! The top of a config says how the run starts, and each of its `[[stages]]` what changes later.
//!
//! ```
//! let text = "mutation.sigma = 0.4\n[[stages]]\nfrom_generation = 101\nmutation.sigma = 0.2\n";
//! let config = evoku::config::Config::parse(text)?;
//! assert!(config.to_string().ends_with("from_generation = 101\nmutation.sigma = 0.2\n"));
//! # Ok::<(), evoku::Error>(())
//! ```

mod names;
mod table;
mod text;

mod engine;
mod schema;

mod checks;
mod values;

mod stages;
mod version_1;

mod builder;
#[cfg(test)]
mod tests;

pub(crate) use builder::{ConfigBuilder, Provenance};
pub(crate) use engine::{EngineParameter, Number, Tuning, read_parameters};
pub(crate) use names::{Choices, named, normal_key, normal_name, same_name, unknown_name};
pub(crate) use schema::*;
pub use schema::{Board, Config};
pub(crate) use stages::LENGTH_KEYS;
pub(crate) use table::{key_error, refuse};
pub use values::Parameters;
pub(crate) use values::{KeyUse, read, value_in_words};
pub(crate) use version_1::pin_champion;
