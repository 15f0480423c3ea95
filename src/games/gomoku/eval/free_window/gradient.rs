//! The loss of the `free-window` network, and its gradient.
//!
//! The loss is the cross-entropy of the position's value. A second term for the search's choice
//! of move, as `lines` has, makes this network weaker: its one output must serve both.
//!
//! Learning moves the offsets and the calibration. The shared genes are left to evolution.

use super::{
    features,
    model::FreeWindowNetwork,
    table_gradient::TableGradient,
    tables::{MOVER, SIGNS, Scene, Stone, Tables, WAITING},
    weights::{
        CALIBRATION_GENES, CALIBRATION_STEPS, Calibration, FreeWeights, MAX_LOG_SCALE, offset_step,
    },
};
use crate::{
    core::{
        eval::{Example, Gradient, GradientSums, Model, Network, cross_entropy},
        simd,
    },
    games::gomoku::{
        eval::stones::WINDOW_INPUTS,
        rules::{Cell, Gomoku},
    },
};
use std::convert::identity;

/// What random offsets are multiplied by, in a run that learns from its first generation.
const FIRST_OFFSET_SCALE: f32 = 0.1;

impl Gradient<Gomoku> for FreeWindowNetwork {
    fn encode(&self, position: &Gomoku, _best: Cell, features: &mut Vec<u16>) {
        features::encode(position, features);
    }

    fn accumulate(&self, genes: &[f32], examples: &[Example<'_>], sums: &mut GradientSums) -> f32 {
        let weights = self.weights(genes);
        let mut batch = Batch::new(&weights);
        let mut loss = 0.0;
        simd::dispatch_wide(
            #[inline(always)]
            || {
                for example in examples {
                    if let Some((size, stones)) = features::decode(example.features) {
                        loss += batch.add(size, stones, example.target);
                    }
                }
            },
        );

        let unshared_sums = sums.all().iter_mut().skip(self.shared_genes());
        for (sum, slope) in unshared_sums.zip(batch.gene_slopes()) {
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
struct Batch<'a> {
    weights: &'a FreeWeights,
    tables: Tables,
    at_tables: TableGradient,
    at_output_bias: f32,
    at_score_biases: [f32; 3],
    scene: Scene,
}

impl<'a> Batch<'a> {
    fn new(weights: &'a FreeWeights) -> Self {
        Self {
            weights,
            tables: Tables::smooth(weights),
            at_tables: TableGradient::new(),
            at_output_bias: 0.0,
            at_score_biases: [0.0; 3],
            scene: Scene::default(),
        }
    }

    /// Adds the slopes of one position's loss, and returns that loss.
    #[inline(always)]
    fn add(&mut self, size: usize, stones: impl Iterator<Item = Stone>, target: f32) -> f32 {
        let tables = &self.tables;
        let scene = &mut self.scene;
        scene.set(tables, size, stones);

        // The tables give worths to the waiting side, and the output is for the side to move.
        let counts = scene.counts().map(|count| count as f32);
        let weighted_count = |role: usize| SIGNS[role] * tables.feeds[role].factor * counts[role];
        let output_biases = -(weighted_count(WAITING) + weighted_count(MOVER));
        let [once, per_mover, per_waiting] = self.weights.score_biases();
        let output = once
            + per_mover * counts[MOVER]
            + per_waiting * counts[WAITING]
            + output_biases * self.weights.matrices.network.output_bias
            - tables.worth(scene, None, identity);

        let (loss, slope) = cross_entropy(output, target);
        self.at_score_biases[0] += slope;
        self.at_score_biases[1] += slope * counts[MOVER];
        self.at_score_biases[2] += slope * counts[WAITING];
        self.at_output_bias += slope * output_biases;
        self.at_tables.add_worth(tables, scene, -slope);
        loss
    }

    /// The slope at each gene after the shared ones, in their order.
    fn gene_slopes(&self) -> Vec<f32> {
        let network = &self.weights.matrices.network;
        let Calibration { scale, turn_bias } = self.weights.calibration;
        let hidden = network.hidden_biases.len();
        let at_network: Network = self.at_tables.to_network(&self.tables, hidden);
        let steps: [f32; WINDOW_INPUTS] = std::array::from_fn(offset_step);

        let mut slopes = Vec::with_capacity(FreeWeights::unshared_genes(hidden));
        let mut at_log_scale = self.at_output_bias * network.output_bias;
        for (unit, row) in at_network.hidden_weights.outer_iter().enumerate() {
            slopes.extend(row.iter().zip(&steps).map(|(slope, step)| slope * step));
            slopes.push(at_network.hidden_biases[unit]);
            slopes.push(at_network.output_weights[unit] * scale);
            at_log_scale += at_network.output_weights[unit] * network.output_weights[unit];
        }
        slopes.push(self.at_output_bias * scale);

        // The biases for each stone are scaled too, all but the turn bias in them.
        let [at_once, at_mover, at_waiting] = self.at_score_biases;
        let [_, per_mover, per_waiting] = self.weights.score_biases();
        at_log_scale += at_mover * (per_mover - turn_bias[1]);
        at_log_scale += at_waiting * (per_waiting - turn_bias[1]);

        let calibration = [at_log_scale, at_once, at_mover + at_waiting];
        for (slope, step) in calibration.into_iter().zip(CALIBRATION_STEPS) {
            slopes.push(slope * step);
        }
        slopes
    }
}
