//! The sigmoid networks with no shortcut: one ndarray forward pass for each stone, or for each
//! board. This is the baseline that tests and benchmarks compare the fast paths with.

use super::{
    board::{self, BoardNetwork},
    stones::{Feed, StoneMatrices, StoneNetwork, WINDOW_INPUTS, WINDOW_SIZE},
};
use crate::{
    core::{
        arena::Contestant,
        config::Network,
        eval::{Evaluator, Model, Score, sigmoid::SigmoidWeights},
        game::{Game, Side},
        search::Settings,
        state::Genome,
    },
    games::gomoku::rules::{Gomoku, MAX_SIZE},
};

/// The walls around the board are this thick, so that a window fits around every cell.
const MARGIN: usize = WINDOW_SIZE / 2;
const PADDED_SIZE: usize = MAX_SIZE as usize + 2 * MARGIN;

#[derive(Clone, Debug)]
pub(crate) struct PlainEvaluator {
    network: SigmoidWeights,
    /// For the mover's stones and the waiting side's; absent when the board is read as it lies.
    feeds: Option<[Feed; 2]>,
    score_biases: [f32; 3],
    root: Side,
    /// The fast evaluator's unit, so that the two give scores on one scale.
    unit: f64,
}

impl PlainEvaluator {
    /// A network that is seen from each stone, on the scale of the `fast` evaluator.
    pub(crate) fn from_stones(matrices: StoneMatrices, fast: &impl Evaluator<Gomoku>) -> Self {
        Self {
            network: matrices.network,
            feeds: Some(matrices.feeds),
            score_biases: matrices.score_biases.unwrap_or_default(),
            root: Side::First,
            unit: fast.unit(),
        }
    }

    pub(crate) fn from_board(model: BoardNetwork, genes: &[f32]) -> Self {
        Self {
            network: model.weights(genes),
            feeds: None,
            score_biases: [0.0; 3],
            root: Side::First,
            unit: model.compile(genes).unit(),
        }
    }

    /// The `board` network's output, which is the worth to the root player.
    fn board_output(&self, position: &Gomoku) -> f32 {
        let mut inputs = [0.0; board::INPUTS];
        for (cell, side) in position.stones() {
            inputs[board::input(cell)] = if side == self.root { 1.0 } else { -1.0 };
        }
        self.network.forward(&inputs)
    }

    /// The network's outputs, summed over one side's stones, and a bias for each of them.
    fn stones_output(&self, position: &Gomoku, owner: Side, feed: Feed, bias: f32) -> f32 {
        let mut padded = [[feed.wall; PADDED_SIZE]; PADDED_SIZE];
        for row in &mut padded[MARGIN..][..position.size()] {
            row[MARGIN..][..position.size()].fill(0.0);
        }
        for (cell, side) in position.stones() {
            let input = if side == owner {
                feed.own
            } else {
                feed.opposing
            };
            padded[MARGIN + cell.row()][MARGIN + cell.column()] = input;
        }

        let mut total = 0.0;
        for (centre, _) in position.stones().filter(|&(_, side)| side == owner) {
            let mut inputs = [0.0; WINDOW_INPUTS];
            for (row, source) in inputs.chunks_mut(WINDOW_SIZE).zip(&padded[centre.row()..]) {
                row.copy_from_slice(&source[centre.column()..][..WINDOW_SIZE]);
            }
            inputs[WINDOW_INPUTS / 2] = feed.centre;
            total += feed.factor * self.network.forward(&inputs) + bias;
        }
        total
    }
}

impl Evaluator<Gomoku> for PlainEvaluator {
    fn score(&mut self, position: &Gomoku) -> Score {
        let mover = position.side_to_move();
        let output = match self.feeds {
            None if mover == self.root => self.board_output(position),
            None => -self.board_output(position),
            Some([for_mover, for_waiting]) => {
                let [once, per_mover, per_waiting] = self.score_biases;
                once + self.stones_output(position, mover, for_mover, per_mover)
                    - self.stones_output(position, !mover, for_waiting, -per_waiting)
            }
        };
        (f64::from(output) * self.unit) as Score
    }

    fn reset(&mut self, _position: &Gomoku, root: Side) {
        self.root = root;
    }

    fn unit(&self) -> f64 {
        self.unit
    }
}

/// A gomoku sigmoid network played by plain forward passes. It is here for the benchmark, and is
/// not part of the library's interface.
// Being inline, it has a search compiled for it only where it is called.
#[inline]
pub fn baseline(genome: &Genome, settings: Settings) -> Option<Contestant<Gomoku>> {
    let Network { hidden, tempo, .. } = genome.network;
    let genes = &genome.genes;
    let from_stones = |model: StoneNetwork| {
        PlainEvaluator::from_stones(model.matrices(genes), &model.compile(genes))
    };
    let evaluator = match (genome.setup.game.as_str(), genome.network.kind.as_str()) {
        ("gomoku", "stones") => from_stones(StoneNetwork::stones(hidden, tempo)),
        ("gomoku", "window") => from_stones(StoneNetwork::window(hidden, tempo)),
        ("gomoku", "board") => PlainEvaluator::from_board(BoardNetwork { hidden }, genes),
        _ => return None,
    };
    Some(Contestant::new(evaluator, settings))
}
