//! Large n-tuple networks: tables that are too big for evolution alone, and are filled by learning.
//!
//! A game names a few shapes, such as an edge or a corner block. Each image of a shape under the
//! board's symmetries is a tuple, and all images read the same table, as in Buro's Logistello. The
//! weights that the tuples select and the outputs of a few hidden units add up to the log-odds that
//! the side to move wins. Nothing is judged by hand: the input is which piece stands where.
//!
//! `board` decides which contents of a shape share a gene, `hidden` is the layer of units, and
//! `evaluator` scores positions in integers.

mod board;
mod evaluator;
mod hidden;
#[cfg(test)]
pub(crate) mod properties;

pub(crate) use board::Shape;

use super::{TupleBoard, padded_squares};
use crate::{
    Result,
    core::{
        config::Parameters,
        eval::{
            Example, Gradient, GradientSums, Model, NetworkLayout, Tensors, cross_entropy,
            figure::{Arrangement, Drawing, Figure, HeatMap, colour_scale},
        },
        game::{Diagram, Game, squares},
        random::mix,
        simd,
    },
};
use board::{Pieces, is_played_on};
use evaluator::{LargeLayout, LargeTupleEvaluator};
use hidden::{HiddenPass, HiddenWeights};
use ndarray::{Array1, Array2};
use std::{marker::PhantomData, sync::Arc};

/// The `network.kind` of these networks.
pub(crate) const KIND: &str = "large-tuples";

/// The score of an output of 1.
const UNIT: f32 = 1024.0;

/// The shape of a large tuple network.
#[derive(Clone, Debug)]
pub(crate) struct LargeTupleNetwork<G> {
    layout: Arc<LargeLayout>,
    game: PhantomData<G>,
}

impl<G: TupleBoard> LargeTupleNetwork<G> {
    /// A network whose largest tables have this many phases, with at least so many hidden units.
    pub(crate) fn new(phases: usize, hidden_units: usize) -> Self {
        Self {
            layout: Arc::new(LargeLayout::new::<G>(phases, hidden_units)),
            game: PhantomData,
        }
    }

    /// The network that the `network.*` keys describe.
    pub(crate) fn from_parameters(parameters: &Parameters) -> Result<Self> {
        let phases = parameters.count("network.phases")?;
        let network = Self::new(phases, parameters.count("network.hidden")?);
        parameters.note_rounding("network.hidden", network.layout.hidden.units());
        Ok(network)
    }
}

impl<G: TupleBoard> Model<G> for LargeTupleNetwork<G> {
    type Evaluator = LargeTupleEvaluator<G>;

    fn gene_count(&self) -> usize {
        self.layout.gene_count()
    }

    fn compile(&self, genes: &[f32]) -> LargeTupleEvaluator<G> {
        LargeTupleEvaluator::new(self.layout.clone(), genes)
    }

    fn evaluator_bytes(&self) -> usize {
        self.layout.weight_count * size_of::<i16>() + HiddenWeights::bytes(&self.layout.hidden)
    }

    fn gradient(&self) -> Option<Box<dyn Gradient<G>>> {
        Some(Box::new(self.clone()))
    }
}

impl<G: TupleBoard> NetworkLayout for LargeTupleNetwork<G> {
    fn layers(&self) -> Vec<usize> {
        vec![self.layout.tuple_count() + self.layout.hidden.units(), 1]
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        let layout = &self.layout;
        let squares: Vec<&[u8]> = layout.tuples().map(|(_, squares)| squares).collect();
        let states: Array1<f32> = layout
            .tuples()
            .map(|(table, _)| table.shape.states() as f32)
            .collect();
        let starts = Array2::from_shape_fn((G::STAGES, squares.len()), |(stage, tuple)| {
            layout.starts[stage].weights[tuple] as f32
        });
        let evaluator = self.compile(genes);
        let weights: Array1<f32> = evaluator
            .weights
            .iter()
            .map(|&weight| f32::from(weight) / UNIT)
            .collect();

        let mut tensors = vec![
            ("tuple_squares", padded_squares(&squares).into_dyn()),
            ("tuple_states", states.into_dyn()),
            ("table_starts", starts.into_dyn()),
            ("table_weights", weights.into_dyn()),
        ];
        tensors.extend(evaluator.hidden.tensors::<G>());
        tensors
    }

