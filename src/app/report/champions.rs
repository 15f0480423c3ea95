//! How many of a run's past champions a report plays, and how much.

use crate::core::train::USUAL_CHAMPIONS;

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
        let max_count = USUAL_CHAMPIONS.min(available) as u64;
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

#[cfg(test)]
mod tests {
    use super::*;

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
