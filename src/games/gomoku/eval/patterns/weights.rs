//! What the genes of the `patterns` network mean, and the outputs that they give.

use super::shape::{SHAPES, STONES_AND_FRAMES};
use crate::core::eval::{
    kernel::{clamp_magnitude, exp2},
    model::sanitize_genes,
};

pub(super) const HEADS: usize = 4;

// A unit's genes start with one for each shape. These three follow.
const STONES_GENE: usize = SHAPES;
const OPENNESS_GENE: usize = SHAPES + 1;
const OUTPUT_GENE: usize = SHAPES + 2;
pub(super) const GENES_PER_UNIT: usize = SHAPES + 3;

/// The exponent of a shape's value is clamped to ± this.
const MAX_EXPONENT: f32 = 20.0;

/// One unit of every head, side by side so that the heads share a SIMD vector.
#[derive(Clone, Debug)]
pub(super) struct PatternUnit {
    /// The value of each shape.
    pub shapes: [[f32; HEADS]; SHAPES],
    pub output: [f32; HEADS],
}

#[derive(Clone, Debug)]
pub(super) struct PatternWeights {
    pub units: Vec<PatternUnit>,
}

impl PatternWeights {
    pub(super) fn gene_count(hidden: usize) -> usize {
        hidden * HEADS * GENES_PER_UNIT
    }

    /// Reads the genes unit by unit, and within a unit head by head.
    pub(super) fn from_genes(genes: &[f32], hidden: usize) -> Self {
        let genes = sanitize_genes(genes, Self::gene_count(hidden));
        let (unit_genes, _) = genes.as_chunks::<GENES_PER_UNIT>();

        let mut units = Vec::with_capacity(hidden);
        for heads in unit_genes.chunks_exact(HEADS) {
            let values = |shape| std::array::from_fn(|head| shape_value(&heads[head], shape));
            units.push(PatternUnit {
                shapes: std::array::from_fn(values),
                output: std::array::from_fn(|head| heads[head][OUTPUT_GENE]),
            });
        }
        Self { units }
    }

    /// The four heads' outputs for a cell with these shapes.
    ///
    /// The first unit adds the four shapes' values. The others add the products of their six pairs,
    /// which lets two threats through one cell be worth more than their sum.
    #[inline]
    pub(super) fn outputs(&self, shapes: [u8; 4]) -> [f32; HEADS] {
        let mut outputs = [0.0; HEADS];
        for (index, unit) in self.units.iter().enumerate() {
            let values = shapes.map(|shape| unit.shapes[usize::from(shape) % SHAPES]);
            for head in 0..HEADS {
                let a = values[0][head];
                let b = values[1][head];
                let c = values[2][head];
                let d = values[3][head];
                let combined = if index == 0 {
                    (a + b) + (c + d)
                } else {
                    (a + b) * (c + d) + (a * b + c * d)
                };
                outputs[head] += unit.output[head] * combined;
            }
        }
        outputs
    }
}

/// A shape's value is 2^(g + p × (stones - 2) + q × min(frames, 1)), where g is its own gene. All
/// shapes share p and q, so one mutation can favour every longer shape, or every open one.
fn shape_value(genes: &[f32; GENES_PER_UNIT], shape: usize) -> f32 {
    let (stones, frames) = STONES_AND_FRAMES[shape];
    let extra_stones = f32::from(stones) - 2.0;
    let openness = f32::from(frames.min(1));
    let exponent =
        genes[shape] + genes[STONES_GENE] * extra_stones + genes[OPENNESS_GENE] * openness;
    exp2(clamp_magnitude(exponent, MAX_EXPONENT))
}
