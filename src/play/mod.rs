//! One game among people and players, move by move, for the terminal, the page and the screen.

mod seat;
mod sitting;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use seat::Seat;
pub(crate) use sitting::{Sitting, open};
pub(crate) use view::{Step, View};
