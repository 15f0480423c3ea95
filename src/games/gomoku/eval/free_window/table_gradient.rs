//! Backpropagation through [`Tables`]: from the slope of the loss at a worth to its slope at each
//! weight of the network.

use super::tables::{
    CENTRE, CORNERS, LANES, Rows, SIGNS, Scene, Stone, Tables, Units, add, input_value,
};
use crate::{
    core::eval::{Network, kernel::weighted_sigmoid},
    games::gomoku::eval::stones::{WINDOW_INPUTS, WINDOW_SIZE},
};
use std::array::from_fn;

/// Slopes in the shape of the tables. They are with respect to hidden sums, not exponents.
pub(super) struct TableGradient {
    rows: Box<Rows>,
    summed_areas: [[Units; CORNERS]; CORNERS],
    biases: [Units; 2],
    outputs: [Units; 2],
}

impl TableGradient {
    pub(super) fn new() -> Self {
        Self {
            rows: Rows::zeros(),
            summed_areas: [[[0.0; LANES]; CORNERS]; CORNERS],
            biases: [[0.0; LANES]; 2],
            outputs: [[0.0; LANES]; 2],
        }
    }

    /// Adds `slope` times the gradient of the scene's [`Tables::worth`].
    #[inline(always)]
    pub(super) fn add_worth(&mut self, tables: &Tables, scene: &Scene, slope: f32) {
        for (&stone, exponents) in scene.stones.iter().zip(&scene.exponents) {
            let outputs = &tables.outputs[stone.role()];
            let mut at_outputs = [0.0; LANES];
            let mut at_sums = [0.0; LANES];
            for lane in 0..LANES {
                let sigmoid = weighted_sigmoid(1.0, exponents[lane]);
                at_outputs[lane] = slope * sigmoid;
                at_sums[lane] = at_outputs[lane] * (1.0 - sigmoid) * outputs[lane];
            }
            add(&mut self.outputs[stone.role()], &at_outputs);
            self.add_stone(tables, scene, stone, &at_sums);
        }
    }

    /// The reverse of [`Tables::exponents`].
    #[inline(always)]
    fn add_stone(&mut self, tables: &Tables, scene: &Scene, stone: Stone, slopes: &Units) {
        add(&mut self.biases[stone.role()], slopes);
        for &other in &scene.stones {
            let table = &mut self.rows.0[stone.role()][other.role()];
            add(&mut table[stone.input_of(other)], slopes);
        }

        let [[bottom, top], [left, right]] = stone.board_in_window(scene.size);
        let wall = tables.feeds[stone.role()].wall;
        for (row, column, input) in [
            (WINDOW_SIZE, WINDOW_SIZE, wall),
            (top, right, -wall),
            (bottom, left, -wall),
            (top, left, wall),
            (bottom, right, wall),
        ] {
            let area = &mut self.summed_areas[row % CORNERS][column % CORNERS];
            add(area, &from_fn(|lane| input * slopes[lane]));
        }
    }

    /// The slope at each weight of a network with `hidden` units. The output bias is left at zero.
    pub(super) fn to_network(&self, tables: &Tables, hidden: usize) -> Network {
        let mut by_input = self.through_walls();
        by_input[CENTRE] = [0.0; LANES];
        let mut network = Network::zeros(WINDOW_INPUTS, hidden);

        for (role, feed) in tables.feeds.into_iter().enumerate() {
            for (other_role, table) in self.rows.0[role].iter().enumerate() {
                let value = input_value(feed, role, other_role);
                for input in (0..WINDOW_INPUTS).filter(|&input| input != CENTRE) {
                    let slopes = from_fn(|lane| value * table[input][lane]);
                    add(&mut by_input[input], &slopes);
                }
            }
            for (lane, &at_bias) in self.biases[role].iter().enumerate().take(hidden) {
                by_input[CENTRE][lane] += feed.centre * at_bias;
                network.hidden_biases[lane] += at_bias;
                network.output_weights[lane] +=
                    SIGNS[role] * feed.factor * self.outputs[role][lane];
            }
        }
        for (lane, row) in network.hidden_weights.outer_iter_mut().enumerate() {
            for (slope, units) in row.into_iter().zip(&by_input) {
                *slope = units[lane];
            }
        }
        network
    }

    /// A weight is part of the summed area at every corner past it, in both directions.
    fn through_walls(&self) -> [Units; WINDOW_INPUTS] {
        let mut by_input = [[0.0; LANES]; WINDOW_INPUTS];
        let mut columns = [[0.0; LANES]; WINDOW_SIZE];
        for row in (0..WINDOW_SIZE).rev() {
            let mut along_row = [0.0; LANES];
            for column in (0..WINDOW_SIZE).rev() {
                add(&mut along_row, &self.summed_areas[row + 1][column + 1]);
                add(&mut columns[column], &along_row);
                by_input[row * WINDOW_SIZE + column] = columns[column];
            }
        }
        by_input
    }
}
