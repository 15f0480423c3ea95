//! Gomoku's record formats. See `docs/records.md`.

pub(crate) mod psq;
pub(crate) mod sgf;
#[cfg(test)]
mod tests;
mod transcript;

use crate::core::record::Record;
pub(crate) use transcript::Transcript;
