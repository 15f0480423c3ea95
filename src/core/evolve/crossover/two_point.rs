//! The genes between two random cuts come from the second parent.

use super::Crossover;
use crate::core::random::Stream;
use rand::RngExt;

pub(crate) struct TwoPoint;

impl Crossover for TwoPoint {
    fn cross(&self, child: &mut [f32], other: &[f32], stream: &mut Stream) {
        let [a, b] = [(); 2].map(|()| stream.random_range(0..=child.len()));
        let between = a.min(b)..a.max(b);
        child[between.clone()].copy_from_slice(&other[between]);
    }
}
