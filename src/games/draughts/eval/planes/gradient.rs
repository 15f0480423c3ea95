//! The loss of the `planes` network and its gradient, by backpropagation in floats.
//!
//! The loss of a position is the cross-entropy of its value, plus a share of the cross-entropy
//! between the search's choice and the softmax of the moves' ranks.

use super::{
    GENES, INPUT_BIASES, INPUTS, LINEAR_WEIGHTS, OUTPUT_WEIGHTS, PRODUCTS, PlaneNetwork,
    RANK_WEIGHTS, STAGE_BIASES, STAGE_WEIGHTS, SUMS, UNIT_BIASES, UNIT_WEIGHTS, UNITS, constrain,
    inputs::{InputSet, STEP_KINDS, View},
    output_weights, rows,
};
use crate::{
    core::{
        eval::{
            Example, Gradient, GradientSums, InputLayer, cross_entropy,
            kernel::{add, add_scaled, dot, relu, softmax_loss, whole},
            tuples::Pieces,
        },
        game::{Game, moves_of},
        inlined, simd,
    },
    games::draughts::rules::{Draughts, Move},
};

/// The weight of the ranking's loss beside the value's. A larger one costs the value too much.
pub(super) const RANK_LOSS_WEIGHT: f32 = 0.015;
/// No more moves than this are ranked. Only a side with many kings has as many.
const MOST_MOVES: usize = 40;

/// The sums that are added up at a time, which are as many as stay in registers.
const CHUNK: usize = 64;

type Row = [f32; PRODUCTS];

impl Gradient<Draughts> for PlaneNetwork {
    /// The board, and then the kind of each move, the chosen one first. A position that is not quiet
    /// gives nothing and is not learned, as no search scores it.
    fn encode(&self, position: &Draughts, best: Move, features: &mut Vec<u16>) {
        if !position.is_quiet() {
            return;
        }
        let pieces = Pieces::of(position);
        pieces.encode(features);
        let view = View::of(pieces);
        let others = moves_of(position).into_iter().filter(|&mv| mv != best);
        let moves = [best].into_iter().chain(others).take(MOST_MOVES);
        features.extend(moves.map(|mv| view.step_kind(position.side_to_move(), mv) as u16));
    }

    fn accumulate(&self, genes: &[f32], examples: &[Example<'_>], sums: &mut GradientSums) -> f32 {
        let mut by_bucket = vec![Vec::new(); self.buckets];
        for example in examples {
            if let Some((view, kinds)) = decode(example.features) {
                by_bucket[view.bucket(self.buckets)].push((view, kinds, example.target));
            }
        }

        // One bucket at a time, its weights stay in the processor's cache.
        let buckets = genes.as_chunks().0.iter().zip(sums.all().as_chunks_mut().0);
        let mut loss = 0.0;
        for ((genes, sums), examples) in buckets.zip(by_bucket) {
            let mut learner = Backpropagation {
                genes,
                sums,
                active: Vec::new(),
            };
            for (view, kinds, target) in examples {
                loss += simd::dispatch_wide!(learner.learn(view, kinds, target));
            }
        }
        loss
    }

    /// Every factor starts within the range where it has a slope.
    fn initialise(&self, genes: &mut [f32]) {
        for (gene, value) in genes.iter_mut().enumerate() {
            *value = match gene % GENES {
                ..INPUT_BIASES => *value * 0.1,
                INPUT_BIASES..UNIT_WEIGHTS => 0.3,
                UNIT_WEIGHTS..LINEAR_WEIGHTS => *value * 0.3,
                OUTPUT_WEIGHTS..STAGE_WEIGHTS => *value * 0.5,
                _ => 0.0,
            };
        }
    }

    fn constrain(&self, genes: &mut [f32]) {
        constrain(genes);
    }

    /// The biases count as the row of one more input.
    fn input_layers(&self) -> Vec<InputLayer> {
        let layer = |bucket| InputLayer {
            start: bucket * GENES,
            inputs: INPUTS + 1,
            width: SUMS,
        };
        (0..self.buckets).map(layer).collect()
    }
}

/// The board and the kinds of its moves, unless the position is not to be learned.
fn decode(features: &[u16]) -> Option<(View, &[u16])> {
    let (pieces, kinds) = Pieces::decode(features)?;
    let is_kind = |&kind: &u16| usize::from(kind) < STEP_KINDS;
    let is_sound = (1..=MOST_MOVES).contains(&kinds.len()) && kinds.iter().all(is_kind);
    is_sound.then_some((View::of(pieces), kinds))
}

/// A bucket's genes, the sums of their gradient, and the inputs that the present position sets.
struct Backpropagation<'a> {
    genes: &'a [f32; GENES],
    sums: &'a mut [f32; GENES],
    active: Vec<usize>,
}

