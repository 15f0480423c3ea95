//! Which device is the faster, going by the batches so far.
//!
//! The CPU takes about as long for a pair of games in any batch. A GPU needs a large batch to be
//! busy, so it is timed apart for each size of batch, to the power of two.

use std::{collections::HashMap, time::Duration};

/// Opening a GPU takes a while, so a command with less work than this never tries one.
const CPU_TIME_BEFORE_TRIAL: Duration = Duration::from_secs(1);
/// A GPU that was slower is tried again once the CPU has played this many times as long as it did.
const CPU_TIME_PER_TRIAL: u32 = 20;

#[derive(Default)]
pub(super) struct Pace {
    cpu_time: Duration,
    cpu_seconds_per_pair: f64,
    /// The GPU's latest batch of each size, by the logarithm of its pairs.
    trials: HashMap<u32, Trial>,
    /// Whether the GPU has played a batch, and so has compiled its shaders.
    is_warm: bool,
    has_failed: bool,
}

struct Trial {
    seconds_per_pair: f64,
    /// The CPU's time at which this is out of date.
    expiry: Duration,
}

impl Pace {
    /// Whether a batch of so many pairs, at least one, should go to the GPU.
    pub(super) fn prefers_gpu(&self, pairs: usize) -> bool {
        let is_promising = |trial: &Trial| {
            trial.seconds_per_pair < self.cpu_seconds_per_pair || self.cpu_time >= trial.expiry
        };
        !self.has_failed
            && self.cpu_time >= CPU_TIME_BEFORE_TRIAL
            && self.trials.get(&pairs.ilog2()).is_none_or(is_promising)
    }

    pub(super) fn note_cpu(&mut self, pairs: usize, time: Duration) {
        self.cpu_time += time;
        self.cpu_seconds_per_pair = time.as_secs_f64() / pairs as f64;
    }

    pub(super) fn note_gpu(&mut self, pairs: usize, time: Duration) {
        if std::mem::replace(&mut self.is_warm, true) {
            let trial = Trial {
                seconds_per_pair: time.as_secs_f64() / pairs as f64,
                expiry: self.cpu_time + time * CPU_TIME_PER_TRIAL,
            };
            self.trials.insert(pairs.ilog2(), trial);
        }
    }

    pub(super) fn note_failure(&mut self) {
        self.has_failed = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn the_gpu_gets_the_sizes_of_batch_at_which_it_is_faster() {
        let mut pace = Pace::default();
        assert!(!pace.prefers_gpu(1000));
        pace.note_cpu(1000, SECOND);

        // Compiling its shaders does not count against it.
        pace.note_gpu(1000, 5 * SECOND);
        assert!(pace.prefers_gpu(1000));
        pace.note_gpu(1000, SECOND / 10);
        pace.note_gpu(10, SECOND / 10);
        assert!(pace.prefers_gpu(1000) && !pace.prefers_gpu(10));

        pace.note_cpu(2000, 2 * SECOND);
        assert!(pace.prefers_gpu(10));
        pace.note_failure();
        assert!(!pace.prefers_gpu(1000));
    }
}
