//! The `planes` network in the form that plays: integers up to the second layer, and then floats.
//!
//! The positions that a search scores in turn have most of their inputs in common. So the first
//! layer's sums are kept, one set for each bucket and side to move, and only the inputs that have
//! changed are added or taken away. Wrapping integers make that exact, whatever was scored before.

use super::{
    GENES, INPUT_BIASES, INPUTS, LINEAR_WEIGHTS, PRODUCTS, RANK_WEIGHTS, STAGE_BIASES, STAGES,
    SUMS, UNIT_BIASES, UNIT_WEIGHTS, UNITS,
    inputs::{InputSet, STEP_KINDS, View},
    output_weights, rows,
};
use crate::{
    core::{
        eval::{
            Evaluator, Score, ScoreCache,
            kernel::{Aligned, array, dot, relu, scaled, whole},
            tuples::Pieces,
        },
        game::Game,
        inlined, simd,
    },
    games::draughts::rules::{Draughts, Move},
};
use std::sync::Arc;

/// The integer that stands for a weight or a sum of 1, and the score for a log-odds of 1.
pub(super) const ONE: i16 = 1024;
/// The same for a product.
const PRODUCT_ONE: i32 = 4096;
/// The products that fill the widest vector.
const LANES: usize = 32;
/// A larger cache would push the weights out of the processor's own, and be slower.
const CACHE_SLOTS: usize = 1 << 13;

type Sums = Aligned<[i16; SUMS]>;
type Row = Aligned<[i16; PRODUCTS]>;

/// One bucket's weights, rounded.
struct Weights {
    inputs: Vec<Sums>,
    units: Vec<Row>,
    linear: Row,
    ranks: Vec<Row>,
    unit_biases: [f32; UNITS],
    /// The output's weights and bias at each stage.
    outputs: [([f32; UNITS], f32); STAGES],
}

/// The first layer's sums for some inputs.
#[derive(Clone, Copy)]
struct Accumulator {
    inputs: InputSet,
    sums: Sums,
}

/// Scores positions with one genome's weights. Clones share them.
#[derive(Clone)]
pub(crate) struct PlaneEvaluator {
    /// Like the accumulators, these are by bucket.
    weights: Arc<[Weights]>,
    accumulators: Vec<[Accumulator; 2]>,
    /// The last board that was read, and its products. A search often ranks the moves of the
    /// position that it has just scored.
    view: Option<View>,
    products: Row,
    cache: ScoreCache<CACHE_SLOTS>,
}

fn rounded<const N: usize>(genes: &[f32; N]) -> Aligned<[i16; N]> {
    Aligned(scaled(genes, ONE.into()))
}

impl Weights {
    fn new(genes: &[f32]) -> Self {
        let matrix = |start, count| rows(genes, start)[..count].iter().map(rounded).collect();
        let output = |stage| (output_weights(genes, stage), genes[STAGE_BIASES + stage]);
        Self {
            inputs: rows(genes, 0)[..INPUTS].iter().map(rounded).collect(),
            units: matrix(UNIT_WEIGHTS, UNITS),
            linear: rounded(&array(&genes[LINEAR_WEIGHTS..])),
            ranks: matrix(RANK_WEIGHTS, STEP_KINDS),
            unit_biases: array(&genes[UNIT_BIASES..]),
            outputs: std::array::from_fn(output),
        }
    }
}

impl Accumulator {
    /// Adds the row of each input that has been set, and takes away that of each one cleared.
    ///
    /// A row is read as soon as its change is found, so that the search for the next change goes on
    /// while the row comes from memory.
    #[inline(always)]
    fn update(&mut self, inputs: InputSet, weights: &[Sums]) {
        // A copy can stay in registers.
        let mut sums = self.sums.0;
        inputs.visit_changes(
            self.inputs,
            #[inline(always)]
            |input, sign| {
                let row = &weights[input].0;
                for index in 0..SUMS {
                    sums[index] = sums[index].wrapping_add(row[index].wrapping_mul(sign));
                }
            },
        );
        self.sums.0 = sums;
        self.inputs = inputs;
    }
}

impl PlaneEvaluator {
    /// `genes` are a whole genome within its limit.
    pub(super) fn new(genes: &[f32]) -> Self {
        let empty = |genes: &[f32]| Accumulator {
            inputs: InputSet::default(),
            sums: rounded(&array(&genes[INPUT_BIASES..])),
        };
        Self {
            weights: genes.chunks(GENES).map(Weights::new).collect(),
            accumulators: genes.chunks(GENES).map(|genes| [empty(genes); 2]).collect(),
            view: None,
            products: Aligned([0; PRODUCTS]),
            cache: ScoreCache::default(),
        }
    }

