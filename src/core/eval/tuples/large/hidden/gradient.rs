//! The hidden layer in floats: its output, and its gradient by the chain rule.

use super::{HiddenLayer, INPUT_GAIN, LANES, Row};
use crate::core::{eval::tuples::large::View, game::squares};

/// One batch's way through the layer, an example at a time.
pub(in crate::core::eval::tuples::large) struct HiddenPass<'a> {
    layer: &'a HiddenLayer,
    genes: &'a [f32],
    /// The batch's gradient so far, in the order of the genes.
    sums: Vec<f32>,
    /// Of the present example: the row of each piece, its stage's row, and each block's units.
    input_rows: Vec<u8>,
    output_row: usize,
    activations: Vec<Row>,
}

impl<'a> HiddenPass<'a> {
    /// `genes` are those of the layer alone.
    pub fn new(layer: &'a HiddenLayer, genes: &'a [f32]) -> Self {
        Self {
            layer,
            genes,
            sums: vec![0.0; genes.len()],
            input_rows: Vec::new(),
            output_row: 0,
            activations: vec![[0.0; LANES]; layer.blocks],
        }
    }

    /// What the layer adds to the network's output.
    #[inline(always)]
    pub fn forward(&mut self, view: View, stage: usize) -> f32 {
        let layer = self.layer;
        self.output_row = layer.output_row(stage);
        self.input_rows.clear();
        for (rows, pieces) in layer.input_rows.iter().zip([view.own, view.other]) {
            let rows = squares(pieces).map(|bit| rows[usize::from(bit)]);
            self.input_rows.extend(rows);
        }

        let mut outputs = [0.0; LANES];
        for (block, activations) in layer.blocks_of(self.genes).zip(&mut self.activations) {
            let mut inputs = block[layer.bias_row];
            for &row in &self.input_rows {
                add(&mut inputs, block[usize::from(row)]);
            }
            let weights = block[self.output_row];
            *activations = by_lane(|lane| (INPUT_GAIN * inputs[lane]).max(0.0));
            add(
                &mut outputs,
                by_lane(|lane| activations[lane] * weights[lane]),
            );
        }
        outputs.iter().sum()
    }

    /// Adds the gradient of the last example, whose loss has this slope at the output.
    #[inline(always)]
    pub fn backward(&mut self, slope: f32) {
        let layer = self.layer;
        let blocks = layer.blocks_of(self.genes).zip(&self.activations);
        for (sums, (block, activations)) in layer.blocks_of_mut(&mut self.sums).zip(blocks) {
            let weights = block[self.output_row];
            add(
                &mut sums[self.output_row],
                activations.map(|value| slope * value),
            );

            // A unit that is off passes nothing back.
            let input_slopes = by_lane(|lane| {
                let input_slope = INPUT_GAIN * slope * weights[lane];
                if activations[lane] > 0.0 {
                    input_slope
                } else {
                    0.0
                }
            });
            add(&mut sums[layer.bias_row], input_slopes);
            for &row in &self.input_rows {
                add(&mut sums[usize::from(row)], input_slopes);
            }
        }
    }

    /// The genes that have a gradient, each with its sum.
    pub fn sums(&self) -> impl Iterator<Item = (usize, f32)> {
        let all = self.sums.iter().copied().enumerate();
        all.filter(|&(_, sum)| sum != 0.0)
    }
}

#[inline(always)]
fn by_lane(value: impl Fn(usize) -> f32) -> Row {
    let mut row = [0.0; LANES];
    for (lane, slot) in row.iter_mut().enumerate() {
        *slot = value(lane);
    }
    row
}

#[inline(always)]
fn add(sums: &mut Row, values: Row) {
    *sums = by_lane(|lane| sums[lane] + values[lane]);
}
