//! How many games a config will play.

use super::generation::PLATEAU_GAMES;
use crate::core::{
    config::{Config, Format, MAX_GENERATIONS},
    evolve::islands::split_evenly,
    state::TrainingState,
};

/// The games of a whole run. An early stop, or a hall of fame that is not yet full, makes it fewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    pub generations: u32,
    pub tournament_games_per_generation: u64,
    pub games: u128,
}

impl Plan {
    pub(crate) fn of(config: &Config) -> Self {
        let tournament_games = tournament_games(config);
        let generations = match config.stop.games {
            0 => config.generations,
            budget => {
                let needed = budget.div_ceil(tournament_games.max(1));
                needed.min(MAX_GENERATIONS.into()) as u32
            }
        };

        // A run from random genes has no challenge in its first generation, which is always measured.
        let every = config.challenge.every;
        let due = generations.min(every) + (generations / every).saturating_sub(1);
        let challenges = due - u32::from(config.starts_at_random());
        let period = config.measure.every;
        let has_baseline = period > 1 && generations > 1 && config.measure.is_due_in(1);
        let measurements = generations.div_ceil(period) + u32::from(has_baseline);
        let plateau_tests = generations.checked_div(config.stop.plateau).unwrap_or(0);
        let matches =
            |count: u32, games: usize| u128::from(count) * games.next_multiple_of(2) as u128;

        let games = u128::from(tournament_games) * u128::from(generations)
            + matches(challenges, config.challenge.games)
            + matches(measurements, config.measure.games)
            + matches(plateau_tests, PLATEAU_GAMES);
        Self {
            generations,
            tournament_games_per_generation: tournament_games,
            games,
        }
    }

    /// The generation with which a run is expected to end, if it goes on under `config`.
    pub(crate) fn last_generation(state: &TrainingState, config: &Config) -> u32 {
        if config.stop.games == 0 {
            return config.generations;
        }
        let games_left = config.stop.games.saturating_sub(state.total_games);
        let generations_left = games_left.div_ceil(tournament_games(config).max(1));
        (generations_left + u64::from(state.generation)).min(MAX_GENERATIONS.into()) as u32
    }

    /// The games of all its tournaments.
    pub(crate) fn tournament_games(&self) -> u64 {
        self.tournament_games_per_generation
            .saturating_mul(self.generations.into())
    }
}

fn tournament_games(config: &Config) -> u64 {
    let size = config.population.size;
    let rules = &config.tournament;
    let round_robin = |size: usize| size * (size - 1) / 2;
    let meetings_among = |size: usize| match rules.format {
        Format::None => 0,
        _ if size == 1 => 1,
        Format::RoundRobin => round_robin(size),
        Format::Groups => split_evenly(0..size, size.div_ceil(rules.group_size))
            .map(|group| round_robin(group.len()))
            .sum(),
        Format::Sampled => size * (size - 1).min(rules.sample) / 2,
        Format::Mirrored => size / 2,
        Format::KnockOut => size - 1,
    };
    let islands = split_evenly(0..size, config.islands.count);
    let meetings: usize = islands.map(|island| meetings_among(island.len())).sum();
    let guests = rules.hall_of_fame + rules.opponents.len();
    2 * rules.rounds as u64 * (meetings + size * guests) as u64
}
