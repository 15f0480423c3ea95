//! Plays Russian draughts on a board that another program shows. See `docs/screen.md`.

mod bot;
mod corners;
mod eyes;
mod grid;
mod image;
mod looks;
mod patch;
#[cfg(feature = "screen")]
mod png;
#[cfg(test)]
mod tests;
#[cfg(feature = "screen")]
mod x11;

#[cfg(feature = "screen")]
pub(crate) use {
    bot::{Bot, Manners, Seen},
    eyes::Eyes,
    image::{Image, Region},
    x11::X11,
};
