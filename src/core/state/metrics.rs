//! The figures of one generation.

use serde::{Deserialize, Serialize};

/// What one generation did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Metrics {
    /// The generation, from 1.
    pub generation: u32,
    /// The games of its tournament.
    pub games: u64,
    /// How many of them differed.
    pub distinct_games: u64,
    /// Their mean number of moves after the opening.
    pub mean_game_length: f64,
    /// The root mean square of the genes' standard deviations across the population.
    pub diversity: f64,
    /// The fittest genome's share of the points.
    pub top_fitness: f64,
    /// The candidate's score against the incumbent, if there was one.
    pub challenge_score: Option<f64>,
    /// The generation from which the best genome dates.
    pub best_generation: u32,
    /// The best genome's score against the measured opponent, if it was measured.
    pub score: Option<f64>,
    /// The low end of that score's 95% interval.
    pub score_low: Option<f64>,
    /// The high end of that score's 95% interval.
    pub score_high: Option<f64>,
}
