//! The loss of the `free-window` network, and its gradient.
//!
//! The loss is the cross-entropy of the position's value. A second term for the search's choice
//! of move, as `lines` has, makes this network weaker: its one output must serve both.
//!
//! Learning moves the offsets and the calibration. The shared genes are left to evolution.

use super::{
    CALIBRATION_GENES, CALIBRATION_STEPS, FreeWeights, FreeWindowNetwork, MAX_LOG_SCALE,
    WINDOW_INPUTS, WINDOW_SIZE, offset_step,
    tables::{
        CENTRE, CORNERS, LANES, MOVER, Rows, SIGNS, Scene, Stone, Tables, Units, WAITING,
        input_value,
    },
};
use crate::{
    core::{
        eval::{
            Example, Gradient, GradientSums, Model, cross_entropy,
            kernel::{add, add_scaled, weighted_sigmoid},
        },
        game::Game,
        simd,
    },
    games::gomoku::rules::{Cell, Gomoku},
};
use std::{array::from_fn, convert::identity};

/// What random offsets are multiplied by, in a run that learns from its first generation.
const FIRST_OFFSET_SCALE: f32 = 0.1;

/// A stone is its cell's slot, with its role above that.
const ROLE_STEP: usize = Cell::SLOTS;
const SLOTS_PER_ROW: usize = Cell::SLOTS.isqrt();

/// The size and the stones of an encoded position.
#[inline(always)]
fn decode(features: &[u16]) -> Option<(usize, impl Iterator<Item = Stone>)> {
    let (&size, codes) = features.split_first()?;
    let stones = codes.iter().map(|&code| {
        let slot = usize::from(code) % ROLE_STEP;
        let cell = Cell::at(slot % SLOTS_PER_ROW, slot / SLOTS_PER_ROW);
        Stone::new(cell, usize::from(code) / ROLE_STEP)
    });
    Some((size.into(), stones))
}

impl Gradient<Gomoku> for FreeWindowNetwork {
    /// The board's size, and then the stones.
    fn encode(&self, position: &Gomoku, _best: Cell, features: &mut Vec<u16>) {
        features.push(position.size() as u16);
        for (cell, side) in position.stones() {
            let is_movers = side == position.side_to_move();
            let role = if is_movers { MOVER } else { WAITING };
            features.push((cell.slot() + role * ROLE_STEP) as u16);
        }
    }

    fn accumulate(&self, genes: &[f32], examples: &[Example<'_>], sums: &mut GradientSums) -> f32 {
        let weights = self.weights(genes);
        let tables = Tables::new(&weights.matrices, None);
        let mut scene = Scene::default();
        let mut slopes = FreeSlopes::default();
        let mut loss = 0.0;
        simd::dispatch_wide!({
            for example in examples {
                if let Some((size, stones)) = decode(example.features) {
                    scene.set(&tables, size, stones);
                    loss += slopes.add(&weights, &tables, &scene, example.target);
                }
            }
        });

        let unshared_sums = sums.all().iter_mut().skip(self.shared_genes());
        for (sum, slope) in unshared_sums.zip(slopes.by_gene(&weights, &tables)) {
            *sum += slope;
        }
        loss
    }

    fn initialise(&self, genes: &mut [f32]) {
        for gene in genes.iter_mut().skip(self.shared_genes()) {
            *gene *= FIRST_OFFSET_SCALE;
        }
        let calibration = genes.iter_mut().skip(self.gene_count() - CALIBRATION_GENES);
        calibration.for_each(|gene| *gene = 0.0);
    }

    fn constrain(&self, genes: &mut [f32]) {
        // Past its clamp, the scale would have no slope to bring it back.
        if let Some(gene) = genes.get_mut(self.gene_count() - CALIBRATION_GENES) {
            let limit = MAX_LOG_SCALE / CALIBRATION_STEPS[0];
            *gene = gene.clamp(-limit, limit);
        }
    }
}

/// The slopes of the loss that the examples so far add up to.
///
/// The first four are in the shape of the [`Tables`], and with respect to hidden sums, not exponents.
#[derive(Default)]
struct FreeSlopes {
    rows: Box<Rows>,
    summed_areas: [[Units; CORNERS]; CORNERS],
    biases: [Units; 2],
    outputs: [Units; 2],
    output_bias: f32,
    score_biases: [f32; 3],
}

impl FreeSlopes {
    /// Adds the slopes of one position's loss, and returns that loss.
    #[inline(always)]
    fn add(&mut self, weights: &FreeWeights, tables: &Tables, scene: &Scene, target: f32) -> f32 {
        // The tables give worths to the waiting side, and the output is for the side to move.
        let counts = scene.counts().map(|count| count as f32);
        let weighted_count = |role: usize| SIGNS[role] * tables.feeds[role].factor * counts[role];
        let output_biases = -(weighted_count(WAITING) + weighted_count(MOVER));
        let [once, per_mover, per_waiting] = weights.matrices.score_biases;
        let output = once
            + per_mover * counts[MOVER]
            + per_waiting * counts[WAITING]
            + output_biases * weights.matrices.network.output_bias
            - tables.worth(scene, None, identity);

        let (loss, slope) = cross_entropy(output, target);
        self.score_biases[0] += slope;
        self.score_biases[1] += slope * counts[MOVER];
        self.score_biases[2] += slope * counts[WAITING];
        self.output_bias += slope * output_biases;
        self.add_worth(tables, scene, -slope);
        loss
    }

