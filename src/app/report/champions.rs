//! Which of a run's past champions a report plays, and how much.

use super::History;
use crate::{
    Result,
    core::{
        arena::{Contestant, Match},
        registry::{BuiltIn, GameNetwork},
        store::Genome,
    },
};

const MOST_CHAMPIONS: u64 = 8;
/// Fewer games in a meeting would show nothing but noise.
const FEWEST_GAMES: u64 = 30;
const MOST_GAMES: u64 = 1000;

/// How much play a report may spend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Neither replays nor a cross-table.
    NoGames,
    /// Replays, and this many games between every two champions.
    Games(u64),
    /// Replays, and a cross-table of at most this many games in all.
    Budget(u64),
}

impl Effort {
    /// How many of the `available` champions meet, and for how many games each time.
    pub(super) fn cross_table(self, available: usize) -> Option<(usize, u64)> {
        let mut counts = (2..=MOST_CHAMPIONS.min(available as u64)).rev();
        let (count, games) = match self {
            Self::NoGames | Self::Games(0) => return None,
            Self::Games(games) => (counts.next()?, games.next_multiple_of(2)),
            Self::Budget(total) => counts
                .map(|count| (count, (total / (count * (count - 1)) * 2).min(MOST_GAMES)))
                .find(|&(_, games)| games >= FEWEST_GAMES)?,
        };
        Some((count as usize, games))
    }
}

/// The generations that crowned a champion, the present one's last.
pub(super) fn generations(history: &History) -> Vec<u32> {
    // Generation 0 of a run from random genes is only a placeholder.
    let first = u32::from(history.config.population.start_from.is_empty());
    let earlier = history.folder.champion_generations().into_iter();
    earlier
        .filter(|saved| (first..history.best.generation).contains(saved))
        .chain([history.best.generation])
        .collect()
}

/// Up to `count` champions, evenly spread in time and ending with the present one.
pub(super) fn choose(history: &History, count: usize) -> Vec<Genome> {
    let earlier = spread(generations(history), count)
        .into_iter()
        .filter(|&saved| saved != history.best.generation);
    // The run does not depend on these files, so users may have deleted or replaced some.
    let is_ours = |genome: &Genome| genome.setup == history.best.setup && genome.layout().is_ok();
    let loaded = earlier
        .filter_map(|generation| history.folder.champion(generation).ok())
        .filter(is_ours);
    loaded.chain([history.best.clone()]).collect()
}

fn spread(mut generations: Vec<u32>, count: usize) -> Vec<u32> {
    let (Some(&first), Some(&last)) = (generations.first(), generations.last()) else {
        return generations;
    };
    let mut chosen = Vec::new();
    for step in (0..count).rev() {
        let target =
            f64::from(first) + f64::from(last - first) * step as f64 / (count - 1).max(1) as f64;
        let distance = |&index: &usize| (f64::from(generations[index]) - target).abs();
        let nearest = (0..generations.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        chosen.extend(nearest.map(|index| generations.remove(index)));
    }
    chosen.sort_unstable();
    chosen
}

pub(super) fn contestant<G: BuiltIn>(
    history: &History,
    genome: &Genome,
    start: &G,
) -> Result<Contestant<G>> {
    Ok(Contestant::searching(
        GameNetwork::of(genome, start)?
            .model
            .evaluator(&genome.genes),
        history.config.search.settings(),
    ))
}

/// A match on the openings that `evoku pit` plays.
pub(super) fn new_match<G: BuiltIn>(start: &G, games: u64) -> Match<G> {
    Match::new(start.clone())
        .opening_plies(G::PLAY_DEFAULTS.opening_plies)
        .games(games)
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
