//! Large n-tuple networks: tables that are too big for evolution alone, and are filled by learning.
//!
//! A game names a few shapes, such as an edge or a corner block. Each image of a shape under the
//! board's symmetries is a tuple, and all images read the same table, as in Buro's Logistello. The
//! weights that the tuples select and the outputs of a few hidden units add up to the log-odds that
//! the side to move wins. Nothing is judged by hand: the input is which piece stands where.
//!
//! A `ShapeTable` decides which contents of a shape share a gene, `hidden` is the layer of units,
//! and `evaluator` scores positions in integers.

mod evaluator;
mod hidden;

use super::{Pieces, TupleBoard, figures::draw_pieces, padded_squares};
use crate::{
    Result,
    core::{
        config::Parameters,
        eval::{
            Example, Gradient, GradientSums, Model, NetworkLayout, Tensors, cross_entropy,
            figure::Drawing, tensor, vector,
        },
        game::Diagram,
        simd,
    },
};
use evaluator::{LargeLayout, LargeTupleEvaluator};
use hidden::{HiddenPass, HiddenWeights};
use std::{marker::PhantomData, sync::Arc};

/// The `network.kind` of these networks.
pub(crate) const KIND: &str = "large-tuples";

/// The score of an output of 1.
pub(super) const UNIT: f32 = 1024.0;

/// A nibble is four bits of a bitboard.
const NIBBLES: usize = 16;
const NIBBLE_VALUES: usize = 16;

/// The value of one of a bitboard's nibbles.
#[inline(always)]
fn nibble_of(board: u64, nibble: usize) -> usize {
    (board >> (4 * nibble)) as usize % NIBBLE_VALUES
}

/// The values of a bit's nibble in which that bit is set.
fn values_with(bit: usize) -> impl Iterator<Item = usize> {
    (0..NIBBLE_VALUES).filter(move |value| value >> (bit % 4) & 1 == 1)
}

/// Whether a square can ever hold this piece, which is numbered as in [`Shape`].
fn can_hold<G: TupleBoard>(square: u8, piece: i32) -> bool {
    let squares = match piece {
        1 => G::REACHABLE,
        -1 => G::from_other_side(G::REACHABLE),
        _ => u64::MAX,
    };
    squares >> square & 1 == 1
}

/// Squares whose contents select one weight. They may have at most 65,536 contents.
///
/// A square holds 0 if it is empty, 1 for an own piece and 2 for an own king. The opponent's are
/// -1 and -2.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub squares: Vec<u8>,
    /// If not, it reads a king's square as empty.
    pub sees_kings: bool,
}

impl Shape {
    /// The number of things that it can see on one square.
    fn states(&self) -> usize {
        if self.sees_kings { 5 } else { 3 }
    }

    /// What a piece on the square at this place counts for in the number of the contents.
    fn place_value(&self, place: usize) -> usize {
        self.states().pow(place as u32)
    }

    /// The number of different contents.
    fn contents(&self) -> usize {
        self.place_value(self.squares.len())
    }
}

/// What every phase of one shape has in common: the tuples that read its table, and the gene behind
/// each entry.
///
/// An entry's number is the shape's contents, read as digits from the first square upwards. A
/// digit is the piece on the square, shifted so that the lowest piece is 0.
#[derive(Debug)]
struct ShapeTable {
    pub shape: Shape,
    /// The shape's squares under each symmetry that puts it somewhere new.
    pub tuples: Vec<Vec<u8>>,
    /// The gene of each entry, counted from the first gene of the phase.
    pub genes: Vec<u16>,
    /// The number of genes in one phase.
    pub gene_count: usize,
}

