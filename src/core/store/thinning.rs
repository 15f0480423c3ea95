//! Which generations a long run keeps the champion and the lineage of.
//!
//! It keeps every generation at first, then every second, every fourth, and so on. Each spacing is
//! a multiple of the last, so nothing that has been dropped is ever wanted again, and the files of
//! a run do not depend on when it was saved or stopped.

use crate::core::state::TrainingState;

/// The distance between two generations that are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Spacing(pub u32);

impl Spacing {
    pub(super) const KEEPS_ALL: Self = Self(1);

    /// The least power of two of which at most `most` multiples lie in `1..=generation`.
    pub(super) fn for_at_most(most: u32, generation: u32) -> Self {
        let least = generation.div_ceil(most.max(1));
        Self(least.checked_next_power_of_two().unwrap_or(u32::MAX))
    }

    /// The spacing of a run's champions and lineage.
    pub(super) fn of(state: &TrainingState) -> Self {
        match state.config.log.kept_generations {
            0 => Self::KEEPS_ALL,
            most => Self::for_at_most(most, state.generation),
        }
    }

    /// The first generation is always kept, as the one with which progress is compared.
    pub(super) fn keeps(self, generation: u32) -> bool {
        generation == 1 || generation.is_multiple_of(self.0)
    }

    /// Those of the `champions`, in order of generation, that were not the best in any generation
    /// that is kept. The last is still the best, and so is never among them.
    pub(super) fn surplus(self, champions: &[u32]) -> Vec<u32> {
        let reigns = champions.windows(2).map(|pair| pair[0]..pair[1]);
        reigns
            .filter(|reign| !reign.clone().any(|generation| self.keeps(generation)))
            .map(|reign| reign.start)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The champions that are left after 10,000 generations, when a save comes once in so many.
    fn champions_left(save_every: u32) -> Vec<u32> {
        let mut champions = vec![0];
        for generation in 1..=10_000u32 {
            if generation % 7 == 1 || generation % 11 == 3 {
                champions.push(generation);
            }
            if generation.is_multiple_of(save_every) {
                let surplus = Spacing::for_at_most(100, generation).surplus(&champions);
                champions.retain(|champion| !surplus.contains(champion));
            }
        }
        champions
    }

    #[test]
    fn champions_are_few_and_evenly_spread_whenever_the_saves_came() {
        let champions = champions_left(1);
        assert_eq!(champions, champions_left(625));
        assert_eq!(champions, champions_left(10_000));

        // Generations 0 and 1, the 78 multiples of 128, and the last.
        assert_eq!(champions.len(), 81);
        assert!(champions.windows(2).all(|two| two[1] - two[0] < 128 + 7));
    }
}
