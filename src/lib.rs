//! Evolves board-game evaluators by self-play.

// Much of the library serves the command line alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod app;
mod core;
mod games;

pub use crate::core::error::{Error, ErrorKind, Result};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use app::cli;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[doc(hidden)]
pub use app::fuzz;

/// Rules.
pub mod game {
    pub use crate::core::game::*;
    pub use crate::games::draughts::rules as draughts;
    pub use crate::games::gomoku::rules as gomoku;
    pub use crate::games::othello::rules as othello;
    pub use crate::games::tictactoe::rules as tictactoe;
}
/// Players by name.
pub mod catalog {
    pub use crate::core::registry::contestant;
    #[doc(hidden)]
    pub use crate::games::gomoku::spec::baseline;
}
pub use crate::core::{arena, config, eval, search, store, train};
