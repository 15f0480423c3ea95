//! Gomoku's evaluators.

pub(crate) mod board_network;
mod classic;
mod lines;
pub(crate) mod pattern_network;
mod pattern_table;
mod plain;
pub(crate) mod shape;
pub(crate) mod stone_network;
mod stone_table;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use board_network::BoardNetwork;
pub(crate) use classic::classic;
pub(crate) use pattern_network::PatternNetwork;
pub(crate) use plain::PlainEvaluator;
pub(crate) use stone_network::StoneNetwork;
