//! The two sigmoid networks with no shortcut: one ndarray forward pass for each stone, or for each
//! board. Tests hold the fast paths to these, and benchmarks measure against them.

use super::{
    BoardNetwork, StoneNetwork,
    board_network::{INPUTS, SIZE, input},
    stone_network::{Feed, StoneWeights},
};
use crate::{
    core::{
        eval::{Evaluator, Model, Network, Score},
        game::{Game, Side},
    },
    games::gomoku::rules::{Cell, Gomoku, MAX_SIZE},
};

#[derive(Clone, Debug)]
pub(crate) struct PlainEvaluator {
    network: Network,
    /// Absent when the network reads the board as it lies.
    stones: Option<StoneWeights>,
    root: Side,
    unit: f64,
}

impl PlainEvaluator {
    pub(crate) fn from_stones(model: StoneNetwork, genes: &[f32]) -> Self {
        let (weights, unit) = (model.weights(genes), model.compile(genes).unit());
        Self {
            network: model.expand(&weights),
            stones: Some(weights),
            root: Side::First,
            unit,
        }
    }

    pub(crate) fn from_board(model: BoardNetwork, genes: &[f32]) -> Self {
        let network = Network::from_genes(genes, INPUTS, model.hidden);
        Self {
            network,
            stones: None,
            root: Side::First,
            unit: model.compile(genes).unit(),
        }
    }

    fn board_output(&self, position: &Gomoku) -> f32 {
        let mut inputs = [0.0; INPUTS];
        position.stones().for_each(|(cell, side)| {
            inputs[input(cell)] = if side == self.root { 1.0 } else { -1.0 }
        });
        self.network.forward(&inputs)
    }

    /// The outputs summed over one side's stones.
    fn stones_output(&self, position: &Gomoku, owner: Side, feed: Feed) -> f32 {
        const REACH: usize = SIZE / 2;
        let mut padded =
            [[feed.wall; MAX_SIZE as usize + 2 * REACH]; MAX_SIZE as usize + 2 * REACH];
        padded[REACH..][..position.size()]
            .iter_mut()
            .for_each(|row| row[REACH..][..position.size()].fill(0.0));
        for (cell, side) in position.stones() {
            padded[REACH + cell.row()][REACH + cell.column()] = if side == owner {
                feed.own
            } else {
                feed.opposing
            };
        }
        let output = |(centre, _): (Cell, Side)| {
            let mut inputs = [0.0; INPUTS];
            for (row, source) in inputs.chunks_mut(SIZE).zip(&padded[centre.row()..]) {
                row.copy_from_slice(&source[centre.column()..][..SIZE]);
            }
            inputs[INPUTS / 2] = feed.centre;
            self.network.forward(&inputs)
        };
        feed.factor
            * position
                .stones()
                .filter(|&(_, side)| side == owner)
                .map(output)
                .sum::<f32>()
    }
}

impl Evaluator<Gomoku> for PlainEvaluator {
    fn score(&mut self, position: &Gomoku) -> Score {
        let mover = position.side_to_move();
        let output = match &self.stones {
            None if mover == self.root => self.board_output(position),
            None => -self.board_output(position),
            Some(weights) => {
                self.stones_output(position, mover, weights.mover)
                    - self.stones_output(position, !mover, weights.waiting)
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