    /// Brings the products up to date, by way of one side's accumulator. Returns the bucket.
    #[inline(always)]
    fn read(&mut self, view: View, side: usize) -> usize {
        let bucket = view.bucket(self.weights.len());
        if self.view.replace(view) == Some(view) {
            return bucket;
        }
        let accumulator = &mut self.accumulators[bucket][side];
        accumulator.update(view.inputs(), &self.weights[bucket].inputs);

        let sums = &accumulator.sums.0;
        for index in 0..PRODUCTS {
            self.products.0[index] = product(sums[index], sums[PRODUCTS + index]);
        }
        bucket
    }

    /// The dot product of the products and a row, with [`ONE`] × [`PRODUCT_ONE`] for 1.
    #[inline(always)]
    fn times(&self, row: &Row) -> i32 {
        // Without this the optimiser widens the products once for all rows, and narrows them again
        // for each.
        let products = std::hint::black_box(&self.products.0);
        // Only a sum that is written out adds whole vectors first, and their lanes once at the end.
        const { assert!(PRODUCTS == 8 * LANES) };
        lanes_dot(products, &row.0, 0)
            + lanes_dot(products, &row.0, 1)
            + lanes_dot(products, &row.0, 2)
            + lanes_dot(products, &row.0, 3)
            + lanes_dot(products, &row.0, 4)
            + lanes_dot(products, &row.0, 5)
            + lanes_dot(products, &row.0, 6)
            + lanes_dot(products, &row.0, 7)
    }

    /// The score of these pieces. The side only chooses the accumulator.
    #[inline(always)]
    pub(super) fn score_of(&mut self, pieces: Pieces, side: usize) -> Score {
        let view = View::of(pieces);
        let bucket = self.read(view, side);

        let weights = &self.weights[bucket];
        let mut sums = [0; UNITS];
        for (sum, row) in inlined::zip(&mut sums, &weights.units) {
            *sum = self.times(row);
        }
        let scale = 1.0 / (PRODUCT_ONE as f32 * f32::from(ONE));
        let mut units = [0.0; UNITS];
        for unit in 0..UNITS {
            units[unit] = relu(sums[unit] as f32 * scale + weights.unit_biases[unit]);
        }

        let (outputs, bias) = &weights.outputs[view.stage()];
        let output = dot(&whole(units), outputs) + bias;
        (output * f32::from(ONE)) as Score + self.times(&weights.linear) / PRODUCT_ONE
    }
}

/// One part of a dot product, [`LANES`] long. The optimiser gives so short a loop whole vectors, where
/// it would fill only half of each for one loop over all the products.
#[inline(always)]
fn lanes_dot(left: &[i16; PRODUCTS], right: &[i16; PRODUCTS], part: usize) -> i32 {
    let first = part * LANES;
    let mut sum = 0;
    for lane in 0..LANES {
        sum += i32::from(left[first + lane]) * i32::from(right[first + lane]);
    }
    sum
}

/// Two sums, each held between 0 and 1, multiplied. Taking the high half of a product is one
/// instruction, and the factors of 16 make that half [`PRODUCT_ONE`].
#[inline(always)]
fn product(left: i16, right: i16) -> i16 {
    let left = left.clamp(0, ONE) << 4;
    let right = right.clamp(0, ONE) << 4;
    ((i32::from(left) * i32::from(right)) >> 16) as i16
}

impl Evaluator<Draughts> for PlaneEvaluator {
    const RANK_IS_SCORE: bool = false;

    fn score(&mut self, position: &Draughts) -> Score {
        simd::dispatch_wide!(self.score_of(Pieces::of(position), position.side_to_move().index()))
    }

    /// The symmetric key covers just what the network reads: the board as the mover sees it.
    #[inline]
    fn score_leaf(&mut self, position: &Draughts) -> Score {
        let key = position.symmetric_key();
        self.cache.get(key).unwrap_or_else(|| {
            let score = self.score(position);
            self.cache.put(key, score);
            score
        })
    }

    /// The network ranks only steps. Captures go by how many pieces they take.
    fn rank(&mut self, position: &mut Draughts, moves: &[Move], ranks: &mut [Score]) {
        if !position.is_quiet() {
            for (mv, rank) in inlined::zip(moves, ranks) {
                *rank = mv.captures() as Score * Score::from(ONE);
            }
            return;
        }
        simd::dispatch_wide!({
            let mover = position.side_to_move();
            let view = View::of(Pieces::of(position));
            let bucket = self.read(view, mover.index());
            for (&mv, rank) in inlined::zip(moves, ranks) {
                let row = &self.weights[bucket].ranks[view.step_kind(mover, mv)];
                *rank = self.times(row) / PRODUCT_ONE;
            }
        });
    }

    fn unit(&self) -> f64 {
        ONE.into()
    }
}