    fn figures(&self, genes: &[f32], board: &Diagram) -> Option<Drawing> {
        Some(draw(&self.compile(genes), board))
    }
}

/// The tables start this much smaller than the other genes. An entry that is seldom seen keeps its
/// first value, which is only noise.
const FIRST_TABLE_SCALE: f32 = 0.1;

/// The numbers that come before the tuples' in an encoded position.
const HEADER: usize = 9;

/// The tables add one gene for each tuple to the output, so each of those genes has the derivative
/// of the output itself, and no other gene of theirs has any. The hidden layer works out its own.
impl<G: TupleBoard> Gradient<G> for LargeTupleNetwork<G> {
    /// The two bitboards in quarters, the stage, and then each tuple's gene, counted from the first
    /// gene of its phase.
    ///
    /// A position that is not quiet gives nothing and is not learned. No search scores it, and half
    /// of an exchange would teach that a piece is worth little.
    fn encode(&self, position: &G, _best: G::Move, features: &mut Vec<u16>) {
        if !position.is_quiet() {
            return;
        }
        let view = Pieces::of(position);
        for board in [view.own, view.other] {
            features.extend([0, 16, 32, 48].map(|shift| (board >> shift) as u16));
        }
        features.push(G::stage(position) as u16);

        let entries = simd::dispatch(
            #[inline(always)]
            || self.layout.entries(view),
        );
        let mut rest = entries.0.as_slice();
        for (table, _) in &self.layout.tables {
            let (own, later) = rest.split_at(table.tuples.len());
            features.extend(own.iter().map(|&entry| table.genes[usize::from(entry)]));
            rest = later;
        }
    }

