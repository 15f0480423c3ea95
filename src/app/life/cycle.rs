//! Notices when a board comes again, in bounded memory.

use std::collections::HashMap;

/// Remembers the fingerprints of evenly spaced generations, and doubles the spacing when full.
///
/// Every generation is looked up, so the period is always exact. Once the spacing exceeds one, a
/// repeat may be noticed some generations after it first happens.
#[derive(Debug)]
pub(super) struct CycleFinder {
    generations: HashMap<[u64; 2], u64>,
    spacing: u64,
    capacity: usize,
}

impl CycleFinder {
    pub(super) fn new(capacity: usize) -> Self {
        Self {
            generations: HashMap::new(),
            spacing: 1,
            capacity,
        }
    }

    /// Takes each generation in turn, and returns the period if this board has been seen.
    pub(super) fn observe(&mut self, generation: u64, fingerprint: [u64; 2]) -> Option<u64> {
        if let Some(earlier) = self.generations.get(&fingerprint) {
            return Some(generation - earlier);
        }
        if self.generations.len() >= self.capacity {
            self.spacing *= 2;
            self.generations
                .retain(|_, kept| kept.is_multiple_of(self.spacing));
        }
        if generation.is_multiple_of(self.spacing) {
            self.generations.insert(fingerprint, generation);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_memory_still_finds_the_exact_period() {
        for (lead_in, period) in [(0, 1), (3, 2), (1000, 1), (5, 777), (4321, 1234)] {
            let state = |generation: u64| {
                generation
                    .checked_sub(lead_in)
                    .map_or(generation, |n| lead_in + n % period)
            };
            let mut finder = CycleFinder::new(16);
            let found = (0..2 * (lead_in + period))
                .find_map(|generation| finder.observe(generation, [state(generation), 0]));
            assert_eq!(found, Some(period));
            assert!(finder.generations.len() <= 16);
        }
    }
}
