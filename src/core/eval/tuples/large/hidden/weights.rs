//! The hidden layer in the integers with which it plays.
//!
//! As with the tuples' entries, the weights of four squares at a time are added up in advance.

use super::{HiddenLayer, INPUT_GAIN, LANES, Row};
use crate::core::eval::{
    Score, Tensors,
    kernel::round,
    tuples::large::{
        LargeTupleBoard, UNIT, View,
        board::{NIBBLE_VALUES, NIBBLES, nibble_of},
    },
};
use ndarray::{Array1, Array2, Array3};

/// An output weight of 1. It is small enough that a block's products add up within 32 bits.
const OUTPUT_UNIT: Score = 256;

/// A number for each unit of a block.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Lanes([i16; LANES]);

#[derive(Debug)]
struct Block {
    /// For the own pieces and the opponent's, the summed weights of each value of each nibble.
    /// These and the biases are scaled by [`UNIT`].
    inputs: [[[Lanes; NIBBLE_VALUES]; NIBBLES]; 2],
    biases: Lanes,
    /// For each stage.
    outputs: Vec<Lanes>,
}

/// One genome's hidden layer.
#[derive(Debug)]
pub(in crate::core::eval::tuples::large) struct HiddenWeights(Vec<Block>);

impl HiddenWeights {
    /// `genes` are those of the layer alone.
    pub fn new(layer: &HiddenLayer, genes: &[f32]) -> Self {
        let mut genes = genes.to_vec();
        layer.constrain(&mut genes);
        let blocks = layer.blocks_of(&genes).map(|rows| Block::new(layer, rows));
        Self(blocks.collect())
    }

    /// About how much memory such a layer takes.
    pub fn bytes(layer: &HiddenLayer) -> usize {
        layer.blocks * size_of::<Block>()
    }

    /// What the layer adds to the score.
    #[inline(always)]
    pub fn score(&self, view: View, stage: usize) -> Score {
        let mut score = 0;
        for block in &self.0 {
            let mut sums = block.biases;
            for nibble in 0..NIBBLES {
                sums.add(&block.inputs[0][nibble][nibble_of(view.own, nibble)]);
                sums.add(&block.inputs[1][nibble][nibble_of(view.other, nibble)]);
            }
            let mut output = 0;
            for (&sum, &weight) in sums.0.iter().zip(&block.outputs[stage].0) {
                output += Score::from(sum.max(0)) * Score::from(weight);
            }
            score += output / OUTPUT_UNIT;
        }
        score
    }

    /// The weights as `docs/games.md` describes them.
    pub fn tensors<B: LargeTupleBoard>(&self) -> Tensors {
        let units = self.0.len() * LANES;
        let block = |unit: usize| &self.0[unit / LANES];
        let read = |lanes: &Lanes, unit: usize| f32::from(lanes.0[unit % LANES]);

        let highest_piece = if B::HAS_KINGS { 2 } else { 1 };
        let shape = (2 * highest_piece + 1, 64, units);
        let inputs = Array3::from_shape_fn(shape, |(digit, square, unit)| {
            let bit = match digit.abs_diff(highest_piece) {
                1 if B::is_played_on(square as u8) => square,
                2 if B::is_played_on(square as u8) => View::king_bit(square as u8).into(),
                _ => return 0.0,
            };
            let side = usize::from(digit < highest_piece);
            read(&block(unit).inputs[side][bit / 4][1 << (bit % 4)], unit) / UNIT
        });
        let biases = Array1::from_shape_fn(units, |unit| read(&block(unit).biases, unit) / UNIT);
        let outputs = Array2::from_shape_fn((B::STAGES, units), |(stage, unit)| {
            read(&block(unit).outputs[stage], unit) / OUTPUT_UNIT as f32
        });
        vec![
            ("unit_weights", inputs.into_dyn()),
            ("unit_biases", biases.into_dyn()),
            ("unit_outputs", outputs.into_dyn()),
        ]
    }
}

impl Block {
    fn new(layer: &HiddenLayer, rows: &[Row]) -> Self {
        let mut inputs = [[[Lanes::default(); NIBBLE_VALUES]; NIBBLES]; 2];
        for (nibbles, input_rows) in inputs.iter_mut().zip(&layer.input_rows) {
            for (bit, &row) in input_rows.iter().enumerate() {
                let weights = Lanes::rounded(&rows[usize::from(row)], INPUT_GAIN * UNIT);
                for (value, sums) in nibbles[bit / 4].iter_mut().enumerate() {
                    if (value >> (bit % 4)) & 1 == 1 {
                        sums.add(&weights);
                    }
                }
            }
        }
        let outputs = rows[layer.output_row(0)..].iter();
        Self {
            inputs,
            biases: Lanes::rounded(&rows[layer.bias_row], INPUT_GAIN * UNIT),
            outputs: outputs
                .map(|row| Lanes::rounded(row, OUTPUT_UNIT as f32))
                .collect(),
        }
    }
}

impl Lanes {
    fn rounded(genes: &Row, scale: f32) -> Self {
        Self(genes.map(|gene| round(gene * scale) as i16))
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for (sum, value) in self.0.iter_mut().zip(other.0) {
            *sum = sum.wrapping_add(value);
        }
    }
}
