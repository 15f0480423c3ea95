//! Conway's Game of Life. It shares nothing with the board games.

mod board;
mod cycle;
mod edges;
pub(crate) mod formats;
mod grid;
mod pattern;
mod size;
#[cfg(test)]
mod tests;
mod world;

pub(crate) use board::Board;
pub(crate) use edges::Edges;
pub(crate) use formats::load_pattern;
pub(crate) use size::Size;
pub(crate) use world::World;
