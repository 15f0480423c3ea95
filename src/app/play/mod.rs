//! One game among people and players, move by move, for the terminal, the page and the screen.

mod judge;
mod seat;
mod session;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use judge::{Judge, STANDING_NODES, Standing};
pub(crate) use seat::{Seat, level_in_name, levels};
pub(crate) use session::GameSession;
pub(crate) use view::{RankedStep, Step, View};