    fn accumulate(&self, genes: &[f32], examples: &[Example<'_>], sums: &mut GradientSums) -> f32 {
        bring_into_cache(examples);
        let first_hidden = self.layout.table_genes;
        let mut hidden = HiddenPass::new(&self.layout.hidden, &genes[first_hidden..]);
        let mut total_loss = 0.0;
        simd::dispatch(
            #[inline(always)]
            || {
                for example in examples {
                    total_loss += self.add_example(genes, example, &mut hidden, sums);
                }
            },
        );
        for (gene, sum) in hidden.sums() {
            sums.add(first_hidden + gene, sum);
        }
        total_loss
    }

    fn initialise(&self, genes: &mut [f32]) {
        let (tables, hidden) = genes.split_at_mut(self.layout.table_genes);
        for gene in tables {
            *gene *= FIRST_TABLE_SCALE;
        }
        self.layout.hidden.initialise(hidden);
    }

    fn constrain(&self, genes: &mut [f32]) {
        let hidden = &mut genes[self.layout.table_genes..];
        self.layout.hidden.constrain(hidden);
    }
}

impl<G> LargeTupleNetwork<G> {
    /// Adds one example's gradient, and returns its loss.
    #[inline(always)]
    fn add_example(
        &self,
        genes: &[f32],
        example: &Example<'_>,
        hidden: &mut HiddenPass<'_>,
        sums: &mut GradientSums,
    ) -> f32 {
        let Some((header, offsets)) = example.features.split_first_chunk::<HEADER>() else {
            return 0.0;
        };
        let view = Pieces {
            own: join_quarters(&header[..4]),
            other: join_quarters(&header[4..8]),
        };
        let stage = usize::from(header[8]);
        let starts = self.layout.starts[stage].genes.iter();
        let selected = starts
            .zip(offsets)
            .map(|(&start, &offset)| start as usize + usize::from(offset));

        let tables: f32 = selected.clone().map(|gene| genes[gene]).sum();
        let (loss, slope) = cross_entropy(tables + hidden.forward(view, stage), example.target);
        for gene in selected {
            sums.add(gene, slope);
        }
        hidden.backward(slope);
        loss
    }
}

/// A bitboard from its quarters, the lowest first.
#[inline(always)]
fn join_quarters(quarters: &[u16]) -> u64 {
    let from_highest = quarters.iter().rev();
    from_highest.fold(0, |board, &quarter| (board << 16) | u64::from(quarter))
}

/// Examples lie all over the replay buffer. Reading a little of each in one tight loop lets the
/// processor wait for many at once.
fn bring_into_cache(examples: &[Example<'_>]) {
    let mut read = 0;
    for &Example { features, .. } in examples {
        for index in [0, features.len() / 2, features.len().wrapping_sub(1)] {
            read ^= features.get(index).unwrap_or(&0);
        }
    }
    std::hint::black_box(read);
}

const SAMPLE_GAMES: u64 = 100;
/// The parts of a game, each a third of its stages.
const PARTS: [&str; 3] = ["opening", "middle game", "ending"];

/// The scores that were lost with the piece at one bit of a [`Pieces`].
#[derive(Clone, Copy, Default)]
struct Losses {
    sum: i64,
    count: u32,
}

/// Draws what a large tuple network thinks a piece is worth on each square.
///
/// A single weight means little, because many tuples overlap on a square. So the worth is measured:
/// the positions of some random games are scored with each own piece and without it.
fn draw<G: TupleBoard>(evaluator: &LargeTupleEvaluator<G>, board: &Diagram) -> Drawing {
    let losses = measure(evaluator);
    let mut maps = Vec::new();
    let kinds: &[bool] = if G::HAS_KINGS {
        &[false, true]
    } else {
        &[false]
    };
    for &is_king in kinds {
        let piece = if is_king { "a king" } else { "a piece" };
        for (part, losses) in PARTS.iter().zip(&losses) {
            let values = mean_losses::<G>(losses, is_king, board);
            maps.push((format!("{piece} in the {part}"), values));
        }
    }

    let all_values = maps.iter().flat_map(|(_, values)| values);
    let scale = colour_scale(all_values.map(|&(_, value)| value));
    let figures = maps
        .into_iter()
        .filter(|(_, values)| !values.is_empty())
        .map(|(caption, values)| {
            Figure::HeatMap(HeatMap {
                caption,
                size: board.size,
                values,
                scale,
                shows_numbers: true,
            })
        });

    let fate = if G::PIECES_CHANGE_SIDES {
        "were the opponent's"
    } else {
        "were taken off the board"
    };
    Drawing {
        note: format!(
            "What the side to move would lose, in log-odds of winning, if its piece on each square \
             {fate}: the mean over {SAMPLE_GAMES} random games. Blue is positive, orange negative, \
             and the deepest colour is ±{scale:.2}."
        ),
        arrangement: Arrangement::SideBySide,
        figures: figures.collect(),
    }
}

/// The losses for each part of the game and each bit.
fn measure<G: TupleBoard>(evaluator: &LargeTupleEvaluator<G>) -> [[Losses; 64]; PARTS.len()] {
    let mut losses = [[Losses::default(); 64]; PARTS.len()];
    for position in (0..SAMPLE_GAMES).flat_map(random_game::<G>) {
        let view = Pieces::of(&position);
        let stage = G::stage(&position);
        let score = evaluator.sum(view, stage);
        for bit in squares(view.own) {
            let mut without = view;
            without.own ^= 1 << bit;
            if G::PIECES_CHANGE_SIDES {
                without.other ^= 1 << bit;
            }
            let losses = &mut losses[stage * PARTS.len() / G::STAGES][usize::from(bit)];
            losses.sum += i64::from(score - evaluator.sum(without, stage));
            losses.count += 1;
        }
    }
    losses
}

/// The diagram's cells on which such a piece was seen, each with its mean loss.
fn mean_losses<G: TupleBoard>(
    losses: &[Losses; 64],
    is_king: bool,
    board: &Diagram,
) -> Vec<(usize, f32)> {
    let mut values = Vec::new();
    for square in 0..64 {
        let column = usize::from(square % 8);
        let row = usize::from(square / 8);
        let bit = if is_king {
            Pieces::king_bit(square)
        } else {
            square
        };
        let Losses { sum, count } = losses[usize::from(bit)];
        if is_played_on::<G>(square) && count > 0 {
            values.push((board.cell(column, row), sum as f32 / count as f32 / UNIT));
        }
    }
    values
}

/// The unfinished positions of a game of random moves.
fn random_game<G: Game + Default>(mut seed: u64) -> Vec<G> {
    let mut positions = Vec::new();
    let mut position = G::default();
    let mut moves = Vec::new();
    while position.outcome().is_none() {
        positions.push(position.clone());
        moves.clear();
        position.legal_moves(&mut moves);
        seed = mix(seed);
        position.play_unchecked(moves[(seed % moves.len() as u64) as usize]);
    }
    positions
}
