//! Conway's Game of Life. It shares nothing with the board games.

mod board;
mod cycle;
mod pattern;
mod plaintext;
mod rle;
mod size;
#[cfg(test)]
mod tests;
mod world;

pub(crate) use board::{Board, Edges};
pub(crate) use pattern::Pattern;
pub(crate) use size::Size;
pub(crate) use world::World;
