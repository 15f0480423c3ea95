//! The `board` network: one sigmoid layer over the 15×15 board as it lies, with every weight free.
//!
//! The root player is the one for whom the search is run. Its stones are fed as 1 and the other's
//! as -1, and the output is the position's worth to it.
//!
//! In play the hidden sums follow each move, so a score costs one sigmoid for each hidden unit.

use crate::{
    Error, ErrorKind, Result,
    core::{
        config::Parameters,
        eval::{
            Evaluator, Model, NetworkLayout, SCORE_LIMIT, Score, SigmoidWeights,
            sigmoid::{ESTIMATE_ERROR, Layer},
        },
        game::{Game, Side},
        inlined, simd,
        spec::GameNetwork,
    },
    games::gomoku::rules::{Cell, Gomoku, Undo},
};
use std::sync::Arc;

/// The only size of board that the network plays on.
const SIZE: usize = 15;
const INPUTS: usize = SIZE * SIZE;

/// The input for a cell. Inputs run row by row from a1.
#[inline(always)]
fn input(cell: Cell) -> usize {
    cell.row() * SIZE + cell.column()
}

/// The `board` network that a config's keys describe.
pub(crate) fn network(start: &Gomoku, parameters: &Parameters) -> Result<GameNetwork<Gomoku>> {
    let size = start.size();
    if size != SIZE {
        let problem = format!(
            "the board network has a weight for each cell of 15×15 and cannot play size {size}"
        );
        return Err(Error::new(ErrorKind::Config, problem)
            .at("network.kind")
            .fix("use size 15, or a window or patterns network"));
    }
    let hidden = parameters.count("network.hidden")?;
    Ok(GameNetwork::with_layout(BoardNetwork { hidden }))
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardNetwork {
    /// The number of hidden units.
    pub hidden: usize,
}

impl BoardNetwork {
    pub(crate) fn weights(self, genes: &[f32]) -> SigmoidWeights {
        SigmoidWeights::from_genes(genes, INPUTS, self.hidden)
    }
}

impl Model<Gomoku> for BoardNetwork {
    type Evaluator = BoardEvaluator;

    fn gene_count(&self) -> usize {
        SigmoidWeights::gene_count(INPUTS, self.hidden)
    }

    fn evaluator_bytes(&self) -> usize {
        Layer::bytes(self.gene_count())
    }

    fn compile(&self, genes: &[f32]) -> BoardEvaluator {
        BoardEvaluator {
            layer: Arc::new(Layer::new(&self.weights(genes))),
            sums: Vec::new(),
            exponentials: Vec::new(),
            root: Side::First,
        }
    }

    fn genes_per_neuron(&self) -> usize {
        SigmoidWeights::genes_per_unit(INPUTS)
    }
}

impl NetworkLayout for BoardNetwork {
    fn layers(&self) -> Vec<usize> {
        vec![INPUTS, self.hidden, 1]
    }

    fn plain_weights(&self, genes: &[f32]) -> Option<SigmoidWeights> {
        Some(self.weights(genes))
    }
}

/// The number of consecutive inputs that are scored at once, one in each SIMD lane.
const RUN: usize = 16;
/// With more candidates than this, scoring all moves in runs beats scoring the candidates singly.
const MAX_SINGLE_SCORES: usize = 12;

#[derive(Clone, Debug)]
pub(crate) struct BoardEvaluator {
    layer: Arc<Layer>,
    /// Each hidden unit's sum for the current position.
    sums: Vec<i32>,
    /// Room for the exponentials that estimates need.
    exponentials: Vec<f32>,
    /// The side for which the search is run.
    root: Side,
}

/// Ranks cells a run at a time. `outputs_from` gives the outputs for the run that starts at an
/// input. Cells mostly come in rising order, so one run serves several of them.
#[inline(always)]
fn rank_in_runs(
    cells: &[Cell],
    ranks: &mut [Score],
    sign: i32,
    outputs_from: impl Fn(usize) -> [Score; RUN],
) {
    simd::dispatch_wide!({
        // No cell lies in this run, so the first cell starts a new one.
        let mut first = INPUTS;
        let mut outputs = [0; RUN];
        for (&cell, rank) in inlined::zip(cells, &mut ranks[..cells.len()]) {
            if input(cell).wrapping_sub(first) >= RUN {
                first = input(cell);
                outputs = outputs_from(first);
            }
            *rank = sign * outputs[(input(cell) - first) % RUN];
        }
    });
}

/// The lowest estimate that could belong to the best move, and how many estimates reach it. The
/// highest estimate may be too high by the error, and the best move's too low by as much.
#[inline(always)]
fn find_candidates(estimates: &[Score]) -> (Score, usize) {
    let highest = estimates.iter().copied().fold(-SCORE_LIMIT, Score::max);
    let threshold = highest - 2 * ESTIMATE_ERROR;
    let mut count = 0;
    for &estimate in estimates {
        count += u32::from(estimate >= threshold);
    }
    (threshold, count as usize)
}

impl BoardEvaluator {
    /// The input for a stone of this side.
    #[inline(always)]
    fn sign(&self, side: Side) -> i32 {
        if side == self.root { 1 } else { -1 }
    }

    /// Puts a stone into the hidden sums if `count` is 1, and takes it out if `count` is -1.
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
        for (cell, side) in position.stones() {
            self.add(cell, side, 1);
        }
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
        let [output] = simd::dispatch!(self.layer.outputs_after(&self.sums, input(cell), sign));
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
        if !self.layer.can_estimate {
            return self.rank(position, cells, ranks);
        }

        let sign = self.sign(position.side_to_move());
        simd::dispatch!(self.layer.exponentials(&self.sums, &mut self.exponentials));
        rank_in_runs(
            cells,
            ranks,
            sign,
            #[inline(always)]
            |first| self.layer.estimates_after(&self.exponentials, first, sign),
        );

        let (threshold, count) = simd::dispatch!(find_candidates(ranks));
        if count > MAX_SINGLE_SCORES {
            return self.rank(position, cells, ranks);
        }

        let candidates = inlined::zip(cells, ranks).filter(|(_, rank)| **rank >= threshold);
        for (&cell, rank) in candidates.take(count) {
            *rank = self.score_after(position, cell);
        }
    }

    fn unit(&self) -> f64 {
        self.layer.unit.into()
    }
}
