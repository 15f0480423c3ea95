//! Conway's Game of Life. It shares nothing with the board games.

mod board;
pub(crate) mod formats;
mod grid;
#[cfg(test)]
mod tests;

use board::Fingerprint;
use std::collections::HashMap;

pub(crate) use board::LifeBoard;
pub(crate) use formats::load_pattern;
pub(crate) use grid::{Edges, Size};

/// A repeat within this many generations is noticed at once. It costs a few megabytes.
const REMEMBERED_GENERATIONS: usize = 100_000;

/// A board that evolves until it repeats.
pub(crate) struct World {
    pub board: LifeBoard,
    pub generation: u64,
    pub population: u64,
    /// The generation in which the population last changed. A pattern that sheds gliders settles
    /// without repeating, and this shows when.
    pub steady_since: u64,
    /// The generations between repeats, once the board has repeated. It is 1 for a still board.
    pub period: Option<u64>,
    /// The buffer into which the next generation is written.
    next_board: LifeBoard,
    cycles: CycleFinder,
}

impl World {
    pub(crate) fn new(board: LifeBoard) -> Self {
        let mut cycles = CycleFinder::new(REMEMBERED_GENERATIONS);
        cycles.observe(0, board.fingerprint());
        Self {
            next_board: board.clone(),
            population: board.population(),
            board,
            cycles,
            generation: 0,
            steady_since: 0,
            period: None,
        }
    }

    /// Whether the board has repeated, or has reached the generation `limit`.
    pub(crate) fn has_stopped(&self, limit: u64) -> bool {
        self.period.is_some() || self.generation >= limit
    }

    /// Advances one generation unless the run has stopped, and returns whether it advanced.
    pub(crate) fn step(&mut self, limit: u64) -> bool {
        if self.has_stopped(limit) {
            return false;
        }
        self.board.step_into(&mut self.next_board);
        std::mem::swap(&mut self.board, &mut self.next_board);
        self.generation += 1;

        let population = self.board.population();
        if population != self.population {
            self.population = population;
            self.steady_since = self.generation;
        }
        let fingerprint = self.board.fingerprint();
        self.period = self.cycles.observe(self.generation, fingerprint);
        true
    }
}

/// Notices when a board repeats, in bounded memory. It remembers the fingerprints of evenly spaced
/// generations, and doubles the spacing when full.
///
/// Every generation is looked up, so the period is always exact. Once the spacing exceeds one, a
/// repeat may be noticed some generations after it first happens.
struct CycleFinder {
    generations: HashMap<Fingerprint, u64>,
    /// Only generations that are multiples of this are kept.
    spacing: u64,
    /// The most fingerprints to keep.
    capacity: usize,
}

impl CycleFinder {
    fn new(capacity: usize) -> Self {
        Self {
            generations: HashMap::new(),
            spacing: 1,
            capacity,
        }
    }

    /// Takes each generation in turn, and returns the period if this board has been seen.
    fn observe(&mut self, generation: u64, fingerprint: Fingerprint) -> Option<u64> {
        if let Some(earlier) = self.generations.get(&fingerprint) {
            return Some(generation - earlier);
        }
        if self.generations.len() >= self.capacity {
            self.spacing *= 2;
            self.generations
                .retain(|_, kept| kept.is_multiple_of(self.spacing));
        }
        if generation.is_multiple_of(self.spacing) {
            self.generations.insert(fingerprint, generation);
        }
        None
    }
}
