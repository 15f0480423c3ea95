//! A small layer of ReLU units beside the tuples, each of which sees the whole board.
//!
//! A sum of local patterns cannot tell that a side is about to run out of pieces, or that a lead
//! counts for more the fewer are left. A unit can: it adds a weight for each piece to its bias, and
//! passes the sum on if it is positive. Squares that a symmetry maps together share their weights,
//! and each stage of the game has its own output weights.
//!
//! The units come in blocks that fill a vector. A block's genes are rows with one gene for each
//! unit: a row for each input, a row of biases, and a row of output weights for each stage.

mod gradient;
mod weights;

pub(super) use gradient::HiddenPass;
pub(super) use weights::HiddenWeights;

use super::LargeTupleBoard;
use crate::core::eval::kernel::clamp_magnitude;

/// The units in a block.
const LANES: usize = 16;
type Row = [f32; LANES];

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
    /// The row of each bit of a [`View`](super::View), for the own pieces and the opponent's.
    input_rows: [[u8; 64]; 2],
    /// The row of the biases, which is also the number of inputs.
    bias_row: usize,
    rows_per_block: usize,
    input_limit: f32,
}

impl HiddenLayer {
    /// A layer of at least so many units.
    pub(super) fn new<B: LargeTupleBoard>(units: usize) -> Self {
        let mut own_rows = [0; 64];
        let mut count = 0;
        for bit in 0..64 {
            let lowest_image = B::symmetries(1 << bit).map(u64::trailing_zeros).min();
            match lowest_image {
                Some(image) if image < bit => own_rows[bit as usize] = own_rows[image as usize],
                _ => {
                    own_rows[bit as usize] = count;
                    count += 1;
                }
            }
        }
        let bias_row = 2 * usize::from(count);
        let squares = (0..64).filter(|&square| B::is_played_on(square)).count();
        Self {
            blocks: units.div_ceil(LANES),
            input_rows: [own_rows, own_rows.map(|row| count + row)],
            bias_row,
            rows_per_block: bias_row + 1 + B::STAGES,
            input_limit: ALL_INPUTS_LIMIT / squares as f32,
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
        let clamp = |rows: &mut [Row], limit: f32| {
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
    fn blocks_of<'a>(&self, genes: &'a [f32]) -> std::slice::ChunksExact<'a, Row> {
        genes.as_chunks().0.chunks_exact(self.rows_per_block)
    }

    fn blocks_of_mut<'a>(&self, genes: &'a mut [f32]) -> std::slice::ChunksExactMut<'a, Row> {
        genes
            .as_chunks_mut()
            .0
            .chunks_exact_mut(self.rows_per_block)
    }
}
