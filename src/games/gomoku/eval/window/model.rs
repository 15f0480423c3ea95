//! How the `window` network is built, exported and drawn.

use super::{
    figures,
    table::{WindowEvaluator, WindowTables},
    weights::{GENES_PER_GROUP, UNITS_PER_PAIR, WindowWeights},
};
use crate::{
    core::{
        eval::{Model, NetworkLayout, Tensors, figure::Drawing},
        game::Diagram,
    },
    games::gomoku::{
        eval::stones::{DIRECTIONS, StoneMatrices, StoneTable, UNITS_PER_GROUP, WINDOW_INPUTS},
        rules::Gomoku,
    },
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct WindowNetwork {
    /// The number of hidden units. If it is odd, the last one is idle.
    pub hidden: usize,
    /// Whether the side to move and the waiting side are told apart.
    pub tempo: bool,
}

/// The line that a hidden unit reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UnitLine {
    /// The number of its group or pair, whose units share their weights.
    pub template: usize,
    /// As steps right and up.
    pub direction: (isize, isize),
    /// Whether its weights are the same behind the centre as ahead of it.
    pub reads_both_ways: bool,
}

impl WindowNetwork {
    fn weights(self, genes: &[f32]) -> WindowWeights {
        WindowWeights::from_genes(genes, self.hidden, self.tempo)
    }

    pub(crate) fn matrices(self, genes: &[f32]) -> StoneMatrices {
        self.weights(genes).matrices(self.hidden)
    }

    /// The line of each unit that is not idle, in order.
    pub(crate) fn unit_lines(self) -> Vec<UnitLine> {
        let weights = self.weights(&[]);
        let groups = weights
            .stones
            .groups
            .iter()
            .map(|_| (DIRECTIONS.to_vec(), false));
        let pairs = weights
            .pairs
            .iter()
            .map(|pair| (pair.directions().to_vec(), true));
        let mut lines = Vec::new();
        for (template, (directions, reads_both_ways)) in groups.chain(pairs).enumerate() {
            lines.extend(directions.into_iter().map(|direction| UnitLine {
                template,
                direction,
                reads_both_ways,
            }));
        }
        lines
    }
}

impl Model<Gomoku> for WindowNetwork {
    type Evaluator = WindowEvaluator;

    fn gene_count(&self) -> usize {
        WindowWeights::gene_count(self.hidden)
    }

    fn compile(&self, genes: &[f32]) -> WindowEvaluator {
        WindowEvaluator::new(WindowTables::new(&self.weights(genes)))
    }

    /// Without a pair of units, the two tables are one.
    fn evaluator_bytes(&self) -> usize {
        let has_pair = self.hidden % UNITS_PER_GROUP >= UNITS_PER_PAIR;
        (1 + usize::from(has_pair)) * StoneTable::BYTES
    }

    fn genes_per_neuron(&self) -> usize {
        GENES_PER_GROUP
    }
}

impl NetworkLayout for WindowNetwork {
    fn layers(&self) -> Vec<usize> {
        vec![WINDOW_INPUTS, self.hidden, 1]
    }

    fn live_units(&self, genes: &[f32]) -> Option<usize> {
        Some(self.matrices(genes).live_units())
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        self.matrices(genes).tensors()
    }

    fn figures(&self, genes: &[f32], _board: &Diagram) -> Option<Drawing> {
        Some(figures::draw(&self.weights(genes)))
    }
}
