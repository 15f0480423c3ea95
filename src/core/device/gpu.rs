//! What a game must provide to be played on a GPU.

use crate::{
    Result,
    core::{config::Network, eval::Score, game::Game},
};
use std::sync::atomic::AtomicBool;

/// A genome with the plain search.
#[derive(Clone, Copy)]
pub(crate) struct GpuPlayer<'a> {
    pub network: &'a Network,
    pub genes: &'a [f32],
    pub depth: u8,
    /// How many of the best-ranked moves are tried at a node; 0 means all.
    pub beam: usize,
}

/// A game that has begun and is not over.
pub(crate) struct Task<'a, G: Game> {
    /// Who has each side, by their places among the job's players.
    pub players: [usize; 2],
    pub opening: &'a [G::Move],
}

/// How far each game is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// To its end.
    Finish,
    /// Through one search, for its score.
    Judge,
}

/// Games that can be played in any order.
pub(crate) struct Job<'a, G: Game> {
    pub start: &'a G,
    /// Those that only the CPU can play are `None`.
    pub players: &'a [Option<GpuPlayer<'a>>],
    pub tasks: &'a [Task<'a, G>],
    pub goal: Goal,
    /// Once this is set, the job is given up.
    pub interrupt: &'a AtomicBool,
}

/// What came of a task.
pub(crate) struct Played<G: Game> {
    /// The moves after the opening.
    pub moves: Vec<G::Move>,
    /// For [`Goal::Judge`], the search's score.
    pub score: Score,
}

/// Plays one game's rules, search and networks on a GPU, exactly as the CPU does.
pub(crate) trait Gpu<G: Game>: Send + Sync {
    /// Says why this network cannot play from `start`, if it cannot. This opens nothing.
    fn check(&self, start: &G, network: &Network) -> Result<()>;

    /// Whether there is an adapter, and it is more than a software driver.
    fn is_real(&self) -> bool;

    /// Opens the adapter at the first call, and returns its name.
    fn open(&self) -> Result<&str>;

    /// What came of each task. One that it cannot vouch for is `None`, and left to the CPU.
    fn play(&self, job: &Job<'_, G>) -> Result<Vec<Option<Played<G>>>>;
}