impl Backpropagation<'_> {
    /// Adds one position's gradient and returns its loss.
    #[inline(always)]
    fn learn(&mut self, view: View, kinds: &[u16], target: f32) -> f32 {
        self.active.clear();
        view.inputs()
            .visit_changes(InputSet::default(), |input, _| self.active.push(input));
        // The biases are the row of an input that is always set.
        self.active.push(INPUTS);

        let factors = [self.factors(0), self.factors(1)];
        let mut products = [0.0; PRODUCTS];
        for index in 0..PRODUCTS {
            products[index] = factors[0][index] * factors[1][index];
        }
        let products = whole(products);

        let mut errors = [0.0; PRODUCTS];
        let value_loss = self.learn_value(&products, view.stage(), target, &mut errors);
        let rank_loss = self.learn_ranks(&products, kinds, &mut errors);
        self.learn_factors(0, &factors, &errors);
        self.learn_factors(1, &factors, &errors);
        value_loss + RANK_LOSS_WEIGHT * rank_loss
    }

    /// The first or the second factor of each product.
    #[inline(always)]
    fn factors(&self, factor: usize) -> Row {
        let weights = rows::<PRODUCTS>(self.genes, 0);
        let mut sums = [0.0; PRODUCTS];
        for (chunk, kept) in sums.as_chunks_mut().0.iter_mut().enumerate() {
            let mut sums = [0.0; CHUNK];
            for &input in &self.active {
                add(&mut sums, &weights[2 * input + factor].as_chunks().0[chunk]);
            }
            *kept = sums;
        }
        for sum in &mut sums {
            *sum = if *sum < 1.0 { relu(*sum) } else { 1.0 };
        }
        whole(sums)
    }

    /// Returns the value's loss, and adds its derivative to the products' `errors`.
    #[inline(always)]
    fn learn_value(&mut self, products: &Row, stage: usize, target: f32, errors: &mut Row) -> f32 {
        let genes = self.genes;
        let mut units = [0.0; UNITS];
        for unit in 0..UNITS {
            let sum = dot(products, &rows(genes, UNIT_WEIGHTS)[unit]);
            units[unit] = relu(sum + genes[UNIT_BIASES + unit]);
        }
        let outputs = output_weights(genes, stage);
        let linear = dot(products, &rows(genes, LINEAR_WEIGHTS)[0]);
        let value = dot(&units, &outputs) + linear + genes[STAGE_BIASES + stage];
        let (loss, error) = cross_entropy(value, target);

        self.sums[STAGE_BIASES + stage] += error;
        add_scaled(self.sums_at(OUTPUT_WEIGHTS), error, &units);
        add_scaled(self.sums_at(STAGE_WEIGHTS + stage * UNITS), error, &units);
        self.back(LINEAR_WEIGHTS, products, error, errors);
        for unit in 0..UNITS {
            // A unit that is off passes nothing back.
            if units[unit] > 0.0 {
                let error = error * outputs[unit];
                self.sums[UNIT_BIASES + unit] += error;
                self.back(UNIT_WEIGHTS + unit * PRODUCTS, products, error, errors);
            }
        }
        loss
    }

    /// The same for the ranking, where the first move was chosen.
    #[inline(always)]
    fn learn_ranks(&mut self, products: &Row, kinds: &[u16], errors: &mut Row) -> f32 {
        let mut ranks = [0.0; MOST_MOVES];
        for (rank, &kind) in ranks.iter_mut().zip(kinds) {
            *rank = dot(products, &rows(self.genes, RANK_WEIGHTS)[usize::from(kind)]);
        }
        let loss = softmax_loss(&mut ranks, kinds.len(), 0, RANK_LOSS_WEIGHT);
        for (&error, &kind) in ranks.iter().zip(kinds) {
            let start = RANK_WEIGHTS + usize::from(kind) * PRODUCTS;
            self.back(start, products, error, errors);
        }
        loss
    }

    /// Carries an error back through the dot product of the products and the row at `start`.
    #[inline(always)]
    fn back(&mut self, start: usize, products: &Row, error: f32, errors: &mut Row) {
        add_row(self.sums_at(start), error, products);
        add_row(errors, error, &rows(self.genes, start)[0]);
    }

    /// Carries the products' errors back to the weights of one factor. Its slope is the other
    /// factor, unless it is held at 0 or 1.
    #[inline(always)]
    fn learn_factors(&mut self, factor: usize, factors: &[Row; 2], errors: &Row) {
        let (own, other) = (&factors[factor], &factors[1 - factor]);
        let mut own_errors = [0.0; PRODUCTS];
        for index in 0..PRODUCTS {
            let is_free = (own[index] > 0.0) & (own[index] < 1.0);
            let error = errors[index] * other[index];
            own_errors[index] = if is_free { error } else { 0.0 };
        }
        let sums = self.sums.as_chunks_mut().0;
        for &input in &self.active {
            add_row(&mut sums[2 * input + factor], 1.0, &own_errors);
        }
    }

    #[inline(always)]
    fn sums_at<const N: usize>(&mut self, start: usize) -> &mut [f32; N] {
        &mut self.sums[start..].as_chunks_mut().0[0]
    }
}

/// `sums += factor * row`, a chunk at a time.
#[inline(always)]
fn add_row(sums: &mut Row, factor: f32, row: &Row) {
    let chunks = sums.as_chunks_mut::<CHUNK>().0.iter_mut();
    for (sums, values) in inlined::zip(chunks, row.as_chunks().0) {
        add_scaled(sums, factor, values);
    }
}
