//! How long runs are, and schedules that take as many games in one run as in another.

use crate::{
    Result,
    core::{
        config::{Config, MAX_GENERATIONS},
        train::Plan,
    },
};

/// The keys that count the generations of a schedule.
const SCHEDULE_KEYS: [&str; 3] = [
    "mutation.decay_generations",
    "learning.decay_generations",
    "learning.start",
];

/// The tournament games of a whole run.
pub(super) fn games_in_run(config: &Config) -> u64 {
    Plan::of(config).tournament_games()
}

pub(super) fn games_in_generation(config: &Config) -> u64 {
    Plan::of(config).tournament_games_per_generation
}

/// Whether a run of `config` ends sooner than it would with the length of `other`.
pub(crate) fn is_shorter(config: &Config, other: &Config) -> bool {
    match (config.stop.games, other.stop.games) {
        (own @ 1.., others @ 1..) => own < others,
        _ => games_in_run(config) < games_in_run(&config.clone().with_length_of(other)),
    }
}

/// The config with schedules that last as many games as they would if a generation had
/// `usual_games`. That covers its `[[changes]]`, and the keys for which `is_scaled` holds.
pub(super) fn scale_schedules(
    config: &Config,
    usual_games: u64,
    is_scaled: impl Fn(&str) -> bool,
) -> Result<Config> {
    let factor = usual_games as f64 / games_in_generation(config).max(1) as f64;
    // 0 turns a schedule off, so it stays 0 and nothing else becomes 0.
    let scale = |generations: u32| match generations {
        0 => 0,
        _ => ((f64::from(generations) * factor).round() as u32).clamp(1, MAX_GENERATIONS),
    };

    let mut scaled = config.clone();
    let counts = [
        &mut scaled.mutation.decay_generations,
        &mut scaled.learning.decay_generations,
        &mut scaled.learning.start,
    ];
    for (key, count) in SCHEDULE_KEYS.into_iter().zip(counts) {
        if is_scaled(key) {
            *count = scale(*count);
        }
    }
    if is_scaled("sharing.free_after") {
        for generation in &mut scaled.sharing.free_after {
            *generation = scale(*generation);
        }
    }
    for change in &mut scaled.changes {
        change.generation = scale(change.generation);
        if SCHEDULE_KEYS.contains(&change.key.as_str())
            && is_scaled(&change.key)
            && let Some(toml::Value::Integer(before)) = &mut change.before
        {
            *before = scale(*before as u32).into();
        }
    }
    scaled.check_changes()?;
    Ok(scaled)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_schedule_keeps_its_length_in_games() {
        let text = "population.size = 4\ntournament.hall_of_fame = 0\n\
                    mutation.decay_generations = 40\n\
                    learning = { kind = 'td', start = 10, decay_generations = 0 }\n\
                    changes = [{ generation = 20, key = 'mutation.decay_generations', before = 8 }]";
        let config = Config::parse(text).unwrap();
        assert_eq!(games_in_generation(&config), 12);

        let scaled = scale_schedules(&config, 36, |_| true).unwrap();
        assert_eq!(scaled.mutation.decay_generations, 120);
        assert_eq!(scaled.learning.start, 30);
        assert_eq!(scaled.learning.decay_generations, 0);
        assert_eq!(scaled.as_of(60).unwrap().mutation.decay_generations, 24);
        assert_eq!(scaled.as_of(61).unwrap().mutation.decay_generations, 120);

        let wide = Config::load("wide").unwrap();
        let scaled = scale_schedules(&wide, games_in_generation(&wide) / 2, |_| true).unwrap();
        assert_eq!(scaled.sharing.free_after, [256, 384]);
    }
}
