//! Othello's record formats. See `docs/records.md`.

pub(super) mod ggf;
pub(super) mod pgn;
#[cfg(test)]
mod tests;
pub(super) mod wthor;
