//! A network with inputs of -1, 0 and 1 in the form that plays: integer hidden sums, which are
//! exact however they were reached.

use super::{
    Network, Score,
    kernel::{TO_EXPONENT, round, scale_to_fit, weighted_sigmoid},
};

/// Rows are padded to this many lanes, so that no loop over one needs a scalar tail.
pub(super) const LANES: usize = 8;

#[derive(Debug)]
pub(super) struct Layer {
    units: Vec<Unit>,
    /// What one step of a hidden sum adds to the sigmoid's exponent.
    step: f32,
    output_bias: f32,
    pub unit: f32,
}

#[derive(Debug)]
struct Unit {
    weights: Vec<i32>,
    bias: i32,
    output: f32,
}

impl Layer {
    pub(super) fn new(network: &Network) -> Self {
        let magnitude = |values: &mut dyn Iterator<Item = &f32>| values.map(|value| value.abs()).sum::<f32>();
        let rows = || network.hidden_weights.rows().into_iter().zip(&network.hidden_biases);
        let largest_sum = rows().map(|(row, bias)| magnitude(&mut row.iter()) + bias.abs()).fold(0.0, f32::max);
        let scale = scale_to_fit(largest_sum, 28);
        let unit = scale_to_fit(magnitude(&mut network.output_weights.iter()) + network.output_bias.abs(), 21);
        let units = rows().zip(&network.output_weights).map(|((row, bias), output)| Unit {
            weights: row.iter().map(|weight| (weight * scale) as i32).chain([0; 2 * LANES]).collect(),
            bias: (bias * scale) as i32,
            output: output * unit,
        });
        Self { units: units.collect(), step: TO_EXPONENT / scale, output_bias: network.output_bias * unit, unit }
    }

    /// The hidden sums of an empty board.
    pub(super) fn clear(&self, sums: &mut Vec<i32>) {
        sums.clear();
        sums.extend(self.units.iter().map(|unit| unit.bias));
    }

    /// Adds `sign` to one input.
    #[inline(always)]
    pub(super) fn add(&self, sums: &mut [i32], input: usize, sign: i32) {
        for (sum, unit) in sums.iter_mut().zip(&self.units) {
            *sum = sum.wrapping_add(sign * unit.weights[input]);
        }
    }

    #[inline(always)]
    pub(super) fn output(&self, sums: &[i32]) -> Score {
        let term = |(unit, &sum): (&Unit, &i32)| weighted_sigmoid(unit.output, sum as f32 * self.step);
        round(self.units.iter().zip(sums).map(term).fold(self.output_bias, |total, term| total + term))
    }

    /// What [`Layer::output`] would be after adding `sign` to each of `N` inputs from `first`.
    #[inline(always)]
    pub(super) fn outputs_after<const N: usize>(&self, sums: &[i32], first: usize, sign: i32) -> [Score; N] {
        let mut totals = [self.output_bias; N];
        // Negating both the sum and the step saves a multiplication for every weight.
        let step = self.step * sign as f32;
        for (unit, &sum) in self.units.iter().zip(sums) {
            for (total, &weight) in totals.iter_mut().zip(&unit.weights[first..first + N]) {
                *total += weighted_sigmoid(unit.output, weight.wrapping_add(sum * sign) as f32 * step);
            }
        }
        totals.map(round)
    }
}
