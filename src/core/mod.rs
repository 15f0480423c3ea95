//! The first layer: everything that suits any game. A module imports only from those above it.

pub(crate) mod error;

pub(crate) mod parameters;
pub(crate) mod random;
pub(crate) mod simd;
pub(crate) mod text;

pub(crate) mod game;

pub mod eval;
pub(crate) mod record;

pub mod search;

pub mod engine;

pub mod arena;
pub mod config;
pub mod evolve;

pub(crate) mod learn;

pub(crate) mod state;

pub(crate) mod device;

pub mod store;

pub(crate) mod registry;

pub(crate) mod process;

pub mod train;

pub(crate) mod experiment;
