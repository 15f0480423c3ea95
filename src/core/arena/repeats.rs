//! Recognises pairs of games whose openings are mirror images of one another.
//!
//! A player breaks ties by the order of the moves, so it plays a mirror image a little differently.
//! The games then differ, though the opening has asked nothing new.

use super::pair::PairResult;
use crate::core::random::mix;
use std::collections::HashMap;

/// Where a pair of games begins, and how much of what follows is left to chance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PairOrigin {
    /// The keys of the position after the opening.
    pub key: u64,
    pub symmetric_key: u64,
    /// The share of the moves that are random.
    pub random_share: f64,
}

type Fingerprints = [u64; 2];

/// Has all the images of an opening count for as much as the one with the most different pairs.
/// Each image's first pair is taken for the same pair, and so is each image's second, and so on.
#[derive(Default)]
pub(crate) struct Repeats {
    /// Whether an opening always gives the same games, so that no image has a second pair.
    is_repeatable: bool,
    /// By meeting and pair: how many different pairs its image had before it.
    places: HashMap<u64, u64>,
    /// By meeting and image: how many different pairs it has had.
    counts: HashMap<u64, u64>,
    /// By meeting, opening and place: the first pair to be played.
    originals: HashMap<u64, Fingerprints>,
}

impl Repeats {
    pub(crate) fn new(is_repeatable: bool) -> Self {
        Self {
            is_repeatable,
            ..Self::default()
        }
    }

    /// Gives a pair the fingerprints of the earlier one that it repeats, if there is one.
    pub(crate) fn mark(
        &mut self,
        players: [usize; 2],
        origin: Option<PairOrigin>,
        pair: &mut PairResult,
    ) {
        let Some(origin) = origin else { return };
        // Games that are expected to hold a random move are new evidence, wherever they begin.
        if origin.random_share * pair.total_moves() as f64 >= 1.0 {
            return;
        }
        let in_meeting = |words: &[u64]| {
            let players = players.map(|player| player as u64);
            let words = players.iter().chain(words);
            words.fold(0, |hash, &word| mix(hash ^ word))
        };

        let mut place = 0;
        if !self.is_repeatable {
            let count = self.counts.entry(in_meeting(&[origin.key])).or_default();
            let known = self.places.entry(in_meeting(&pair.fingerprints));
            place = *known.or_insert(*count);
            *count = (*count).max(place + 1);
        }
        let original = self
            .originals
            .entry(in_meeting(&[origin.symmetric_key, place]));
        pair.fingerprints = *original.or_insert(pair.fingerprints);
    }
}

#[cfg(test)]
mod tests {
    use super::{
        super::tally::{Tally, tests::pair},
        *,
    };

    /// How many pairs count, of those given as an image of one opening and a pair's number.
    fn counted(random_share: f64, pairs: &[(u64, u64)]) -> f64 {
        let mut repeats = Repeats::default();
        let mut tally = Tally::default();
        for &(key, id) in pairs {
            let origin = PairOrigin {
                key,
                symmetric_key: 0,
                random_share,
            };
            let mut pair = pair([2, 0], id);
            repeats.mark([0, 1], Some(origin), &mut pair);
            tally.add(&pair);
        }
        tally.independent_pairs()
    }

    #[test]
    fn the_images_of_an_opening_count_for_as_much_as_one_of_them() {
        let once_each = [(1, 10), (2, 20), (3, 30)];
        assert_eq!(counted(0.0, &once_each.repeat(2)), 1.0);
        assert_eq!(counted(0.01, &once_each), 1.0);
        assert_eq!(counted(0.5, &once_each), 3.0);
        // On a clock, one image may give several pairs.
        assert_eq!(counted(0.0, &[(1, 10), (2, 20), (2, 21), (1, 11)]), 2.0);
    }
}
