//! The loss of the `regions` network and its gradient, by backpropagation in floats.
//!
//! The loss of a position is the cross-entropy of its value, plus a share of the cross-entropy
//! between the search's choice and the softmax of the candidate cells' ranks.
//!
//! A position's features are little more than its stones, so that a replay buffer can hold millions.
//! Its patterns are found again each time that it is learned.

use super::{
    super::{
        VECTORS,
        features::{CellVectors, MAX_CELLS},
        gradient::checked,
    },
    CEILING, CELL_BIASES, CELL_POOL_SCALE, CHANNELS, GENES, HEAD, RANK_WEIGHTS, REGION_BIASES,
    REGION_CHANNELS, REGION_POOL_SCALE, REGION_SCALE, RegionNetwork, add_to_biases, biases_with,
    blocks::{Blocks, MOST_BLOCKS},
    constrain,
    head::{self, Head, INPUTS, keep_active},
    offset_set,
};
use crate::{
    core::{
        eval::{
            Example, Gradient, GradientSums, cross_entropy,
            kernel::{Aligned, add, add_scaled, array, dot, rectified, relu, softmax_loss, whole},
        },
        game::{Game, Side},
        inlined, simd,
    },
    games::gomoku::rules::{Cell, Gomoku, Rule},
};

/// The weight of the ranking's loss beside the value's.
pub(super) const RANK_LOSS_WEIGHT: f32 = 0.25;
/// Below this chance every move loses, so the search's choice teaches nothing.
const HOPELESS: f32 = 0.01;

/// The share of the learning rate for all but the pattern vectors, which are rarer and need larger
/// steps.
const HEAD_RATE_FACTOR: f32 = 0.3;
/// What a learning run multiplies the random pattern vectors and rank weights by.
const INITIAL_PATTERN_SCALE: f32 = 0.2;
const INITIAL_RANK_SCALE: f32 = 0.1;

const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];

impl Gradient<Gomoku> for RegionNetwork {
    /// The board's size, its rule, the chosen move, and then the stones.
    fn encode(&self, position: &Gomoku, best: Cell, features: &mut Vec<u16>) {
        let rule = RULES.iter().position(|&rule| rule == position.rule());
        features.extend([position.size() as u16, rule.unwrap_or(0) as u16]);
        features.push(write_stone((best, position.side_to_move())));
        features.extend(position.stones().map(write_stone));
    }

    fn accumulate(&self, genes: &[f32], examples: &[Example<'_>], sums: &mut GradientSums) -> f32 {
        let (Some(genes), Some(sums)) = (genes.first_chunk(), sums.all().first_chunk_mut()) else {
            return 0.0;
        };
        let mut learner = Backpropagation {
            genes,
            sums,
            cells: Vec::new(),
            ranks: Aligned([0.0; MAX_CELLS]),
        };
        let mut loss = 0.0;
        for example in examples {
            if let Some((position, best)) = decode(example.features) {
                loss += simd::dispatch_wide!(learner.learn(&position, best, example.target));
            }
        }
        loss
    }

    fn initialise(&self, genes: &mut [f32]) {
        let Some((body, head)) = genes.split_at_mut_checked(HEAD) else {
            return;
        };
        for (gene, value) in body.iter_mut().enumerate() {
            *value *= match gene {
                ..CELL_BIASES => INITIAL_PATTERN_SCALE,
                CELL_BIASES..RANK_WEIGHTS => 0.0,
                _ => INITIAL_RANK_SCALE,
            };
        }
        head::initialise(head);
    }

    fn rate_factor(&self, gene: usize) -> f32 {
        if gene < CELL_BIASES {
            1.0
        } else {
            HEAD_RATE_FACTOR
        }
    }

    fn constrain(&self, genes: &mut [f32]) {
        if genes.len() >= GENES {
            constrain(genes);
        }
    }
}

fn write_stone((cell, side): (Cell, Side)) -> u16 {
    (cell.row() << 8 | cell.column() << 1 | side.index()) as u16
}

fn read_stone(number: u16) -> Option<(Cell, Side)> {
    let [low, row] = number.to_le_bytes();
    Some((Cell::new(low >> 1, row)?, Side::BOTH[usize::from(low & 1)]))
}

/// The position and its chosen move, unless the features are not of this network.
fn decode(features: &[u16]) -> Option<(Gomoku, Cell)> {
    let (&[size, rule, chosen], stones) = features.split_first_chunk()?;
    let (best, mover) = read_stone(chosen)?;
    let stones: Option<Vec<_>> = stones.iter().copied().map(read_stone).collect();
    let empty = Gomoku::new(size as u8, *RULES.get(usize::from(rule))?).ok()?;
    let position = empty.with_stones(&stones?, mover).ok()?;
    position.check(best).ok()?;
    Some((position, best))
}

/// An empty cell in the forward pass.
#[repr(C, align(64))]
struct CellPass {
    sums: [f32; CHANNELS],
    cell: Cell,
    block: usize,
}

/// The genes, the sums of their gradient, and working memory for one position.
struct Backpropagation<'a> {
    genes: &'a [f32; GENES],
    sums: &'a mut [f32; GENES],
    /// The candidates, and then the other cells that have a pattern.
    cells: Vec<CellPass>,
    /// Each candidate's rank, and later the loss's derivative with respect to it.
    ranks: Aligned<[f32; MAX_CELLS]>,
}

