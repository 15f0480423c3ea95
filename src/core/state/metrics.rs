//! The figures of one generation.

use crate::core::arena::Share;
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
    /// The tournament games of this and all earlier generations.
    #[serde(default)]
    pub total_games: u64,
}

impl Metrics {
    /// The score against the measured opponent, if there is one. Rows come from a text file that
    /// anything may have edited, so one that is out of range counts as none.
    pub(crate) fn measured_score(&self) -> Option<Share> {
        let valid = |score: Option<f64>| score.filter(|score| (0.0..=1.0).contains(score));
        Some(Share {
            score: valid(self.score)?,
            low: valid(self.score_low)?,
            high: valid(self.score_high)?,
        })
    }

    pub(crate) fn set_score(&mut self, share: Share) {
        self.score = Some(share.score);
        self.score_low = Some(share.low);
        self.score_high = Some(share.high);
    }
}

/// One genome of one generation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Descent {
    pub fitness: f64,
    /// Its parents' places in the generation before, if its strategy has parents.
    pub parents: Vec<usize>,
}
