//! CMA-ES's covariance matrix, full or diagonal.
//!
//! The full one is stored as a packed lower triangle and factored by Cholesky (Krause, Arbonès and
//! Igel 2016), which unlike an eigendecomposition is a fixed sequence of operations.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Covariance {
    Full,
    Diagonal,
}

/// The smallest variance, which keeps the factor invertible.
const LEAST_VARIANCE: f64 = 1e-30;

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Covariance {
    /// Where a row is stored, and the first column that it has.
    fn row(self, row: usize) -> (std::ops::Range<usize>, usize) {
        match self {
            Self::Full => (row * (row + 1) / 2..(row + 1) * (row + 2) / 2, 0),
            Self::Diagonal => (row..row + 1, row),
        }
    }

    pub(super) fn identity(self, size: usize) -> Vec<f64> {
        (0..size)
            .flat_map(|row| (self.row(row).1..=row).map(move |column| f64::from(column == row)))
            .collect()
    }

    /// Adds `weight` × the outer product of `vector` with itself.
    pub(super) fn add_outer(self, matrix: &mut [f64], weight: f64, vector: &[f64]) {
        for (row, value) in vector.iter().enumerate() {
            let (stored, first) = self.row(row);
            matrix[stored]
                .iter_mut()
                .zip(&vector[first..])
                .for_each(|(entry, other)| *entry += weight * value * other);
        }
    }

    /// The lower triangular A for which A Aᵀ is the matrix, stored in the same way.
    pub(super) fn factor(self, matrix: &[f64], size: usize) -> Vec<f64> {
        let mut factor = matrix.to_vec();
        for row in 0..size {
            let (stored, first) = self.row(row);
            for (at, column) in stored.clone().zip(first..) {
                let above = self.row(column).0;
                let rest = factor[at]
                    - dot(
                        &factor[stored.start..at],
                        &factor[above.start..above.end - 1],
                    );
                factor[at] = if column == row {
                    rest.max(LEAST_VARIANCE).sqrt()
                } else {
                    rest / factor[above.end - 1]
                };
            }
        }
        factor
    }

    /// A × `vector`.
    pub(super) fn multiply(self, factor: &[f64], vector: &[f64]) -> Vec<f64> {
        (0..vector.len())
            .map(|row| self.row(row))
            .map(|(stored, first)| dot(&factor[stored], &vector[first..]))
            .collect()
    }

    /// A⁻¹ × `vector`.
    pub(super) fn solve(self, factor: &[f64], vector: &[f64]) -> Vec<f64> {
        let mut solution: Vec<f64> = Vec::with_capacity(vector.len());
        for (row, value) in vector.iter().enumerate() {
            let (stored, first) = self.row(row);
            solution.push(
                (value - dot(&factor[stored.clone()], &solution[first..])) / factor[stored.end - 1],
            );
        }
        solution
    }
}