type BlockSums = [[f32; REGION_CHANNELS]; MOST_BLOCKS];

impl Backpropagation<'_> {
    /// Adds one position's gradient and returns its loss.
    #[inline(always)]
    fn learn(&mut self, position: &Gomoku, best: Cell, target: f32) -> f32 {
        let Some(head) = self.genes.last_chunk().map(Head) else {
            return 0.0;
        };
        let layout = Blocks::of(position.size());
        let offsets = offset_set(position.rule(), position.side_to_move());
        let vectors = CellVectors::of(position);
        let (cells, mut candidates) = list_cells(position, best, &vectors);
        if target < HOPELESS {
            candidates = 0;
        }

        let mut blocks = [[0.0; REGION_CHANNELS]; MOST_BLOCKS];
        let cell_pool = self.forward_cells(&cells, &vectors, layout, offsets, &mut blocks);
        let mut region_pool = [0.0; REGION_CHANNELS];
        layout.for_each_region(
            #[inline(always)]
            |members| {
                add_scaled(
                    &mut region_pool,
                    REGION_POOL_SCALE,
                    &self.region(&blocks, members),
                )
            },
        );
        let mut inputs = [0.0; INPUTS];
        inlined::copy(&mut inputs, &cell_pool);
        inlined::copy(&mut inputs[CHANNELS..], &region_pool);
        let pass = head.forward(inputs, offsets);
        let context = head.context(&pass.first);

        let (value_loss, value_error) = cross_entropy(pass.value, target);
        let (rank_loss, context_errors) = self.learn_ranks(candidates, &context);
        let errors = head.backward(&pass, value_error, &context_errors, &mut self.sums[HEAD..]);
        let block_errors = self.backward_regions(&blocks, layout, &array(&errors[CHANNELS..]));
        let from_above = (&array(&errors), &block_errors, &context);
        self.backward_cells(&vectors, candidates, from_above, offsets);
        value_loss + RANK_LOSS_WEIGHT * rank_loss
    }

    /// Computes the cells' sums, adds their activations to their blocks, and returns their pool.
    #[inline(always)]
    fn forward_cells(
        &mut self,
        cells: &[Cell],
        vectors: &CellVectors,
        layout: Blocks,
        offsets: Option<usize>,
        blocks: &mut BlockSums,
    ) -> [f32; CHANNELS] {
        let weights = &self.genes.as_chunks().0[..VECTORS];
        let biases = biases_with(&self.genes[CELL_BIASES..], offsets);
        let mut pool = [0.0; CHANNELS];
        self.cells.clear();
        for &cell in cells {
            let mut sums = biases;
            for &index in vectors.at(cell) {
                add(&mut sums, &weights[checked(index)]);
            }
            let block = layout.of_cell(cell);
            self.cells.push(CellPass { sums, cell, block });

            let mut activations = [0.0; CHANNELS];
            for channel in 0..CHANNELS {
                let held = relu(if sums[channel] < CEILING {
                    sums[channel]
                } else {
                    CEILING
                });
                activations[channel] = 0.5 * held * held;
            }
            add_scaled(&mut pool, CELL_POOL_SCALE, &activations);
            let block = &mut blocks[block];
            for channel in 0..REGION_CHANNELS {
                block[channel] += activations[channel] - activations[REGION_CHANNELS + channel];
            }
        }
        whole(pool)
    }

    /// The outputs of the region that has these blocks.
    #[inline(always)]
    fn region(&self, blocks: &BlockSums, members: [usize; 4]) -> [f32; REGION_CHANNELS] {
        let mut sums = array(&self.genes[REGION_BIASES..]);
        for block in members {
            add_scaled(&mut sums, REGION_SCALE, &blocks[block]);
        }
        rectified(sums)
    }

    /// Ranks the first cells, of which the very first was chosen, and adds the gradient of the rank
    /// weights. Returns the ranking's loss, and the weighted derivative with respect to the context.
    #[inline(always)]
    fn learn_ranks(&mut self, count: usize, context: &[f32; CHANNELS]) -> (f32, [f32; CHANNELS]) {
        let mut context_errors = [0.0; CHANNELS];
        if count == 0 {
            return (0.0, context_errors);
        }
        let weights = array(&self.genes[RANK_WEIGHTS..]);
        let candidates = &self.cells[..count];
        for (rank, cell) in inlined::zip(&mut self.ranks.0, candidates) {
            *rank = dot(&rank_inputs(cell, context), &weights);
        }
        let loss = softmax_loss(&mut self.ranks.0, count, 0, RANK_LOSS_WEIGHT);

        let mut weight_errors = [0.0; CHANNELS];
        for (&error, cell) in inlined::zip(&self.ranks.0, candidates) {
            add_scaled(&mut weight_errors, error, &rank_inputs(cell, context));
            add(
                &mut context_errors,
                &rank_errors(cell, context, &weights, error),
            );
        }
        add_to_biases(&mut self.sums[RANK_WEIGHTS..], None, &weight_errors);
        (loss, whole(context_errors))
    }

    /// Carries the errors of the regions' pool back to the blocks.
    #[inline(always)]
    fn backward_regions(
        &mut self,
        blocks: &BlockSums,
        layout: Blocks,
        pool_errors: &[f32; REGION_CHANNELS],
    ) -> BlockSums {
        let mut block_errors = [[0.0; REGION_CHANNELS]; MOST_BLOCKS];
        let mut bias_errors = [0.0; REGION_CHANNELS];
        layout.for_each_region(
            #[inline(always)]
            |members| {
                let mut errors = [0.0; REGION_CHANNELS];
                add_scaled(&mut errors, REGION_POOL_SCALE, pool_errors);
                keep_active(&mut errors, &self.region(blocks, members));
                add(&mut bias_errors, &errors);
                for block in members {
                    add_scaled(&mut block_errors[block], REGION_SCALE, &errors);
                }
            },
        );
        add_to_biases(&mut self.sums[REGION_BIASES..], None, &bias_errors);
        block_errors
    }

    /// Carries the errors of the cells' pool, the blocks and the ranks back to the pattern vectors.
    #[inline(always)]
    fn backward_cells(
        &mut self,
        vectors: &CellVectors,
        candidates: usize,
        (pool_errors, block_errors, context): (&[f32; CHANNELS], &BlockSums, &[f32; CHANNELS]),
        offsets: Option<usize>,
    ) {
        let rank_weights = array(&self.genes[RANK_WEIGHTS..]);
        let vector_sums = &mut self.sums.as_chunks_mut().0[..VECTORS];
        let mut bias_errors = [0.0; CHANNELS];
        for (number, cell) in self.cells.iter().enumerate() {
            let block = &block_errors[cell.block];
            let mut errors = [0.0; CHANNELS];
            for channel in 0..REGION_CHANNELS {
                errors[channel] = block[channel];
                errors[REGION_CHANNELS + channel] = -block[channel];
            }
            add_scaled(&mut errors, CELL_POOL_SCALE, pool_errors);
            for (error, &sum) in inlined::zip(&mut errors, &cell.sums) {
                let slope = if sum < CEILING { relu(sum) } else { 0.0 };
                *error *= slope;
            }
            if number < candidates {
                add(
                    &mut errors,
                    &rank_errors(cell, context, &rank_weights, self.ranks.0[number]),
                );
            }

            add(&mut bias_errors, &errors);
            for &index in vectors.at(cell.cell) {
                add(&mut vector_sums[checked(index)], &errors);
            }
        }
        add_to_biases(&mut self.sums[CELL_BIASES..], offsets, &bias_errors);
    }
}

