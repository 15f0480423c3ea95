//! Notices when a board repeats, in bounded memory.

use std::collections::HashMap;

/// A 128-bit hash of a board, which is long enough that different boards never match in practice.
pub(super) type Fingerprint = [u64; 2];

/// Remembers the fingerprints of evenly spaced generations, and doubles the spacing when full.
///
/// Every generation is looked up, so the period is always exact. Once the spacing exceeds one, a
/// repeat may be noticed some generations after it first happens.
#[derive(Debug)]
pub(super) struct CycleFinder {
    generations: HashMap<Fingerprint, u64>,
    /// Only generations that are multiples of this are kept.
    spacing: u64,
    /// The most fingerprints to keep.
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
    pub(super) fn observe(&mut self, generation: u64, fingerprint: Fingerprint) -> Option<u64> {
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
                if generation < lead_in {
                    generation
                } else {
                    lead_in + (generation - lead_in) % period
                }
            };
            let mut finder = CycleFinder::new(16);
            let found = (0..2 * (lead_in + period))
                .find_map(|generation| finder.observe(generation, [state(generation), 0]));
            assert_eq!(found, Some(period));
            assert!(finder.generations.len() <= 16);
        }
    }
}