    /// The slope at each gene after the shared ones, in their order.
    fn by_gene(&self, weights: &FreeWeights, tables: &Tables) -> Vec<f32> {
        let network = &weights.matrices.network;
        let (at_inputs, at_biases, at_outputs) = self.by_weight(tables);
        let steps: [f32; WINDOW_INPUTS] = from_fn(offset_step);

        let mut slopes = Vec::new();
        let mut at_log_scale = self.output_bias * network.output_bias;
        for (lane, unit) in network.units.iter().enumerate() {
            for (at_input, step) in at_inputs.iter().zip(steps) {
                slopes.push(at_input[lane] * step);
            }
            slopes.extend([at_biases[lane], at_outputs[lane] * weights.scale]);
            at_log_scale += at_outputs[lane] * unit.output;
        }
        slopes.push(self.output_bias * weights.scale);

        // The biases for each stone are scaled too, all but the turn bias in them.
        let [at_once, at_mover, at_waiting] = self.score_biases;
        let [_, per_mover, per_waiting] = weights.matrices.score_biases;
        at_log_scale += at_mover * (per_mover - weights.turn_bias);
        at_log_scale += at_waiting * (per_waiting - weights.turn_bias);

        let calibration = [at_log_scale, at_once, at_mover + at_waiting];
        for (slope, step) in calibration.into_iter().zip(CALIBRATION_STEPS) {
            slopes.push(slope * step);
        }
        slopes
    }

    /// Adds `slope` times the gradient of the scene's [`Tables::worth`].
    #[inline(always)]
    fn add_worth(&mut self, tables: &Tables, scene: &Scene, slope: f32) {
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
            add_scaled(area, input, slopes);
        }
    }

    /// The slopes at the units' weights for each input, at their biases and at their outputs.
    fn by_weight(&self, tables: &Tables) -> ([Units; WINDOW_INPUTS], Units, Units) {
        let mut by_input = self.through_walls();
        by_input[CENTRE] = [0.0; LANES];
        let mut biases = [0.0; LANES];
        let mut outputs = [0.0; LANES];

        for (role, feed) in tables.feeds.into_iter().enumerate() {
            for (other_role, table) in self.rows.0[role].iter().enumerate() {
                let value = input_value(feed, role, other_role);
                for input in (0..WINDOW_INPUTS).filter(|&input| input != CENTRE) {
                    add_scaled(&mut by_input[input], value, &table[input]);
                }
            }
            add_scaled(&mut by_input[CENTRE], feed.centre, &self.biases[role]);
            add(&mut biases, &self.biases[role]);
            add_scaled(&mut outputs, SIGNS[role] * feed.factor, &self.outputs[role]);
        }
        (by_input, biases, outputs)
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
