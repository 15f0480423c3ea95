//! A network with inputs of -1, 0 and 1 in the form that plays: integer hidden sums, which are
//! exact however they were reached.

use super::{
    Network, Score,
    kernel::{TO_EXPONENT, exp2, hold, round, scale_to_fit, weighted_sigmoid},
};
use crate::core::simd;

/// Rows are padded to this many lanes, so that no loop over one needs a scalar tail.
pub(crate) const LANES: usize = 8;

/// An estimate is this close to the output: a few parts in 100,000 of the largest score.
pub(crate) const ESTIMATE_ERROR: Score = 128;
/// Estimates need every weight's exponent within ± this. A sum twice as large then saturates.
const LARGEST_EXPONENT: f32 = 24.0;

#[derive(Debug)]
pub(crate) struct Layer {
    units: Vec<Unit>,
    /// What one step of a hidden sum adds to the sigmoid's exponent.
    step: f32,
    output_bias: f32,
    pub unit: f32,
    pub can_estimate: bool,
}

#[derive(Debug)]
struct Unit {
    weights: Vec<i32>,
    /// What adding 1, and adding -1, to each input multiplies the sigmoid's exponential by.
    factors: [Vec<f32>; 2],
    bias: i32,
    output: f32,
}

impl Layer {
    pub(crate) fn new(network: &Network) -> Self {
        simd::dispatch(
            #[inline(always)]
            || Self::compile(network),
        )
    }

    /// A knock-out compiles a genome for every few games, so these loops are kept plain enough to vectorise.
    #[inline(always)]
    fn compile(network: &Network) -> Self {
        let magnitude = |values: &[f32]| values.iter().map(|value| value.abs()).sum::<f32>();
        let rows: Vec<Vec<f32>> = network
            .hidden_weights
            .rows()
            .into_iter()
            .map(|row| row.to_vec())
            .collect();
        let biases = &network.hidden_biases;
        let largest_sum = rows
            .iter()
            .zip(biases)
            .map(|(row, bias)| magnitude(row) + bias.abs())
            .fold(0.0, f32::max);
        let scale = scale_to_fit(largest_sum, 28);
        let unit = scale_to_fit(
            magnitude(&network.output_weights.to_vec()) + network.output_bias.abs(),
            21,
        );
        let (mut units, mut can_estimate) = (Vec::with_capacity(rows.len()), true);
        for ((row, bias), output) in rows.iter().zip(biases).zip(&network.output_weights) {
            let padded = row.len() + 2 * LANES;
            let (mut weights, mut factors) =
                (vec![0; padded], [vec![1.0; padded], vec![1.0; padded]]);
            for (scaled, weight) in weights.iter_mut().zip(row) {
                *scaled = (weight * scale) as i32;
            }
            for (factors, step) in factors.iter_mut().zip([TO_EXPONENT, -TO_EXPONENT]) {
                for (factor, weight) in factors.iter_mut().zip(row) {
                    *factor = exp2(weight * step);
                    can_estimate &= (weight * step).abs() <= LARGEST_EXPONENT;
                }
            }
            units.push(Unit {
                weights,
                factors,
                bias: (bias * scale) as i32,
                output: output * unit,
            });
        }
        Self {
            can_estimate,
            units,
            step: TO_EXPONENT / scale,
            output_bias: network.output_bias * unit,
            unit,
        }
    }

    /// The hidden sums of an empty board.
    pub(crate) fn clear(&self, sums: &mut Vec<i32>) {
        sums.clear();
        sums.extend(self.units.iter().map(|unit| unit.bias));
    }

    /// Adds `sign` to one input.
    #[inline(always)]
    pub(crate) fn add(&self, sums: &mut [i32], input: usize, sign: i32) {
        for (sum, unit) in sums.iter_mut().zip(&self.units) {
            *sum = sum.wrapping_add(sign * unit.weights[input]);
        }
    }

    #[inline(always)]
    pub(crate) fn output(&self, sums: &[i32]) -> Score {
        let term =
            |(unit, &sum): (&Unit, &i32)| weighted_sigmoid(unit.output, sum as f32 * self.step);
        round(
            self.units
                .iter()
                .zip(sums)
                .map(term)
                .fold(self.output_bias, |total, term| total + term),
        )
    }

    /// Each unit's exponential, for [`Layer::estimates_after`].
    #[inline(always)]
    pub(crate) fn exponentials(&self, sums: &[i32], exponentials: &mut Vec<f32>) {
        exponentials.clear();
        exponentials.extend(
            sums.iter()
                .map(|&sum| exp2(hold(sum as f32 * self.step, 2.0 * LARGEST_EXPONENT))),
        );
    }

    /// [`Layer::outputs_after`] to within [`ESTIMATE_ERROR`], with a product in place of each exponential.
    #[inline(always)]
    pub(crate) fn estimates_after<const N: usize>(
        &self,
        exponentials: &[f32],
        first: usize,
        sign: i32,
    ) -> [Score; N] {
        let mut totals = [self.output_bias; N];
        for (unit, exponential) in self.units.iter().zip(exponentials) {
            for (total, factor) in totals
                .iter_mut()
                .zip(&unit.factors[usize::from(sign < 0)][first..first + N])
            {
                *total += unit.output / (1.0 + exponential * factor);
            }
        }
        totals.map(round)
    }

    /// What [`Layer::output`] would be after adding `sign` to each of `N` inputs from `first`.
    #[inline(always)]
    pub(crate) fn outputs_after<const N: usize>(
        &self,
        sums: &[i32],
        first: usize,
        sign: i32,
    ) -> [Score; N] {
        let mut totals = [self.output_bias; N];
        // Negating both the sum and the step saves a multiplication for every weight.
        let step = self.step * sign as f32;
        for (unit, &sum) in self.units.iter().zip(sums) {
            for (total, &weight) in totals.iter_mut().zip(&unit.weights[first..first + N]) {
                *total +=
                    weighted_sigmoid(unit.output, weight.wrapping_add(sum * sign) as f32 * step);
            }
        }
        totals.map(round)
    }
}
