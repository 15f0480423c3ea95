//! The first layer: everything that suits any game. A module imports only from those above it.

pub(crate) mod error;
pub(crate) mod random;
pub(crate) mod simd;
pub(crate) mod text;

pub mod game;

pub mod eval;

pub mod search;

pub mod arena;

pub(crate) mod evolve;

pub mod config;

pub(crate) mod record;
pub mod store;

pub(crate) mod registry;

pub mod train;
