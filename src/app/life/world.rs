//! A board through its generations.

use super::{board::Board, cycle::CycleFinder};

/// A repeat within this many generations is noticed at once. It costs a few megabytes.
const REMEMBERED_GENERATIONS: usize = 100_000;

/// A board that evolves until it repeats.
#[derive(Debug)]
pub(crate) struct World {
    board: Board,
    /// The buffer into which the next generation is written.
    next_board: Board,
    cycles: CycleFinder,
    generation: u64,
    population: u64,
    steady_since: u64,
    period: Option<u64>,
}

impl World {
    pub(crate) fn new(board: Board) -> Self {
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

    /// The generations between repeats, once the board has repeated. It is 1 for a still board.
    pub(crate) fn period(&self) -> Option<u64> {
        self.period
    }
}
