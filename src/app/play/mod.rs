//! One game among people and players, move by move, for the terminal and the page.

mod advice;
mod game;
mod seat;
#[cfg(test)]
mod tests;

pub(crate) use advice::{STANDING_NODES, Standing};
pub(crate) use game::{LiveGame, describe_outcome};
pub(crate) use seat::{PEOPLE, Seat, levels, takes_level};
