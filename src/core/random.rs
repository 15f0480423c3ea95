//! Keyed random streams: every draw depends on its key alone, never on what ran before.
//!
//! No generator is shared between threads or saved in a checkpoint. That is what makes a run the
//! same on any number of threads, and after a stop.

use chacha20::ChaCha8Rng;
use rand::{Rng, RngExt, SeedableRng, TryRng};
use rand_distr::{Distribution, UnitDisc};
use std::convert::Infallible;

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
    Learning = 9,
    Balance = 20,
    Play = 21,
}

/// A family of independent random streams, one for each index.
#[derive(Clone, Copy, Debug)]
pub struct Streams(pub(crate) [u64; 3]);

impl Streams {
    pub(crate) fn new(seed: u64, generation: u32, purpose: Purpose) -> Self {
        Self([seed, generation.into(), purpose as u64])
    }

    /// The stream with this index. Give each genome its own, and they can be made in any order.
    pub fn get(self, index: u64) -> Stream {
        let [seed, generation, purpose] = self.0;
        let words = [seed, generation, purpose, index].map(u64::to_le_bytes);
        let key = std::array::from_fn(|byte| words[byte / 8][byte % 8]);
        Stream(ChaCha8Rng::from_seed(key))
    }
}

/// Random numbers that are the same on every machine.
#[derive(Debug)]
pub struct Stream(ChaCha8Rng);

impl Clone for Stream {
    fn clone(&self) -> Self {
        Self(ChaCha8Rng::deserialize_state(&self.0.serialize_state()))
    }
}

impl Stream {
    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        self.random()
    }

    /// A whole number below `count`, or 0 if that is 0.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        self.random_range(0..count.max(1))
    }

    /// A draw from the standard normal distribution.
    ///
    /// This is Marsaglia's polar method. `rand_distr::Normal` would call the platform's logarithm,
    /// whose last bit differs between machines.
    pub fn normal(&mut self) -> f64 {
        loop {
            let [x, y]: [f64; 2] = UnitDisc.sample(self);
            let square = x * x + y * y;
            if square > 0.0 {
                return x * (-2.0 * libm::log(square) / square).sqrt();
            }
        }
    }
}

// Hidden, so that the version of `rand` is no part of the library's interface.
#[doc(hidden)]
impl TryRng for Stream {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0.next_u32())
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.0.next_u64())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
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
