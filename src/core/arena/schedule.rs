//! Who plays whom in a tournament.

use super::runner::Pairing;

/// Round-robins go block by block, so that the few evaluators in play stay in the cache.
const BLOCK: usize = 4;

/// Every two of `count` players, once.
pub(crate) fn round_robin(count: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..count).step_by(BLOCK).flat_map(move |first| {
        // Each later player meets the members of the block that come before it.
        (first + 1..count).flat_map(move |b| {
            let end = b.min(first + BLOCK);
            (first..end).map(move |a| [a, b])
        })
    })
}

/// With the players in a ring, each meets the `opponents / 2` on either side of it.
pub(crate) fn ring(order: &[usize], opponents: usize) -> impl Iterator<Item = [usize; 2]> {
    let count = order.len();
    (0..count).flat_map(move |a| {
        (1..=opponents / 2).map(move |step| [order[a], order[(a + step) % count]])
    })
}

/// How many players these meetings are among.
pub(super) fn player_count(meetings: &[[usize; 2]]) -> usize {
    meetings.iter().flatten().max().map_or(0, |last| last + 1)
}

/// The pairing with this place in a contest, where every meeting plays one opening before the next.
pub(super) fn pairing(meetings: &[[usize; 2]], place: usize) -> Pairing {
    Pairing {
        players: meetings[place % meetings.len()],
        opening: (place / meetings.len()) as u64,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn a_round_robin_has_every_meeting_once() {
        for count in 0..20usize {
            let meetings: Vec<_> = round_robin(count).collect();
            assert!(meetings.iter().all(|&[a, b]| a < b && b < count));
            assert_eq!(
                meetings.iter().collect::<HashSet<_>>().len(),
                meetings.len()
            );
            assert_eq!(meetings.len(), count * count.saturating_sub(1) / 2);
        }
    }

    #[test]
    fn a_ring_gives_everyone_the_same_number_of_games() {
        let order: Vec<usize> = (0..9).rev().collect();
        for player in 0..9 {
            let meetings = ring(&order, 4).filter(|meeting| meeting.contains(&player));
            assert_eq!(meetings.count(), 4);
        }
    }
}
