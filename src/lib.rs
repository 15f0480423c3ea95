//! Evolves board-game evaluators by self-play.
//!
//! A [`train::Trainer`] evolves genes, an [`eval::Model`] turns them into an [`eval::Evaluator`],
//! one alpha-beta player searches with it, and an [`arena::Match`] measures the result.
//!
//! ```
//! use evoku::{config::Config, train::Trainer};
//!
//! let mut trainer = Trainer::new(&Config::load("quick")?.with("generations=2")?)?;
//! while trainer.step()?.is_some() {}
//! assert_eq!(trainer.best_genome().map(|best| best.genes().len()), Some(trainer.best_genes().len()));
//! # Ok::<(), evoku::Error>(())
//! ```
//!
//! To bring your own game, describe it with a [`GameSpec`] and add it to a [`Registry`], as
//! `examples/connect_four.rs` does. To bring your own algorithm, see [`evolve`].
//!
//! The default feature `cli` holds the command line and its pages.

// Much of the library serves the command line alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The three layers. Each imports only from those above it, and this file is the map of what is
// public in them.
mod core;

mod games;

#[cfg(feature = "cli")]
mod app;

pub use crate::core::{
    arena, config,
    device::Device,
    engine,
    error::{Error, ErrorKind, Result},
    eval, evolve,
    registry::Registry,
    search,
    spec::{GameNetwork, GameSpec},
    store, train,
};
#[cfg(feature = "cli")]
pub use app::cli;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[doc(hidden)]
pub use app::fuzz;

/// The [`Game`](game::Game) trait, and each built-in game's rules.
///
/// ```
/// use evoku::game::{Game, Outcome, Side, tictactoe::TicTacToe};
///
/// // Both sides play their first legal move until the game ends.
/// let mut position = TicTacToe::default();
/// while position.outcome().is_none() {
///     let mut moves = Vec::new();
///     position.legal_moves(&mut moves);
///     position.play(moves[0])?;
/// }
/// assert_eq!(position.outcome(), Some(Outcome::Win(Side::First)));
/// # Ok::<(), evoku::Error>(())
/// ```
pub mod game {
    pub use crate::{
        core::game::*,
        games::{
            draughts::rules as draughts, gomoku::rules as gomoku, othello::rules as othello,
            tictactoe::rules as tictactoe,
        },
    };
}

/// The built-in games' players by name.
///
/// ```
/// use evoku::{arena::Match, catalog, game::gomoku::Gomoku, search::Settings};
///
/// let start = Gomoku::default();
/// let settings = Settings::depth(2).with_beam(8);
/// let classic = catalog::contestant("classic", &start, settings)?;
/// let random = catalog::contestant("random", &start, settings)?;
/// assert_eq!(Match::new(start).games(10).play(&classic, &random)?.wins(), 10);
/// # Ok::<(), evoku::Error>(())
/// ```
pub mod catalog {
    pub use crate::games::built_in::{contestant, engine};
    #[doc(hidden)]
    pub use crate::games::gomoku::eval::lines::benchmark::LinesLearner;
}
