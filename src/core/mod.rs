//! The first layer: everything that suits any game. A module imports only from those above it.

pub(crate) mod error;
pub(crate) mod inlined;
pub(crate) mod parallel;
pub(crate) mod random;
pub(crate) mod simd;
pub(crate) mod text;

pub mod config;
pub(crate) mod game;

pub mod eval;
pub(crate) mod record;

pub mod search;

pub(crate) mod connection;
pub mod engine;

pub mod arena;
pub mod evolve;
pub(crate) mod learn;
pub(crate) mod process;
pub(crate) mod state;

pub(crate) mod device;
pub mod store;

pub(crate) mod spec;

pub(crate) mod position;

pub(crate) mod registry;

pub(crate) mod players;
pub(crate) mod record_files;

pub mod train;

pub(crate) mod experiment;
