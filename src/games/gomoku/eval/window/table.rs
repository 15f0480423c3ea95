//! The `window` network compiled to two tables: for the rows and columns, and for the diagonals.

use super::weights::WindowWeights;
#[cfg(feature = "gpu")]
use crate::games::gomoku::eval::gpu::GpuWeights;
use crate::{
    core::eval::Score,
    games::gomoku::{
        eval::{
            line_cache::{Gains, LineContext, LineEvaluator, LineScorer},
            stones::StoneTable,
        },
        rules::Line,
    },
};

pub(crate) type WindowEvaluator = LineEvaluator<WindowTables>;

/// Indexed by whether a line is a diagonal.
#[derive(Clone, Debug)]
pub(crate) struct WindowTables([StoneTable; 2]);

impl WindowTables {
    pub(super) fn new(weights: &WindowWeights) -> Self {
        let stones = &weights.stones;
        let (pair_outputs, lone_stones) = room_for_pairs(weights);
        let of_groups = StoneTable::with_room(stones, pair_outputs, lone_stones);

        // The two share their entries until a pair is added to one of them.
        let mut tables = [of_groups.clone(), of_groups];
        for pair in &weights.pairs {
            tables[usize::from(pair.is_diagonal)].add_symmetric_unit(stones, &pair.weights);
        }
        Self(tables)
    }
}

#[cfg(feature = "gpu")]
impl GpuWeights {
    /// What a GPU needs to build the tables of a `window` network itself.
    pub(crate) fn of_window(hidden: usize, tempo: bool, genes: &[f32]) -> Self {
        let weights = &WindowWeights::from_genes(genes, hidden, tempo);
        let (pair_outputs, lone_stones) = room_for_pairs(weights);
        let pairs = weights.pairs.iter();
        let pairs: Vec<_> = pairs.map(|pair| (pair.weights, pair.is_diagonal)).collect();
        StoneTable::gpu_weights(&weights.stones, pair_outputs, lone_stones, &pairs)
    }
}

/// The sum of the pairs' output weights, and what a lone stone is worth to each side.
fn room_for_pairs(weights: &WindowWeights) -> (f32, [f32; 2]) {
    let pair_outputs = weights.pairs.iter().map(|pair| pair.weights.output).sum();
    let feeds = [weights.stones.waiting, weights.stones.mover];
    (pair_outputs, feeds.map(|feed| weights.lone_stone(feed)))
}

impl LineScorer for WindowTables {
    #[inline(always)]
    fn worth(&self, line: Line, context: LineContext) -> Score {
        self.0[usize::from(context.is_diagonal)].worth(line, context)
    }

    #[inline(always)]
    fn worth_and_gains(&self, line: Line, context: LineContext, gains: &mut Gains) -> Score {
        self.0[usize::from(context.is_diagonal)].worth_and_gains(line, context, gains)
    }

    fn unit(&self) -> f64 {
        self.0[0].unit()
    }
}
