//! How many games a config will play.

use super::trainer::PLATEAU_GAMES;
use crate::core::config::{Config, Format};

/// The games of a whole run. An early stop, or a hall of fame that is not yet full, makes it fewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Plan {
    pub tournament_games_per_generation: u64,
    pub games: u128,
}

impl Plan {
    pub(crate) fn of(config: &Config) -> Self {
        let (size, rules) = (config.population.size as u64, &config.tournament);
        let meetings = match rules.format {
            Format::RoundRobin => size * (size - 1) / 2,
            Format::Sampled => size * (size - 1).min(rules.sample as u64) / 2,
            Format::KnockOut => size - 1,
            Format::None => 0,
        };
        let tournament = 2
            * rules.rounds as u64
            * (meetings + size * (rules.hall_of_fame + rules.opponents.len()) as u64);
        let matches =
            |count: u32, games: usize| u128::from(count) * games.next_multiple_of(2) as u128;
        let challenges = config.generations - u32::from(config.population.start_from.is_empty());
        let games = u128::from(tournament) * u128::from(config.generations)
            + matches(challenges, config.challenge.games)
            + matches(
                config.generations / config.measure.every + u32::from(config.measure.every > 1),
                config.measure.games,
            )
            + matches(
                config
                    .generations
                    .checked_div(config.stop.plateau)
                    .unwrap_or(0),
                PLATEAU_GAMES,
            );
        Self {
            tournament_games_per_generation: tournament,
            games,
        }
    }
}
