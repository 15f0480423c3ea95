//! Which of a run's past champions a report plays, and how much.

use crate::{
    Result,
    core::{
        arena::{Conditions, Contest},
        registry::{Lineup, Source},
        store::Genome,
        train::History,
    },
};

pub(super) const MAX_CHAMPIONS: u64 = 8;
/// Fewer games between two champions would show nothing but noise.
const MIN_GAMES: u64 = 30;
/// A budget never buys more games than this between two champions.
const MAX_GAMES: u64 = 1000;

/// How much play a report may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Neither replays nor a cross-table.
    NoGames,
    /// Replays alone.
    Replays,
    /// Replays, and this many games between every two champions.
    Games(u64),
    /// Replays, and a cross-table of at most this many games in all.
    Budget(u64),
}

impl Effort {
    /// Whether the report is the last word on a run, and not one that is written in passing.
    pub(super) fn is_closing(self) -> bool {
        matches!(self, Self::Games(_) | Self::Budget(_))
    }

    /// How many of the `available` champions meet, and for how many games each time.
    pub(super) fn cross_table(self, available: usize) -> Option<(usize, u64)> {
        let max_count = MAX_CHAMPIONS.min(available as u64);
        if max_count < 2 {
            return None;
        }

        match self {
            Self::NoGames | Self::Replays | Self::Games(0) => None,
            Self::Games(games) => Some((max_count as usize, games.next_multiple_of(2))),
            Self::Budget(total) => fit_to_budget(max_count, total),
        }
    }
}

/// The most champions that can all meet within `total` games, and the games for each pairing.
fn fit_to_budget(max_count: u64, total: u64) -> Option<(usize, u64)> {
    for count in (2..=max_count).rev() {
        let pairings = count * (count - 1) / 2;
        // Each opening is played with both colours, so the number is even.
        let openings = total / pairings / 2;
        let games = (2 * openings).min(MAX_GAMES);
        if games >= MIN_GAMES {
            return Some((count as usize, games));
        }
    }
    None
}

/// The generations that had a new champion, ending with that of the present one.
pub(super) fn generations(history: &History) -> Vec<u32> {
    // Generation 0 of a run from random genes is only a placeholder.
    let is_from_random = history.config.starts_at_random();
    let first = if is_from_random { 1 } else { 0 };
    let present = history.best.generation;

    let mut generations = history.folder.champion_generations();
    generations.retain(|saved| (first..present).contains(saved));
    generations.push(present);
    generations
}

/// Up to `count` champions, evenly spread in time and ending with the present one.
pub(super) fn choose(history: &History, count: usize) -> Vec<Genome> {
    let mut champions = Vec::new();
    for generation in spread(generations(history), count) {
        if generation == history.best.generation {
            continue;
        }
        // The run does not depend on these files, so users may have deleted or replaced some.
        let Ok(genome) = history.folder.champion(generation) else {
            continue;
        };
        if genome.setup == history.best.setup && history.start.network_of(&genome).is_ok() {
            champions.push(genome);
        }
    }
    champions.push(history.best.clone());
    champions
}

/// Picks up to `count` of the sorted `generations`. It sets evenly spaced targets from the last to
/// the first, and gives each target the nearest generation that is still free.
fn spread(mut generations: Vec<u32>, count: usize) -> Vec<u32> {
    let (Some(&first), Some(&last)) = (generations.first(), generations.last()) else {
        return generations;
    };
    let span = f64::from(last - first);
    let steps = (count - 1).max(1) as f64;

    let mut chosen = Vec::new();
    for step in (0..count).rev() {
        let target = f64::from(first) + span * step as f64 / steps;
        let distance = |&index: &usize| (f64::from(generations[index]) - target).abs();
        let nearest = (0..generations.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        if let Some(index) = nearest {
            chosen.push(generations.remove(index));
        }
    }
    chosen.sort_unstable();
    chosen
}

/// The genomes as fixed players, with the run's search settings.
pub(super) fn lineup(history: &History, genomes: &[Genome]) -> Result<Box<dyn Lineup>> {
    let mut lineup = history.start.lineup();
    for genome in genomes {
        lineup.add(
            &Source::Saved(genome.clone().into()),
            history.config.search.settings(),
        )?;
    }
    Ok(lineup)
}

/// Meetings of so many games, on the openings that `evoku pit` plays.
pub(super) fn contest(history: &History, games: u64) -> Contest {
    let plies = history.start.info().play_defaults.opening_plies;
    Contest::new(Conditions::random_openings(plies), games)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn champions_are_spread_in_time_with_both_ends() {
        assert_eq!(spread(vec![1, 2, 3, 4, 5, 48, 70, 100], 3), [1, 48, 100]);
        assert_eq!(spread(vec![1, 2, 100], 8), [1, 2, 100]);
        assert_eq!(spread(vec![0], 2), [0]);
    }

    #[test]
    fn a_small_budget_buys_fewer_champions_and_is_never_exceeded() {
        let plans = [0, 29, 100, 1240, 1 << 40].map(|total| Effort::Budget(total).cross_table(50));
        assert_eq!(
            plans,
            [None, None, Some((3, 32)), Some((8, 44)), Some((8, 1000))]
        );
        assert_eq!(Effort::Games(10).cross_table(1), None);
    }
}
