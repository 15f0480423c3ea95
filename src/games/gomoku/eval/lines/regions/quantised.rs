//! The weights as play uses them. Cells, blocks and regions are integers, so updating them move by
//! move is exact in any order. The head stays in floats, and starts afresh for every score.

use super::{
    super::{
        pattern::{PAIR_SLOTS, PATTERNS, Patterns},
        quantised::{UNIT, pair_vector},
    },
    CEILING, CELL_BIASES, CELL_POOL_SCALE, CHANNELS, HEAD, RANK_WEIGHTS, REGION_BIASES,
    REGION_CHANNELS, REGION_POOL_SCALE, REGION_SCALE, biases_with,
    blocks::Blocks,
    head::{self, Head, INPUTS, Pass, UNITS},
    offset_set,
};
use crate::{
    core::{
        eval::{
            Score,
            kernel::{Aligned, array, clamp_magnitude, round, scaled, whole},
        },
        game::Side,
        inlined,
    },
    games::gomoku::rules::Rule,
};

/// The integer that stands for a cell's sum of 1. Eight vectors and a bias then fit in an `i16`.
const SUM_UNIT: f32 = 480.0;
/// The same for an activation. It is at most 3,600, so the nine cells of a block fit in an `i16`.
const ACTIVATION_UNIT: f32 = 450.0;
/// The largest size of a rank weight, with which 64 products fit in an `i32`.
const RANK_WEIGHT_LIMIT: f32 = 1023.0;

pub(super) type Channels = [i16; CHANNELS];
pub(super) type Block = [i16; REGION_CHANNELS];

pub(super) struct Quantised {
    pub patterns: &'static Patterns,
    /// For each pair of patterns, the mover's vector plus the waiting side's.
    pub pair_vectors: Box<Aligned<[Channels; PAIR_SLOTS]>>,
    cell_biases: [f32; REGION_BIASES - CELL_BIASES],
    region_biases: Block,
    rank_weights: Channels,
    /// Turns a dot product with `rank_weights` into a score.
    rank_factor: f32,
    head: Aligned<[f32; head::GENES]>,
}

/// Half the square of a sum that is held between 0 and the ceiling. Taking the high half of a
/// product is one instruction, and the factor of 8 makes that half [`ACTIVATION_UNIT`].
#[inline(always)]
pub(super) fn activation(sum: i16) -> i16 {
    let held = sum.clamp(0, (CEILING * SUM_UNIT) as i16) << 3;
    ((i32::from(held) * i32::from(held)) >> 16) as i16
}

impl Quantised {
    /// Rounds a whole genome that is within its limits.
    #[inline(always)]
    pub(super) fn new(genes: &[f32]) -> Self {
        let patterns = &*PATTERNS;
        let vectors = genes[..CELL_BIASES].as_chunks().0;
        let mut pair_vectors = Box::new(Aligned([[0; CHANNELS]; PAIR_SLOTS]));
        for (rounded, &pair) in pair_vectors.0.iter_mut().zip(&patterns.pairs) {
            *rounded = scaled(&pair_vector(vectors, pair), SUM_UNIT);
        }

        let rank_weights = array::<CHANNELS>(&genes[RANK_WEIGHTS..]);
        let range = rank_weights
            .iter()
            .fold(1e-3, |range, weight| weight.abs().max(range));
        let rank_scale = RANK_WEIGHT_LIMIT / range;
        Self {
            patterns,
            pair_vectors,
            cell_biases: array(&genes[CELL_BIASES..]),
            region_biases: scaled(
                &array(&genes[REGION_BIASES..]),
                ACTIVATION_UNIT / REGION_SCALE,
            ),
            rank_weights: scaled(&rank_weights, rank_scale),
            rank_factor: UNIT / (rank_scale * SUM_UNIT),
            head: Aligned(array(&genes[HEAD..])),
        }
    }

    #[inline(always)]
    pub(super) fn cell_biases(&self, rule: Rule, mover: Side) -> Channels {
        scaled(
            &biases_with(&self.cell_biases, offset_set(rule, mover)),
            SUM_UNIT,
        )
    }

    /// Pools the regions, and runs the head on them and on the sum of all `cells`.
    #[inline(always)]
    pub(super) fn forward(
        &self,
        cells: &[i32; CHANNELS],
        blocks: &[Block],
        layout: Blocks,
        offsets: Option<usize>,
    ) -> Pass {
        let mut regions = [0; REGION_CHANNELS];
        layout.for_each_region(
            #[inline(always)]
            |members| {
                let [a, b, c, d] = members;
                let [a, b, c, d] = [&blocks[a], &blocks[b], &blocks[c], &blocks[d]];
                for channel in 0..REGION_CHANNELS {
                    // Blocks at opposite corners are added first, so that even a sum that saturates
                    // is the same under the board's symmetries.
                    let rising = a[channel].saturating_add(d[channel]);
                    let falling = b[channel].saturating_add(c[channel]);
                    let sum = rising.saturating_add(falling);
                    let sum = sum.saturating_add(self.region_biases[channel]);
                    regions[channel] += i32::from(sum.max(0));
                }
            },
        );

        let mut inputs = [0.0; INPUTS];
        for channel in 0..CHANNELS {
            inputs[channel] = cells[channel] as f32 * (CELL_POOL_SCALE / ACTIVATION_UNIT);
        }
        let region_factor = REGION_POOL_SCALE * REGION_SCALE / ACTIVATION_UNIT;
        for channel in 0..REGION_CHANNELS {
            inputs[CHANNELS + channel] = regions[channel] as f32 * region_factor;
        }
        Head(&self.head.0).forward(whole(inputs), offsets)
    }

    /// Ranks cells by their sums, given the head's first layer.
    #[inline(always)]
    pub(super) fn rank<'a>(
        &self,
        first: &[f32; UNITS],
        cells: impl Iterator<Item = &'a Channels>,
        ranks: &mut [Score],
    ) {
        let context = whole(scaled(&Head(&self.head.0).context(first), SUM_UNIT));
        // Copies stay in registers, as no write to a rank can change them.
        let weights = self.rank_weights;
        let factor = self.rank_factor;
        for (sums, rank) in inlined::zip(cells, ranks.iter_mut()) {
            let mut product = 0;
            for channel in 0..CHANNELS {
                let input = sums[channel].saturating_add(context[channel]).max(0);
                product += i32::from(input) * i32::from(weights[channel]);
            }
            *rank = product;
        }
        for rank in ranks {
            *rank = round(clamp_magnitude(*rank as f32 * factor, RANK_LIMIT));
        }
    }
}

/// The most that [`round`] takes. It is 256 in log-odds.
const RANK_LIMIT: f32 = (1 << 22) as f32 - 1.0;