impl ShapeTable {
    fn new<G: TupleBoard>(shape: Shape) -> Self {
        let mut tuples: Vec<Vec<u8>> = Vec::new();
        let mut reorderings = Vec::new();
        for symmetry in 0..G::symmetries(0).count() {
            let mapped = |square: &u8| G::symmetries(1 << square).nth(symmetry);
            let bits = shape.squares.iter().filter_map(mapped);
            let image: Vec<u8> = bits.map(|bit| bit.trailing_zeros() as u8).collect();
            reorderings.extend(places_in(&shape.squares, &image));
            let is_known = |tuple: &Vec<u8>| places_in(tuple, &image).is_some();
            if !tuples.iter().any(is_known) {
                tuples.push(image);
            }
        }

        // A symmetry may map the shape onto itself, as a mirror does a row. Contents that such a
        // reordering maps together share the gene of the lowest of them.
        let mut genes = Vec::new();
        let mut gene_count = 0;
        let states = shape.states();
        let empty = (states / 2) as i32;
        let mut digits = vec![0; shape.squares.len()];
        for entry in 0..shape.contents() {
            let mut rest = entry;
            for digit in &mut digits {
                (rest, *digit) = (rest / states, rest % states);
            }
            let reordered = |places: &Vec<usize>| {
                let from_highest = places.iter().rev();
                from_highest.fold(0, |number, &place| number * states + digits[place])
            };
            let lowest = reorderings.iter().map(reordered).min().unwrap_or(entry);
            let mut pieces = shape.squares.iter().zip(&digits);
            let can_occur =
                pieces.all(|(&square, &digit)| can_hold::<G>(square, digit as i32 - empty));

            let gene = if !can_occur {
                // No position reads this entry, so it needs no gene of its own.
                0
            } else if lowest < entry {
                genes[lowest]
            } else {
                gene_count += 1;
                (gene_count - 1) as u16
            };
            genes.push(gene);
        }
        Self {
            shape,
            tuples,
            genes,
            gene_count,
        }
    }
}

/// Where each square of `image` lies in `squares`, if all of them do.
fn places_in(squares: &[u8], image: &[u8]) -> Option<Vec<usize>> {
    image
        .iter()
        .map(|square| squares.iter().position(|known| known == square))
        .collect()
}

/// The shape of a large tuple network.
#[derive(Clone, Debug)]
pub(crate) struct LargeTupleNetwork<G> {
    pub(super) layout: Arc<LargeLayout>,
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
    type Evaluator = LargeTupleEvaluator;

    fn gene_count(&self) -> usize {
        self.layout.gene_count()
    }

    fn compile(&self, genes: &[f32]) -> LargeTupleEvaluator {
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
        let evaluator = self.compile(genes);
        let mut squares = Vec::new();
        let mut states = Vec::new();
        for (table, _) in &layout.tables {
            squares.extend(table.tuples.iter().map(Vec::as_slice));
            states.resize(squares.len(), table.shape.states() as f32);
        }
        let start = |[stage, tuple]: [usize; 2]| layout.starts[stage].weights[tuple] as f32;
        let weight = |[entry]: [usize; 1]| f32::from(evaluator.weights[entry]) / UNIT;

        let mut tensors = vec![
            ("tuple_squares", padded_squares(&squares)),
            ("tuple_states", vector(&states)),
            ("table_starts", tensor([G::STAGES, squares.len()], &start)),
            ("table_weights", tensor([layout.weight_count], &weight)),
        ];
        tensors.extend(evaluator.hidden.tensors::<G>());
        tensors
    }

    fn figures(&self, genes: &[f32], board: &Diagram) -> Option<Drawing> {
        let evaluator = self.compile(genes);
        let worth = |view, stage| evaluator.sum(view, stage);
        Some(draw_pieces::<G>(board, G::HAS_KINGS, &worth, UNIT))
    }
}

/// The tables start this much smaller than the other genes. An entry that is seldom seen keeps its
/// first value, which is only noise.
const FIRST_TABLE_SCALE: f32 = 0.1;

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
        view.encode(features);
        features.push(G::stage(position) as u16);

        let entries = simd::dispatch!(self.layout.entries(view));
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
        simd::dispatch!({
            for example in examples {
                total_loss += self.add_example(genes, example, &mut hidden, sums);
            }
        });
        for (gene, sum) in (first_hidden..).zip(hidden.sums) {
            if sum != 0.0 {
                sums.add(gene, sum);
            }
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
        let Some((view, [stage, offsets @ ..])) = Pieces::decode(example.features) else {
            return 0.0;
        };
        let stage = usize::from(*stage);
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
