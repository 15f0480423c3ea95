//! How each kind of game in a run begins, and how much of it is left to chance.

use crate::core::{
    arena::{Conditions, Openings},
    config::{Config, OpeningSource},
    state::TrainingState,
};

/// The measure's games begin at random, as those of `evoku pit` do, whatever the run trains on.
pub(crate) fn of_measure(config: &Config) -> Conditions {
    Conditions {
        epsilon: config.tournament.epsilon,
        ..Conditions::random_openings(config.tournament.opening_plies)
    }
}

/// The games that select. `best` is the best genome's place among their participants.
pub(super) fn of_selection(state: &TrainingState, best: usize) -> Conditions {
    let config = &state.config;
    let plies = config.tournament.opening_plies;
    let openings = match config.tournament.opening_source() {
        OpeningSource::Random => Openings::Random { plies },
        OpeningSource::SelfBalanced => Openings::SelfBalanced { plies, judge: best },
        OpeningSource::File(_) => Openings::Sampled(state.openings.clone()),
    };
    Conditions {
        openings,
        ..of_measure(config)
    }
}

/// The next tournament's games. When they are to be learned from, they explore more and are kept.
pub(super) fn of_tournament(state: &TrainingState, best: usize) -> Conditions {
    let conditions = of_selection(state, best);
    let learning = &state.config.learning;
    if !learning.is_on_in(state.generation + 1) {
        return conditions;
    }
    Conditions {
        epsilon: conditions.epsilon.max(learning.epsilon),
        rank_noise: learning.rank_noise as f32,
        piece_noise: learning.piece_noise as f32,
        keeps_games: true,
        ..conditions
    }
}
