//! The network fed with the 15×15 board as it lies, every weight free.

use crate::{
    core::{
        eval::{
            Evaluator, Model, Network, NetworkLayout, SCORE_LIMIT, Score, Tensors,
            layer::{ESTIMATE_ERROR, Layer},
        },
        game::{Game, Side},
        simd,
    },
    games::gomoku::rules::{Cell, Gomoku, Undo},
};
use std::sync::Arc;

pub(crate) const SIZE: usize = 15;
pub(crate) const INPUTS: usize = SIZE * SIZE;

/// The root player's stones are +1 and the other's -1; the output is the worth to the root player.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardNetwork {
    pub hidden: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct BoardEvaluator {
    layer: Arc<Layer>,
    sums: Vec<i32>,
    exponentials: Vec<f32>,
    root: Side,
}

impl Model<Gomoku> for BoardNetwork {
    type Evaluator = BoardEvaluator;

    fn gene_count(&self) -> usize {
        Network::gene_count(INPUTS, self.hidden)
    }

    fn compile(&self, genes: &[f32]) -> BoardEvaluator {
        let layer = Arc::new(Layer::new(&Network::from_genes(genes, INPUTS, self.hidden)));
        BoardEvaluator {
            layer,
            sums: Vec::new(),
            exponentials: Vec::new(),
            root: Side::First,
        }
    }

    fn genes_per_neuron(&self) -> usize {
        INPUTS + 2
    }
}

impl NetworkLayout for BoardNetwork {
    fn layers(&self) -> Vec<usize> {
        vec![INPUTS, self.hidden, 1]
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        Network::from_genes(genes, INPUTS, self.hidden).tensors()
    }
}

#[inline(always)]
pub(super) fn input(cell: Cell) -> usize {
    cell.row() * SIZE + cell.column()
}

const RUN: usize = 16;

/// Ranks a run of neighbouring cells at once, one in each SIMD lane.
#[inline(always)]
fn rank_in_runs(
    cells: &[Cell],
    ranks: &mut [Score],
    sign: i32,
    outputs_from: impl Fn(usize) -> [Score; RUN],
) {
    simd::dispatch(
        #[inline(always)]
        || {
            let (mut first, mut outputs) = (INPUTS, [0; RUN]);
            for (&cell, rank) in cells.iter().zip(ranks) {
                if input(cell).wrapping_sub(first) >= RUN {
                    first = input(cell);
                    outputs = outputs_from(first);
                }
                *rank = sign * outputs[(input(cell) - first) % RUN];
            }
        },
    );
}

impl BoardEvaluator {
    #[inline(always)]
    fn sign(&self, side: Side) -> i32 {
        if side == self.root { 1 } else { -1 }
    }

    #[inline(always)]
    fn add(&mut self, cell: Cell, side: Side, count: i32) {
        let sign = self.sign(side) * count;
        self.layer.add(&mut self.sums, input(cell), sign);
    }
}

impl Evaluator<Gomoku> for BoardEvaluator {
    fn score(&mut self, position: &Gomoku) -> Score {
        self.sign(position.side_to_move()) * self.layer.output(&self.sums)
    }

    fn reset(&mut self, position: &Gomoku, root: Side) {
        self.root = root;
        self.layer.clear(&mut self.sums);
        position
            .stones()
            .for_each(|(cell, side)| self.add(cell, side, 1));
    }

    #[inline]
    fn make(&mut self, position: &mut Gomoku, cell: Cell) -> Undo {
        self.add(cell, position.side_to_move(), 1);
        position.play_unchecked(cell)
    }

    #[inline]
    fn unmake(&mut self, position: &mut Gomoku, cell: Cell, undo: Undo) {
        position.undo(cell, undo);
        self.add(cell, position.side_to_move(), -1);
    }

    #[inline]
    fn score_after(&mut self, position: &mut Gomoku, cell: Cell) -> Score {
        let sign = self.sign(position.side_to_move());
        let [output] = simd::dispatch(
            #[inline(always)]
            || self.layer.outputs_after(&self.sums, input(cell), sign),
        );
        sign * output
    }

    fn rank(&mut self, position: &mut Gomoku, cells: &[Cell], ranks: &mut [Score]) {
        let sign = self.sign(position.side_to_move());
        rank_in_runs(
            cells,
            ranks,
            sign,
            #[inline(always)]
            |first| self.layer.outputs_after(&self.sums, first, sign),
        );
    }

    /// Estimates every move, and scores only those that could be the highest.
    fn rank_highest(&mut self, position: &mut Gomoku, cells: &[Cell], ranks: &mut [Score]) {
        const MOST_SCORED_SINGLY: usize = 12;
        if self.layer.can_estimate {
            let sign = self.sign(position.side_to_move());
            self.layer.exponentials(&self.sums, &mut self.exponentials);
            rank_in_runs(
                cells,
                ranks,
                sign,
                #[inline(always)]
                |first| self.layer.estimates_after(&self.exponentials, first, sign),
            );
            let (least, count) = simd::dispatch(
                #[inline(always)]
                || {
                    let least =
                        ranks.iter().copied().fold(-SCORE_LIMIT, Score::max) - 2 * ESTIMATE_ERROR;
                    (
                        least,
                        ranks
                            .iter()
                            .map(|&rank| u32::from(rank >= least))
                            .sum::<u32>() as usize,
                    )
                },
            );
            if count <= MOST_SCORED_SINGLY {
                for (&cell, rank) in cells
                    .iter()
                    .zip(ranks)
                    .filter(|(_, rank)| **rank >= least)
                    .take(count)
                {
                    *rank = self.score_after(position, cell);
                }
                return;
            }
        }
        self.rank(position, cells, ranks);
    }

    fn unit(&self) -> f64 {
        self.layer.unit.into()
    }
}
