//! The fast form of a sigmoid network whose inputs are -1, 0 and 1.
//!
//! The hidden weights are scaled to integers. A hidden sum can then be updated as pieces come and
//! go, and is exact in whatever order they did so.
//!
//! To rank many moves there is a cheaper estimate. A move adds one weight w to a unit's sum s, and
//! e^-(s + w) = e^-s × e^-w. The second factor is stored with the weight, so a position needs only
//! one exponential for each unit, and a move needs none.

use super::SigmoidWeights;
use crate::core::{
    eval::{
        Score,
        kernel::{TO_EXPONENT, clamp_magnitude, exp2, round, scale_to_fit, weighted_sigmoid},
    },
    simd,
};

/// Spare entries after a unit's last weight, so that a run of up to this many inputs can be read
/// from any input, and no loop needs a scalar tail.
const PADDING: usize = 16;

/// Hidden sums are scaled to fit in this many bits.
const SUM_BITS: i32 = 28;
/// Outputs are scaled to fit in this many bits, which is within the range of [`round`].
const OUTPUT_BITS: i32 = 21;

/// An estimate is this close to the output: a few parts in 100,000 of the largest score.
pub(crate) const ESTIMATE_ERROR: Score = 128;
/// Estimates need every weight's exponent within ± this. A sum twice as large can then be clamped,
/// because its sigmoid stays saturated whichever weight is added.
const LARGEST_EXPONENT: f32 = 24.0;

/// The hidden layer and the output. The caller keeps the hidden sums, so a layer can be shared.
#[derive(Debug)]
pub(crate) struct Layer {
    units: Vec<HiddenUnit>,
    /// What one step of a hidden sum adds to the sigmoid's exponent.
    step: f32,
    output_bias: f32,
    /// The score that stands for an output of 1.
    pub unit: f32,
    /// Whether the weights are small enough for [`Layer::estimates_after`].
    pub can_estimate: bool,
}

#[derive(Debug)]
struct HiddenUnit {
    /// The scaled weight of each input, followed by the padding.
    weights: Vec<i32>,
    /// What adding 1, and adding -1, to each input multiplies the sigmoid's exponential by.
    factors: [Vec<f32>; 2],
    bias: i32,
    /// The output weight, in units of score.
    output: f32,
}

impl Layer {
    /// The memory of a layer with so many weights, each of which has an integer and two factors.
    pub(crate) fn bytes(weights: usize) -> usize {
        weights * (size_of::<i32>() + 2 * size_of::<f32>())
    }

    pub(crate) fn new(network: &SigmoidWeights) -> Self {
        simd::dispatch(
            #[inline(always)]
            || Self::compile(network),
        )
    }

    /// A knock-out tournament compiles a genome for every few games, so these loops are kept plain
    /// enough to vectorise.
    #[inline(always)]
    fn compile(network: &SigmoidWeights) -> Self {
        // The scales are as large as they can be when every input and every unit is at its extreme.
        let scale = scale_to_fit(network.largest_sum(1.0), SUM_BITS);
        let unit = scale_to_fit(network.largest_output(), OUTPUT_BITS);

        let mut units = Vec::with_capacity(network.units.len());
        let mut can_estimate = true;
        for plain in &network.units {
            let row = &plain.weights;
            let padded = row.len() + PADDING;
            let mut weights = vec![0; padded];
            for (scaled, weight) in weights.iter_mut().zip(row) {
                *scaled = (weight * scale) as i32;
            }

            let mut factors = [vec![1.0; padded], vec![1.0; padded]];
            for (factors, step) in factors.iter_mut().zip([TO_EXPONENT, -TO_EXPONENT]) {
                for (factor, weight) in factors.iter_mut().zip(row) {
                    *factor = exp2(weight * step);
                    can_estimate &= (weight * step).abs() <= LARGEST_EXPONENT;
                }
            }

            units.push(HiddenUnit {
                weights,
                factors,
                bias: (plain.bias * scale) as i32,
                output: plain.output * unit,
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

    /// Sets the hidden sums to those of an empty board.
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

    /// The network's output for these hidden sums, in units of score.
    #[inline(always)]
    pub(crate) fn output(&self, sums: &[i32]) -> Score {
        let mut total = self.output_bias;
        for (unit, &sum) in self.units.iter().zip(sums) {
            total += weighted_sigmoid(unit.output, sum as f32 * self.step);
        }
        round(total)
    }

    /// Each unit's exponential, for [`Layer::estimates_after`].
    #[inline(always)]
    pub(crate) fn exponentials(&self, sums: &[i32], exponentials: &mut Vec<f32>) {
        exponentials.clear();
        exponentials.extend(sums.iter().map(|&sum| {
            exp2(clamp_magnitude(
                sum as f32 * self.step,
                2.0 * LARGEST_EXPONENT,
            ))
        }));
    }

    /// [`Layer::outputs_after`] to within [`ESTIMATE_ERROR`], with a product in place of each
    /// exponential.
    #[inline(always)]
    pub(crate) fn estimates_after<const N: usize>(
        &self,
        exponentials: &[f32],
        first: usize,
        sign: i32,
    ) -> [Score; N] {
        let mut totals = [self.output_bias; N];
        for (unit, exponential) in self.units.iter().zip(exponentials) {
            let factors = &unit.factors[usize::from(sign < 0)][first..first + N];
            for (total, factor) in totals.iter_mut().zip(factors) {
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
                let sum_after = weight.wrapping_add(sum * sign);
                *total += weighted_sigmoid(unit.output, sum_after as f32 * step);
            }
        }
        totals.map(round)
    }
}
