//! The pattern network: a small layer that combines the four shapes at each empty cell.
//!
//! It has four heads. Two give a cell's worth to the side to move and to the waiting side; two rank
//! the cell as a move, from the mover's shapes and from the shapes that it would deny the opponent.

use super::{
    pattern_table::{Entry, PatternEvaluator},
    shape::{MIX_TABLES, SHAPES, STONES_AND_FRAMES},
};
use crate::{
    core::eval::{
        Model, NetworkLayout, Tensors,
        kernel::{exp2, hold, round},
        model::sanitize_genes,
    },
    games::gomoku::rules::Gomoku,
};
use ndarray::{Array2, Array3};

pub(crate) const HEADS: usize = 4;
/// A gene for each shape, then weights for its stones and frames, then the output weight.
const GENES_PER_UNIT: usize = SHAPES + 3;
/// The score that stands for an output of 1.
pub(crate) const UNIT: f32 = 64.0;
/// 400 cells of this worth stay below the score limit.
pub(crate) const ENTRY_LIMIT: f32 = (1 << 20) as f32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct PatternNetwork {
    /// Units in each head. The first adds up the four directions, and the others multiply pairs.
    pub hidden: usize,
}

/// One unit of every head, side by side so that the heads share a SIMD vector.
#[derive(Clone, Debug)]
pub(crate) struct PatternUnit {
    pub shapes: [[f32; HEADS]; SHAPES],
    pub output: [f32; HEADS],
}

impl PatternNetwork {
    pub(crate) fn units(self, genes: &[f32]) -> Vec<PatternUnit> {
        let genes = sanitize_genes(genes, self.gene_count());
        let unit = |heads: &[[f32; GENES_PER_UNIT]]| {
            let value = |shape: usize, genes: &[f32; GENES_PER_UNIT]| {
                let (stones, frames) = STONES_AND_FRAMES[shape];
                let (stones, openness) = (f32::from(stones) - 2.0, f32::from(frames.min(1)));
                exp2(hold(
                    genes[shape] + genes[SHAPES] * stones + genes[SHAPES + 1] * openness,
                    20.0,
                ))
            };
            PatternUnit {
                shapes: std::array::from_fn(|shape| {
                    std::array::from_fn(|head| value(shape, &heads[head]))
                }),
                output: std::array::from_fn(|head| heads[head][SHAPES + 2]),
            }
        };
        genes.as_chunks().0.chunks_exact(HEADS).map(unit).collect()
    }
}

/// The four heads' outputs for a cell with these shapes.
pub(super) fn outputs(units: &[PatternUnit], shapes: [u8; 4]) -> [f32; HEADS] {
    let mut outputs = [0.0; HEADS];
    for (index, unit) in units.iter().enumerate() {
        let [a, b, c, d] = shapes.map(|shape| unit.shapes[usize::from(shape) % SHAPES]);
        for head in 0..HEADS {
            let (a, b, c, d) = (a[head], b[head], c[head], d[head]);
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

impl NetworkLayout for PatternNetwork {
    fn layers(&self) -> Vec<usize> {
        vec![4 * SHAPES, self.hidden * HEADS, HEADS]
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        let units = self.units(genes);
        let values = Array3::from_shape_fn((HEADS, units.len(), SHAPES), |(head, unit, shape)| {
            units[unit].shapes[shape][head]
        });
        let outputs = Array2::from_shape_fn((HEADS, units.len()), |(head, unit)| {
            units[unit].output[head]
        });
        vec![
            ("shape_values", values.into_dyn()),
            ("output_weights", outputs.into_dyn()),
        ]
    }
}

impl Model<Gomoku> for PatternNetwork {
    type Evaluator = PatternEvaluator;

    fn gene_count(&self) -> usize {
        self.hidden * HEADS * GENES_PER_UNIT
    }

    fn compile(&self, genes: &[f32]) -> PatternEvaluator {
        let units = self.units(genes);
        PatternEvaluator::new(MIX_TABLES.members.iter().map(|&shapes| {
            let [to_mover, to_waiting, attack, defence] =
                outputs(&units, shapes).map(|output| round(hold(output * UNIT, ENTRY_LIMIT)));
            Entry {
                to_mover,
                to_waiting,
                attack,
                defence,
            }
        }))
    }

    fn genes_per_neuron(&self) -> usize {
        GENES_PER_UNIT
    }
}
