//! Whitening: the gradient of a first layer is corrected for inputs that tend to be set together.
//!
//! Adam evens out the pace of single genes. But most of a gradient lies along a few combinations of
//! inputs, such as the men that have not moved yet, so the rarer combinations are learned slowly.
//! Whitening multiplies a layer's gradient by the inverse square root of its rows' covariance, which
//! gives every combination about the same share. It is one side of Shampoo (Gupta, Koren and Singer,
//! 2018). The covariance is measured anew in each generation, so a checkpoint need not hold it.

use super::matrix::Matrix;
use crate::core::{
    eval::{GradientSums, InputLayer},
    parallel,
};

/// The share of the mean variance that is added to every variance. Without it, a combination that
/// hardly ever occurs would have its noise magnified.
const DAMPING: f32 = 0.05;

/// The covariances of some layers' rows, summed over gradients.
pub(super) struct Covariances(Vec<(InputLayer, Matrix)>);

/// What the gradient of each layer is multiplied by.
#[derive(Default)]
pub(super) struct Whitening(Vec<(InputLayer, Matrix)>);

/// About the memory that one learner's whitening takes: for each layer a covariance, its inverse
/// square root and a whitened gradient.
pub(crate) fn whitening_bytes(layers: &[InputLayer]) -> usize {
    let floats = |layer: &InputLayer| layer.inputs * (2 * layer.inputs + layer.width);
    layers.iter().map(floats).sum::<usize>() * size_of::<f32>()
}

fn gradient_of(layer: InputLayer, sums: &[f32]) -> Matrix {
    Matrix::from_rows(&sums[layer.genes()], layer.width)
}

impl Covariances {
    pub(super) fn new(layers: &[InputLayer]) -> Self {
        let empty = |&layer: &InputLayer| (layer, Matrix::zeros(layer.inputs, layer.inputs));
        Self(layers.iter().map(empty).collect())
    }

    /// Adds the gradient of one batch.
    pub(super) fn add(&mut self, sums: &GradientSums) {
        parallel::map(self.0.iter_mut(), |(layer, covariance)| {
            let gradient = gradient_of(*layer, sums.values());
            covariance.add(&gradient.times(&gradient.transposed()));
        });
    }

    pub(super) fn whitening(self) -> Whitening {
        Whitening(parallel::map(self.0, |(layer, covariance)| {
            // A layer that no example has reached must not be divided by zero.
            let mean_variance = (covariance.trace() / layer.inputs as f32).max(f32::MIN_POSITIVE);
            let damped = covariance.scaled_and_shifted(1.0 / mean_variance, DAMPING);
            (layer, damped.inverse_square_root(DAMPING))
        }))
    }
}

impl Whitening {
    pub(super) fn apply(&self, sums: &mut GradientSums) {
        if self.0.is_empty() {
            return;
        }
        let whitened = parallel::map(self.0.iter(), |(layer, factor)| {
            factor.times(&gradient_of(*layer, sums.values()))
        });
        for ((layer, _), gradient) in self.0.iter().zip(whitened) {
            gradient.write_rows(&mut sums.all()[layer.genes()], layer.width);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::random::{Purpose, Streams};

    /// It begins after one other gene, and is wider than a block of the matrices.
    const LAYER: InputLayer = InputLayer {
        start: 1,
        inputs: 3,
        width: 70,
    };

    fn sums_of(values: &[f32]) -> GradientSums {
        let mut sums = GradientSums::new(values.len());
        sums.all().copy_from_slice(values);
        sums
    }

    /// A gradient after the whitening that is measured on itself.
    fn whitened(values: &[f32]) -> Vec<f32> {
        let mut sums = sums_of(values);
        let mut covariances = Covariances::new(&[LAYER]);
        covariances.add(&sums);
        covariances.whitening().apply(&mut sums);
        sums.values().to_vec()
    }

    #[test]
    fn each_combination_of_inputs_is_divided_by_its_deviation() {
        // The first two rows share a large part, and differ by a small one. The third is unused.
        let stream = &mut Streams::new(1, 0, Purpose::Tournament).get(0);
        let mut values = vec![0.0; LAYER.genes().end + 1];
        for column in 0..LAYER.width {
            let sign = if stream.below(2) == 0 { 1.0 } else { -1.0 };
            let difference = if column % 2 == 0 { sign } else { -sign };
            values[1 + column] = 10.0 * sign + difference;
            values[1 + LAYER.width + column] = 10.0 * sign - difference;
        }
        values[0] = 7.0;

        // The sum and the difference of the rows have variances as 100 to 1, and the mean is 101 / 3.
        let factor = |variance: f32| 1.0 / (variance * 3.0 / 101.0 + DAMPING).sqrt();
        let found = whitened(&values);
        for first in 1..=LAYER.width {
            let second = first + LAYER.width;
            let sum = (found[first] + found[second]) / (values[first] + values[second]);
            let difference = (found[first] - found[second]) / (values[first] - values[second]);
            assert!((sum / factor(100.0) - 1.0).abs() < 1e-3, "{sum}");
            assert!(
                (difference / factor(1.0) - 1.0).abs() < 1e-3,
                "{difference}"
            );
        }
        assert_eq!(found[0], 7.0);
        assert!(found[1 + 2 * LAYER.width..].iter().all(|&sum| sum == 0.0));
    }

    #[test]
    fn a_layer_that_nothing_has_reached_keeps_its_zeros() {
        let zeros = vec![0.0; LAYER.genes().end];
        assert_eq!(whitened(&zeros), zeros);
    }
}
