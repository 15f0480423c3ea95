//! How the `patterns` network is built, exported and drawn.

use super::{
    evaluator::PatternEvaluator,
    figures,
    shape::SHAPES,
    table::PatternTable,
    weights::{GENES_PER_UNIT, HEADS, PatternWeights},
};
use crate::{
    core::{
        eval::{Model, NetworkLayout, Tensors, figure::Drawing},
        game::Diagram,
    },
    games::gomoku::rules::Gomoku,
};
use ndarray::{Array2, Array3};

#[derive(Clone, Copy, Debug)]
pub(crate) struct PatternNetwork {
    /// The number of units in each head.
    pub hidden: usize,
}

impl PatternNetwork {
    fn weights(self, genes: &[f32]) -> PatternWeights {
        PatternWeights::from_genes(genes, self.hidden)
    }
}

impl Model<Gomoku> for PatternNetwork {
    type Evaluator = PatternEvaluator;

    fn gene_count(&self) -> usize {
        PatternWeights::gene_count(self.hidden)
    }

    fn evaluator_bytes(&self) -> usize {
        PatternTable::BYTES
    }

    fn compile(&self, genes: &[f32]) -> PatternEvaluator {
        PatternEvaluator::new(PatternTable::new(&self.weights(genes)))
    }

    fn genes_per_neuron(&self) -> usize {
        GENES_PER_UNIT
    }
}

impl NetworkLayout for PatternNetwork {
    fn layers(&self) -> Vec<usize> {
        vec![4 * SHAPES, self.hidden * HEADS, HEADS]
    }

    fn live_units(&self, genes: &[f32]) -> Option<usize> {
        // The other two heads only order moves.
        const SCORING_HEADS: usize = 2;
        let mut live = 0;
        for unit in self.weights(genes).units {
            for head in 0..SCORING_HEADS {
                let values = unit.shapes.map(|heads| heads[head]);
                let tells_shapes_apart = values.iter().any(|&value| value != values[0]);
                live += usize::from(tells_shapes_apart && unit.output[head] != 0.0);
            }
        }
        Some(live)
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        let units = self.weights(genes).units;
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

    fn figures(&self, genes: &[f32], _board: &Diagram) -> Option<Drawing> {
        Some(figures::draw(&self.weights(genes)))
    }
}
