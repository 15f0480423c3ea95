//! A board through its generations.

use super::{Board, cycle::CycleFinder};

/// A repeat within this many generations is noticed at once. It costs a few megabytes.
const REMEMBERED: usize = 100_000;

#[derive(Debug)]
pub(crate) struct World {
    board: Board,
    spare: Board,
    cycles: CycleFinder,
    generation: u64,
    population: u64,
    steady_since: u64,
    period: Option<u64>,
}

impl World {
    pub(crate) fn new(board: Board) -> Self {
        let mut cycles = CycleFinder::new(REMEMBERED);
        cycles.observe(0, board.fingerprint());
        let (spare, population) = (board.clone(), board.population());
        Self {
            board,
            spare,
            cycles,
            generation: 0,
            population,
            steady_since: 0,
            period: None,
        }
    }

    /// Advances a generation, unless the board has repeated or reached `limit`; says whether it did.
    pub(crate) fn step(&mut self, limit: u64) -> bool {
        if self.period.is_some() || self.generation >= limit {
            return false;
        }
        self.board.step_into(&mut self.spare);
        std::mem::swap(&mut self.board, &mut self.spare);
        self.generation += 1;
        let population = self.board.population();
        if population != self.population {
            (self.population, self.steady_since) = (population, self.generation);
        }
        self.period = self
            .cycles
            .observe(self.generation, self.board.fingerprint());
        true
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    pub(crate) fn generation(&self) -> u64 {
        self.generation
    }

    pub(crate) fn population(&self) -> u64 {
        self.population
    }

    /// The generation in which the population last changed. A pattern that sheds gliders settles
    /// without repeating, and this shows when.
    pub(crate) fn steady_since(&self) -> u64 {
        self.steady_since
    }

    /// After how many generations the board comes again, once it has: 1 for a still board.
    pub(crate) fn period(&self) -> Option<u64> {
        self.period
    }
}
