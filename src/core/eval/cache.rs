//! The scores of recent positions.
//!
//! Each iteration of the full search meets most positions of the last one again, and many are reached
//! by several orders of moves. An evaluator that is slower than a look-up keeps their scores here.

use super::Score;

/// Marks an unused slot. Zero would not do, as it can be the key of an empty board.
const NO_KEY: u64 = u64::MAX;

/// One score in each of its slots, where a new one replaces the old. It takes no memory until the
/// first is put in, so it costs the plain search nothing.
#[derive(Clone, Default)]
pub(crate) struct ScoreCache<const SLOTS: usize>(Vec<(u64, Score)>);

impl<const SLOTS: usize> ScoreCache<SLOTS> {
    #[inline(always)]
    pub(crate) fn get(&self, key: u64) -> Option<Score> {
        let &(kept, score) = self.0.get(key as usize % SLOTS)?;
        (kept == key && key != NO_KEY).then_some(score)
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, key: u64, score: Score) {
        if self.0.is_empty() {
            self.0.resize(SLOTS, (NO_KEY, 0));
        }
        self.0[key as usize % SLOTS] = (key, score);
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_found_only_by_its_own_key_and_until_it_is_replaced() {
        let mut cache = ScoreCache::<4>::default();
        assert_eq!(cache.get(1), None);
        cache.put(1, 10);
        cache.put(2, 20);
        let found = [1, 2, 5, 0, NO_KEY].map(|key| cache.get(key));
        assert_eq!(found, [Some(10), Some(20), None, None, None]);

        cache.put(5, 50);
        assert_eq!([cache.get(1), cache.get(5)], [None, Some(50)]);
        cache.clear();
        assert_eq!(cache.get(5), None);
    }
}
