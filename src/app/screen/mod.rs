//! Plays Russian draughts on a board that another program shows. See `docs/play.md`.
//!
//! A picture becomes a move in steps: `grid` finds the board, `templates` says what stands on each
//! square, and `reader` finds the legal moves that explain the picture. `bot` plays a game with them.

mod bot;
mod grid;
mod image;
mod reader;
mod templates;
#[cfg(test)]
mod tests;
#[cfg(feature = "screen")]
mod x11;

#[cfg(feature = "screen")]
pub(crate) use {bot::Bot, image::Image, reader::BoardReader, x11::X11};
pub(crate) use {bot::BotOptions, image::PixelArea};

/// An error that stops the bot, but after which the user can go on with the game.
fn stop(problem: impl Into<String>) -> crate::Error {
    crate::Error::new(crate::ErrorKind::Player, problem)
}