/// The chosen move, the other candidates, and the other empty cells that have a pattern. The number
/// is that of the first two kinds together.
#[inline(always)]
fn list_cells(position: &Gomoku, best: Cell, vectors: &CellVectors) -> (Vec<Cell>, usize) {
    let mut cells = Vec::with_capacity(MAX_CELLS);
    position.candidates(&mut cells);
    cells.retain(|&cell| cell != best);
    cells.insert(0, best);
    let candidates = cells.len();

    let mut is_listed = [false; Cell::SLOTS];
    for cell in &cells {
        is_listed[cell.slot()] = true;
    }
    for row in 0..position.size() {
        for column in position.line(row).empties() {
            let cell = Cell::at(column, row);
            if !is_listed[cell.slot()] && !vectors.at(cell).is_empty() {
                cells.push(cell);
            }
        }
    }
    (cells, candidates)
}

/// What the rank weights read of a cell.
#[inline(always)]
fn rank_inputs(cell: &CellPass, context: &[f32; CHANNELS]) -> [f32; CHANNELS] {
    let mut inputs = [0.0; CHANNELS];
    for channel in 0..CHANNELS {
        inputs[channel] = relu(cell.sums[channel] + context[channel]);
    }
    inputs
}

/// Carries the error of a cell's rank back to its sums, which is also to the context.
#[inline(always)]
fn rank_errors(
    cell: &CellPass,
    context: &[f32; CHANNELS],
    weights: &[f32; CHANNELS],
    error: f32,
) -> [f32; CHANNELS] {
    let mut errors = [0.0; CHANNELS];
    add_scaled(&mut errors, error, weights);
    keep_active(&mut errors, &rank_inputs(cell, context));
    errors
}
