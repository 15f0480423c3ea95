//! Roulette selection: a genome's chance of being a parent is in proportion to its fitness.

use super::Selection;
use crate::{
    Result,
    core::{parameters::Parameters, random::Stream},
};

pub(crate) struct Roulette;

pub(crate) fn build(_parameters: &Parameters) -> Result<Box<dyn Selection>> {
    Ok(Box::new(Roulette))
}

impl Selection for Roulette {
    /// With no fitness to go by, the wheel's slices are equal.
    fn select(&self, count: usize, stream: &mut Stream) -> usize {
        stream.below(count)
    }

    fn select_by_fitness(&self, fitness: &[f64], stream: &mut Stream) -> usize {
        // A slice cannot be negative, so fitness that is counts from the least.
        let floor = fitness.iter().copied().fold(0.0, f64::min);
        let mut slices = fitness.iter().map(|value| value - floor);
        let total: f64 = slices.clone().sum();
        if !total.is_normal() {
            return self.select(fitness.len(), stream);
        }
        let mut rest = total * stream.uniform();
        let holds_the_ball = |slice: f64| {
            rest -= slice;
            rest < 0.0
        };
        slices.position(holds_the_ball).unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::{Purpose, Streams};

    /// How often each rank is chosen, in tenths.
    fn tenths(fitness: [f64; 3]) -> [i32; 3] {
        let mut stream = Streams::new(1, 0, Purpose::Breeding).get(0);
        let mut counts = [0; 3];
        for _ in 0..10_000 {
            counts[Roulette.select_by_fitness(&fitness, &mut stream)] += 1;
        }
        counts.map(|count| (count + 500) / 1000)
    }

    #[test]
    fn chances_are_in_proportion_to_fitness() {
        assert_eq!(tenths([0.6, 0.3, 0.1]), [6, 3, 1]);
        assert_eq!(tenths([2.0, -1.0, -2.0]), [8, 2, 0]);
        assert_eq!(tenths([0.0; 3]), [3; 3]);
        assert_eq!(tenths([f64::INFINITY, 0.0, f64::NEG_INFINITY]), [3; 3]);
    }
}
