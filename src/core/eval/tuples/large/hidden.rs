//! A small layer of ReLU units beside the tuples, each of which sees the whole board.
//!
//! A sum of local patterns cannot tell that a side is about to run out of pieces, or that a lead
//! counts for more the fewer are left. A unit can: it adds a weight for each piece to its bias, and
//! passes the sum on if it is positive. Squares that a symmetry maps together share their weights,
//! and each stage of the game has its own output weights.
//!
//! The units come in blocks that fill a vector. A block's genes are rows with one gene for each
//! unit: a row for each input, a row of biases, and a row of output weights for each stage.

use super::{NIBBLE_VALUES, NIBBLES, UNIT, nibble_of, values_with};
use crate::core::{
    eval::{
        Score, Tensors,
        kernel::{add, add_scaled, clamp_magnitude, scaled},
        tensor,
        tuples::{Pieces, TupleBoard},
    },
    game::squares,
    inlined,
};

/// The units in a block.
const LANES: usize = 16;
type UnitRow = [f32; LANES];

/// An input weight or a bias is its gene times this. They move a unit in every position, so they
/// must learn more slowly than an entry of a table, or a few noisy steps switch it off for good.
const INPUT_GAIN: f32 = 0.125;

/// The limits of the genes, within which a unit's sum fits 16 bits in play. The first is shared out
/// among the squares that the game uses.
const ALL_INPUTS_LIMIT: f32 = 192.0;
const BIAS_LIMIT: f32 = 60.0;
const OUTPUT_LIMIT: f32 = 8.0;

/// The input genes start this many times as large as they were drawn, so that the units differ.
const FIRST_INPUT_SCALE: f32 = 5.0;

/// The plan of the layer, which every genome of a network shares.
#[derive(Debug)]
pub(super) struct HiddenLayer {
    blocks: usize,
    /// The row of each bit of a [`Pieces`], for the own pieces and the opponent's.
    input_rows: [[u8; 64]; 2],
    /// The row of the biases, which is also the number of inputs.
    bias_row: usize,
    rows_per_block: usize,
    input_limit: f32,
}

impl HiddenLayer {
    /// A layer of at least so many units.
    pub(super) fn new<G: TupleBoard>(units: usize) -> Self {
        let mut own_rows = [0; 64];
        let mut count = 0;
        for bit in 0..64 {
            let lowest_image = G::symmetries(1 << bit).map(u64::trailing_zeros).min();
            match lowest_image {
                Some(image) if image < bit => own_rows[bit as usize] = own_rows[image as usize],
                _ => {
                    own_rows[bit as usize] = count;
                    count += 1;
                }
            }
        }
        let bias_row = 2 * usize::from(count);
        Self {
            blocks: units.div_ceil(LANES),
            input_rows: [own_rows, own_rows.map(|row| count + row)],
            bias_row,
            rows_per_block: bias_row + 1 + G::STAGES,
            input_limit: ALL_INPUTS_LIMIT / G::SQUARES.count_ones() as f32,
        }
    }

    pub(super) fn units(&self) -> usize {
        self.blocks * LANES
    }

    pub(super) fn gene_count(&self) -> usize {
        self.units() * self.rows_per_block
    }

    /// Reshapes random genes. The biases and output weights start at zero: a unit with a random
    /// output only adds error, and the quickest cure for that is to switch it off.
    pub(super) fn initialise(&self, genes: &mut [f32]) {
        for block in self.blocks_of_mut(genes) {
            for gene in block[..self.bias_row].as_flattened_mut() {
                *gene *= FIRST_INPUT_SCALE;
            }
            block[self.bias_row..].fill([0.0; LANES]);
        }
        self.constrain(genes);
    }

    /// Brings the layer's genes within their limits.
    pub(super) fn constrain(&self, genes: &mut [f32]) {
        let clamp = |rows: &mut [UnitRow], limit: f32| {
            for gene in rows.as_flattened_mut() {
                *gene = clamp_magnitude(*gene, limit);
            }
        };
        for block in self.blocks_of_mut(genes) {
            clamp(&mut block[..self.bias_row], self.input_limit);
            clamp(&mut block[self.bias_row..=self.bias_row], BIAS_LIMIT);
            clamp(&mut block[self.output_row(0)..], OUTPUT_LIMIT);
        }
    }

    fn output_row(&self, stage: usize) -> usize {
        self.bias_row + 1 + stage
    }

    /// The layer's genes as the rows of each block.
    #[inline]
    fn blocks_of<'a>(&self, genes: &'a [f32]) -> std::slice::ChunksExact<'a, UnitRow> {
        genes.as_chunks().0.chunks_exact(self.rows_per_block)
    }

    #[inline]
    fn blocks_of_mut<'a>(&self, genes: &'a mut [f32]) -> std::slice::ChunksExactMut<'a, UnitRow> {
        let (rows, _) = genes.as_chunks_mut();
        rows.chunks_exact_mut(self.rows_per_block)
    }
}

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

