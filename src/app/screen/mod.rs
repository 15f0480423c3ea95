//! Plays Russian draughts on a board that another program shows. See `docs/screen.md`.
//!
//! A picture becomes a move in steps: `corners` finds where squares meet, `grid` fits a board to
//! those points, `patch` samples each square, `templates` says what stands on it, and `reader`
//! finds the legal moves that explain the picture. `bot` plays a game with them.

mod bot;
mod corners;
mod grid;
mod image;
mod patch;
#[cfg(feature = "screen")]
mod png;
mod reader;
mod templates;
#[cfg(test)]
mod tests;
#[cfg(feature = "screen")]
mod x11;

#[cfg(feature = "screen")]
pub(crate) use {
    bot::{Bot, BotEvent, BotOptions},
    image::{Image, Region},
    reader::BoardReader,
    x11::X11,
};
