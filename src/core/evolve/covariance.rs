//! CMA-ES's covariance matrix, full or diagonal.
//!
//! The full one is stored as a packed lower triangle and factored by Cholesky (Krause, Arbonès and
//! Igel 2016), which unlike an eigendecomposition is a fixed sequence of operations.

use std::ops::Range;

/// The smallest variance, which keeps the factor invertible.
const LEAST_VARIANCE: f64 = 1e-30;

/// Which entries of the matrix are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Covariance {
    Full,
    Diagonal,
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Covariance {
    /// How many numbers a matrix of `size` rows takes.
    pub(super) fn entries(self, size: usize) -> usize {
        match self {
            Self::Full => size * (size + 1) / 2,
            Self::Diagonal => size,
        }
    }

    /// Where a row is stored. Its last entry is the one on the diagonal.
    fn stored(self, row: usize) -> Range<usize> {
        self.entries(row)..self.entries(row + 1)
    }

    /// The column of a row's first stored entry.
    fn first_column(self, row: usize) -> usize {
        match self {
            Self::Full => 0,
            Self::Diagonal => row,
        }
    }

    pub(super) fn identity(self, size: usize) -> Vec<f64> {
        let mut matrix = vec![0.0; self.entries(size)];
        for row in 0..size {
            matrix[self.stored(row).end - 1] = 1.0;
        }
        matrix
    }

    /// Adds `weight` × the outer product of `vector` with itself.
    pub(super) fn add_outer(self, matrix: &mut [f64], weight: f64, vector: &[f64]) {
        for (row, value) in vector.iter().enumerate() {
            let others = &vector[self.first_column(row)..];
            for (entry, other) in matrix[self.stored(row)].iter_mut().zip(others) {
                *entry += weight * value * other;
            }
        }
    }

    /// The lower triangular A for which A Aᵀ is the matrix, stored in the same way.
    pub(super) fn factor(self, matrix: &[f64], size: usize) -> Vec<f64> {
        let mut factor = matrix.to_vec();
        for row in 0..size {
            let stored = self.stored(row);
            for (index, column) in stored.clone().zip(self.first_column(row)..) {
                // What the columns to the left do not yet explain of this entry.
                let pivot_row = self.stored(column);
                let pivot = pivot_row.end - 1;
                let explained = dot(
                    &factor[stored.start..index],
                    &factor[pivot_row.start..pivot],
                );
                let rest = factor[index] - explained;
                factor[index] = if column == row {
                    rest.max(LEAST_VARIANCE).sqrt()
                } else {
                    rest / factor[pivot]
                };
            }
        }
        factor
    }

    /// A × `vector`.
    pub(super) fn multiply(self, factor: &[f64], vector: &[f64]) -> Vec<f64> {
        let product = |row| dot(&factor[self.stored(row)], &vector[self.first_column(row)..]);
        (0..vector.len()).map(product).collect()
    }

    /// A⁻¹ × `vector`, by forward substitution.
    pub(super) fn solve(self, factor: &[f64], vector: &[f64]) -> Vec<f64> {
        let mut solution: Vec<f64> = Vec::with_capacity(vector.len());
        for (row, value) in vector.iter().enumerate() {
            let stored = self.stored(row);
            let diagonal = factor[stored.end - 1];
            let known = dot(&factor[stored], &solution[self.first_column(row)..]);
            solution.push((value - known) / diagonal);
        }
        solution
    }
}