/// One genome's hidden layer, in the integers with which it plays. As with the tuples' entries, the
/// weights of four squares at a time are added up in advance.
#[derive(Debug)]
pub(super) struct HiddenWeights(Vec<Block>);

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
    pub fn score(&self, view: Pieces, stage: usize) -> Score {
        let mut score = 0;
        for block in &self.0 {
            let mut sums = block.biases;
            for nibble in 0..NIBBLES {
                sums.add(&block.inputs[0][nibble][nibble_of(view.own, nibble)]);
                sums.add(&block.inputs[1][nibble][nibble_of(view.other, nibble)]);
            }
            let mut output = 0;
            for (&sum, &weight) in inlined::zip(&sums.0, &block.outputs[stage].0) {
                output += Score::from(sum.max(0)) * Score::from(weight);
            }
            score += output / OUTPUT_UNIT;
        }
        score
    }

    /// The weights as `docs/networks.md` describes them.
    pub fn tensors<G: TupleBoard>(&self) -> Tensors {
        let units = self.0.len() * LANES;
        let block = |unit: usize| &self.0[unit / LANES];
        let read = |lanes: &Lanes, unit: usize| f32::from(lanes.0[unit % LANES]);

        let highest_piece = if G::HAS_KINGS { 2 } else { 1 };
        let shape = [2 * highest_piece + 1, 64, units];
        let inputs = tensor(shape, &|[digit, square, unit]| {
            let is_played_on = G::SQUARES >> square & 1 == 1;
            let bit = match digit.abs_diff(highest_piece) {
                1 if is_played_on => square,
                2 if is_played_on => square ^ usize::from(Pieces::KING_MIRROR),
                _ => return 0.0,
            };
            let side = usize::from(digit < highest_piece);
            read(&block(unit).inputs[side][bit / 4][1 << (bit % 4)], unit) / UNIT
        });
        let biases = tensor([units], &|[unit]| read(&block(unit).biases, unit) / UNIT);
        let outputs = tensor([G::STAGES, units], &|[stage, unit]| {
            read(&block(unit).outputs[stage], unit) / OUTPUT_UNIT as f32
        });
        vec![
            ("unit_weights", inputs),
            ("unit_biases", biases),
            ("unit_outputs", outputs),
        ]
    }
}

impl Block {
    fn new(layer: &HiddenLayer, rows: &[UnitRow]) -> Self {
        let mut inputs = [[[Lanes::default(); NIBBLE_VALUES]; NIBBLES]; 2];
        for (nibbles, input_rows) in inputs.iter_mut().zip(&layer.input_rows) {
            for (bit, &row) in input_rows.iter().enumerate() {
                let weights = Lanes(scaled(&rows[usize::from(row)], INPUT_GAIN * UNIT));
                for value in values_with(bit) {
                    nibbles[bit / 4][value].add(&weights);
                }
            }
        }
        let outputs = rows[layer.output_row(0)..].iter();
        Self {
            inputs,
            biases: Lanes(scaled(&rows[layer.bias_row], INPUT_GAIN * UNIT)),
            outputs: outputs
                .map(|row| Lanes(scaled(row, OUTPUT_UNIT as f32)))
                .collect(),
        }
    }
}

impl Lanes {
    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for (sum, value) in inlined::zip(&mut self.0, other.0) {
            *sum = sum.wrapping_add(value);
        }
    }
}

/// One batch's way through the layer in floats, an example at a time: the output, and the gradient
/// by the chain rule.
pub(super) struct HiddenPass<'a> {
    layer: &'a HiddenLayer,
    genes: &'a [f32],
    /// The batch's gradient so far, in the order of the genes.
    pub sums: Vec<f32>,
    /// Of the present example: the row of each piece, its stage's row, and each block's units.
    input_rows: Vec<u8>,
    output_row: usize,
    activations: Vec<UnitRow>,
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
    pub fn forward(&mut self, view: Pieces, stage: usize) -> f32 {
        let layer = self.layer;
        self.output_row = layer.output_row(stage);
        self.input_rows.clear();
        for (rows, pieces) in inlined::zip(&layer.input_rows, [view.own, view.other]) {
            let rows = squares(pieces).map(|bit| rows[usize::from(bit)]);
            self.input_rows.extend(rows);
        }

        let mut outputs = [0.0; LANES];
        for (block, activations) in inlined::zip(layer.blocks_of(self.genes), &mut self.activations)
        {
            let mut inputs = block[layer.bias_row];
            for &row in &self.input_rows {
                add(&mut inputs, &block[usize::from(row)]);
            }
            let weights = block[self.output_row];
            for lane in 0..LANES {
                inputs[lane] = (INPUT_GAIN * inputs[lane]).max(0.0);
                outputs[lane] += inputs[lane] * weights[lane];
            }
            *activations = inputs;
        }
        outputs.iter().sum()
    }

    /// Adds the gradient of the last example, whose loss has this slope at the output.
    #[inline(always)]
    pub fn backward(&mut self, slope: f32) {
        let layer = self.layer;
        let blocks = inlined::zip(layer.blocks_of(self.genes), &self.activations);
        for (sums, (block, activations)) in
            inlined::zip(layer.blocks_of_mut(&mut self.sums), blocks)
        {
            let weights = block[self.output_row];
            add_scaled(&mut sums[self.output_row], slope, activations);

            // A unit that is off passes nothing back.
            let mut input_slopes = [0.0; LANES];
            for lane in 0..LANES {
                let passed = INPUT_GAIN * slope * weights[lane];
                input_slopes[lane] = if activations[lane] > 0.0 { passed } else { 0.0 };
            }
            add(&mut sums[layer.bias_row], &input_slopes);
            for &row in &self.input_rows {
                add(&mut sums[usize::from(row)], &input_slopes);
            }
        }
    }
}
