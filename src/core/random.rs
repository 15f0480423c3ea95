//! Keyed random streams: every draw depends on its key alone, never on what ran before.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, UnitDisc};

/// The generator behind every random draw.
pub(crate) type Stream = ChaCha8Rng;

/// What a stream is for. The numbers are part of every shipped genome's recipe.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Purpose {
    Start = 1,
    Breeding = 2,
    Schedule = 3,
    Tournament = 4,
    Challenge = 5,
    Measure = 6,
    Match = 7,
    Plateau = 8,
    Balance = 20,
    Play = 21,
}

/// A family of streams, one for each index.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Streams(pub [u64; 3]);

impl Streams {
    pub(crate) fn new(seed: u64, generation: u32, purpose: Purpose) -> Self {
        Self([seed, generation.into(), purpose as u64])
    }

    pub(crate) fn get(self, index: u64) -> Stream {
        let words = [self.0[0], self.0[1], self.0[2], index];
        Stream::from_seed(std::array::from_fn(|byte| {
            words[byte / 8].to_le_bytes()[byte % 8]
        }))
    }
}

/// A standard normal draw by Marsaglia's polar method. `rand_distr::Normal` would call the
/// platform's logarithm, whose last bit differs between machines.
pub(crate) fn normal(stream: &mut impl Rng) -> f64 {
    loop {
        let [x, y]: [f64; 2] = UnitDisc.sample(stream);
        let square = x * x + y * y;
        if square > 0.0 {
            return x * (-2.0 * libm::log(square) / square).sqrt();
        }
    }
}

/// Scrambles a word (the SplitMix64 finaliser), for position keys and game fingerprints.
#[inline(always)]
pub(crate) const fn mix(mut word: u64) -> u64 {
    word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}
