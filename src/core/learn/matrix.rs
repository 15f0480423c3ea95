//! The dense matrices of whitening. A linear algebra crate would fuse and reorder its sums to suit
//! the processor, and these give the same bits on all.

use crate::core::{
    eval::kernel::{add_scaled, add_slice},
    simd,
};

/// A product is worked out for so many rows and columns at a time, as they stay in registers.
const ROWS: usize = 4;
const COLUMNS: usize = 64;

/// A matrix, padded with zeros to a multiple of [`COLUMNS`] each way.
#[derive(Clone, Debug)]
pub(super) struct Matrix {
    width: usize,
    /// Row after row.
    values: Vec<f32>,
}

impl Matrix {
    pub(super) fn zeros(height: usize, width: usize) -> Self {
        let width = width.next_multiple_of(COLUMNS);
        Self {
            width,
            values: vec![0.0; height.next_multiple_of(COLUMNS) * width],
        }
    }

    pub(super) fn from_rows(values: &[f32], width: usize) -> Self {
        let mut matrix = Self::zeros(values.len() / width, width);
        let padded_rows = matrix.values.chunks_mut(matrix.width);
        for (padded, row) in padded_rows.zip(values.chunks(width)) {
            padded[..width].copy_from_slice(row);
        }
        matrix
    }

    /// The reverse of [`Self::from_rows`].
    pub(super) fn write_rows(&self, values: &mut [f32], width: usize) {
        for (row, padded) in values.chunks_mut(width).zip(self.values.chunks(self.width)) {
            row.copy_from_slice(&padded[..width]);
        }
    }

    fn height(&self) -> usize {
        self.values.len() / self.width
    }

    pub(super) fn transposed(&self) -> Self {
        let mut result = Self::zeros(self.width, self.height());
        for (row, values) in self.values.chunks(self.width).enumerate() {
            for (column, &value) in values.iter().enumerate() {
                result.values[column * result.width + row] = value;
            }
        }
        result
    }

    pub(super) fn add(&mut self, other: &Self) {
        add_slice(&mut self.values, &other.values);
    }

    /// The sum of a square matrix's diagonal.
    pub(super) fn trace(&self) -> f32 {
        self.values.iter().step_by(self.width + 1).sum()
    }

    /// `scale` × a square matrix + `shift` × the identity.
    pub(super) fn scaled_and_shifted(mut self, scale: f32, shift: f32) -> Self {
        for value in &mut self.values {
            *value *= scale;
        }
        for value in self.values.iter_mut().step_by(self.width + 1) {
            *value += shift;
        }
        self
    }

    pub(super) fn times(&self, right: &Self) -> Self {
        let mut product = Self::zeros(self.height(), right.width);
        let mut strip = Vec::new();
        for first in (0..right.width).step_by(COLUMNS) {
            // Side by side in memory, these columns stay in the cache while all rows pass over them.
            let rows = right.values.chunks(right.width);
            strip.clear();
            strip.extend(rows.map(|row| row[first..].as_chunks::<COLUMNS>().0[0]));

            let products = product.values.chunks_mut(ROWS * right.width);
            for (left, products) in self.values.chunks(ROWS * self.width).zip(products) {
                let block = simd::dispatch_wide!(block_product(left, &strip));
                for (row, sums) in products.chunks_mut(right.width).zip(block) {
                    row[first..first + COLUMNS].copy_from_slice(&sums);
                }
            }
        }
        product
    }

    /// For a symmetric matrix with no eigenvalue below `least`, by the Newton-Schulz iteration.
    ///
    /// Divided by its trace, the matrix has eigenvalues between 0 and 1. Each round multiplies it by
    /// the square of a factor that brings them all nearer to 1. So the product of those factors is
    /// the inverse square root.
    pub(super) fn inverse_square_root(self, least: f32) -> Self {
        let trace = self.trace();
        let mut result = Self::zeros(self.width, self.width).scaled_and_shifted(0.0, 1.0);
        let mut root = self.scaled_and_shifted(1.0 / trace, 0.0);
        // The lowest eigenvalue is the slowest to get there.
        let mut lowest = least / trace;
        while lowest > 0.0 && lowest < 0.999 {
            let factor = result.times(&root).scaled_and_shifted(-0.5, 1.5);
            root = root.times(&factor);
            result = factor.times(&result);
            lowest *= (1.5 - 0.5 * lowest) * (1.5 - 0.5 * lowest);
        }
        result.scaled_and_shifted(1.0 / trace.sqrt(), 0.0)
    }
}

/// [`ROWS`] rows times [`COLUMNS`] columns.
#[inline(always)]
fn block_product(left: &[f32], right: &[[f32; COLUMNS]]) -> [[f32; COLUMNS]; ROWS] {
    let mut block = [[0.0; COLUMNS]; ROWS];
    let [first, second, third, fourth] = &mut block;
    let length = right.len();
    for (index, values) in right.iter().enumerate() {
        add_scaled(first, left[index], values);
        add_scaled(second, left[length + index], values);
        add_scaled(third, left[2 * length + index], values);
        add_scaled(fourth, left[3 * length + index], values);
    }
    block
}
