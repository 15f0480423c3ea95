//! The two sigmoid networks with no shortcut: one ndarray forward pass for each stone, or for each
//! board. Tests hold the fast paths to these, and benchmarks measure against them.

use super::{
    BoardNetwork, StoneNetwork,
    board_network::{INPUTS, SIZE, input},
    stone_network::{Feed, StoneWeights},
};
use crate::{
    eval::{Evaluator, Model, Network, Score},
    game::{
        Game, Side,
        gomoku::{Cell, Gomoku},
    },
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
        Self { network: model.expand(&weights), stones: Some(weights), root: Side::First, unit }
    }

    pub(crate) fn from_board(model: BoardNetwork, genes: &[f32]) -> Self {
        let network = Network::from_genes(genes, INPUTS, model.hidden);
        Self { network, stones: None, root: Side::First, unit: model.compile(genes).unit() }
    }

    fn board_output(&self, position: &Gomoku) -> f32 {
        let mut inputs = [0.0; INPUTS];
        position.stones().for_each(|(cell, side)| inputs[input(cell)] = if side == self.root { 1.0 } else { -1.0 });
        self.network.forward(&inputs)
    }

    fn stone_output(&self, position: &Gomoku, centre: Cell, owner: Side, feed: Feed) -> f32 {
        let on_board =
            |centre: usize, offset: usize| (centre + offset).checked_sub(SIZE / 2).filter(|&at| at < position.size());
        let mut inputs: [f32; INPUTS] = std::array::from_fn(|index| {
            let cell = on_board(centre.column(), index % SIZE).zip(on_board(centre.row(), index / SIZE));
            match cell.map(|(column, row)| position.stone(Cell::at(column, row))) {
                None => feed.wall,
                Some(None) => 0.0,
                Some(Some(side)) if side == owner => feed.own,
                Some(Some(_)) => feed.opposing,
            }
        });
        inputs[INPUTS / 2] = feed.centre;
        feed.factor * self.network.forward(&inputs)
    }
}

impl Evaluator<Gomoku> for PlainEvaluator {
    fn score(&mut self, position: &Gomoku) -> Score {
        let mover = position.side_to_move();
        let output = match &self.stones {
            None if mover == self.root => self.board_output(position),
            None => -self.board_output(position),
            Some(weights) => {
                let signed = |(cell, side)| match side == mover {
                    true => self.stone_output(position, cell, side, weights.mover),
                    false => -self.stone_output(position, cell, side, weights.waiting),
                };
                position.stones().map(signed).sum()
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
