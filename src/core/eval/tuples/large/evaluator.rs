//! A large tuple network in the form that plays, and the layout in which each tuple finds its weight
//! and its gene. Every genome of a network shares that layout.
//!
//! A tuple's entry is a sum over the pieces: the entry of an empty board, plus a stride for each
//! own piece, minus the same stride for each opposing one. The strides of four squares at a time
//! are added up in advance, for all tuples side by side. Reading a board is then 32 vector
//! additions with no branch, which costs no more than updating the entries move by move.

use super::{
    NIBBLE_VALUES, NIBBLES, ShapeTable, UNIT,
    hidden::{HiddenLayer, HiddenWeights},
    nibble_of, values_with,
};
use crate::core::{
    eval::{
        Evaluator, Score,
        kernel::{clamp_magnitude, round},
        sanitize_genes,
        tuples::{Pieces, TupleBoard},
    },
    simd,
};
use std::sync::Arc;

/// The most tuples that a network may have: three AVX2 vectors of 16-bit entries.
const MOST_TUPLES: usize = 48;

/// A small table fills with few games, so it is given as many phases as fit in this many entries.
const ENTRIES_OF_A_SMALL_SHAPE: usize = 4096;

/// A number for each tuple.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct Entries(pub [u16; MOST_TUPLES]);

/// Where each tuple's table begins at one stage of the game.
#[derive(Debug, Default)]
pub(super) struct Starts {
    /// Among an evaluator's weights.
    pub weights: Vec<u32>,
    /// Among the genes.
    pub genes: Vec<u32>,
}

/// The tables of a network. Both genes and weights run shape by shape, and within a shape phase by
/// phase. The genes of the hidden layer come last.
#[derive(Debug)]
pub(crate) struct LargeLayout {
    /// Each shape's table, with its number of phases.
    pub(super) tables: Vec<(ShapeTable, usize)>,
    /// The starts for each stage.
    pub(super) starts: Vec<Starts>,
    /// The number of genes in all the tables.
    pub table_genes: usize,
    pub(super) weight_count: usize,
    pub(super) hidden: HiddenLayer,
    empty_board: Entries,
    /// The summed strides for each value of each nibble.
    strides: Box<[[Entries; NIBBLE_VALUES]; NIBBLES]>,
}

impl LargeLayout {
    /// Every table has at least `least_phases` phases, and at most one for each stage.
    pub(super) fn new<G: TupleBoard>(least_phases: usize, hidden_units: usize) -> Self {
        let zeros = Entries([0; MOST_TUPLES]);
        let mut layout = Self {
            tables: Vec::new(),
            starts: (0..G::STAGES).map(|_| Starts::default()).collect(),
            table_genes: 0,
            weight_count: 0,
            hidden: HiddenLayer::new::<G>(hidden_units),
            empty_board: zeros,
            strides: Box::new([[zeros; NIBBLE_VALUES]; NIBBLES]),
        };
        for shape in G::shapes() {
            let affordable = ENTRIES_OF_A_SMALL_SHAPE / shape.contents();
            let phases = affordable.max(least_phases).clamp(1, G::STAGES);
            layout.add_table(ShapeTable::new::<G>(shape), phases);
        }
        layout
    }

    pub(super) fn gene_count(&self) -> usize {
        self.table_genes + self.hidden.gene_count()
    }

    pub(super) fn tuple_count(&self) -> usize {
        self.starts[0].genes.len()
    }

    /// The entry that each tuple selects in its table.
    #[inline(always)]
    pub(super) fn entries(&self, view: Pieces) -> Entries {
        let mut entries = self.empty_board;
        for (nibble, strides) in self.strides.iter().enumerate() {
            let own = &strides[nibble_of(view.own, nibble)];
            let other = &strides[nibble_of(view.other, nibble)];
            for tuple in 0..MOST_TUPLES {
                let change = own.0[tuple].wrapping_sub(other.0[tuple]);
                entries.0[tuple] = entries.0[tuple].wrapping_add(change);
            }
        }
        entries
    }

    fn add_table(&mut self, table: ShapeTable, phases: usize) {
        let shape = &table.shape;
        let stages = self.starts.len();
        for squares in &table.tuples {
            let tuple = self.tuple_count();
            // Every digit of an empty board is the middle one, so its entry is the middle one too.
            self.empty_board.0[tuple] = (shape.contents() / 2) as u16;
            for (place, &square) in squares.iter().enumerate() {
                let stride = shape.place_value(place) as u16;
                let king = (square ^ Pieces::KING_MIRROR, 2 * stride);
                for &(bit, stride) in &[(square, stride), king][..=usize::from(shape.sees_kings)] {
                    for value in values_with(bit.into()) {
                        self.strides[usize::from(bit / 4)][value].0[tuple] += stride;
                    }
                }
            }

            for (stage, starts) in self.starts.iter_mut().enumerate() {
                let phase = stage * phases / stages;
                let first_weight = self.weight_count + phase * shape.contents();
                let first_gene = self.table_genes + phase * table.gene_count;
                starts.weights.push(first_weight as u32);
                starts.genes.push(first_gene as u32);
            }
        }
        self.weight_count += phases * shape.contents();
        self.table_genes += phases * table.gene_count;
        self.tables.push((table, phases));
    }
}

/// The largest weight. Weights take 16 bits, so that more of them stay in the cache.
const WEIGHT_LIMIT: f32 = 31.0;

fn to_score(weight: f32) -> Score {
    round(clamp_magnitude(weight, WEIGHT_LIMIT) * UNIT)
}

/// Scores positions with one genome's weights. Clones share them.
#[derive(Clone, Debug)]
pub(crate) struct LargeTupleEvaluator {
    layout: Arc<LargeLayout>,
    /// All tables end to end, scaled by [`UNIT`].
    pub(super) weights: Arc<[i16]>,
    pub(super) hidden: Arc<HiddenWeights>,
    /// A training game's liking for a piece. It counts from the root of the search, so a search's
    /// value holds the bonus for what its own line gains, and no more.
    piece_bonus: Score,
    /// Each side's lead in pieces at the root.
    root_leads: [Score; 2],
}

impl LargeTupleEvaluator {
    pub(super) fn new(layout: Arc<LargeLayout>, genes: &[f32]) -> Self {
        let genes = sanitize_genes(genes, layout.gene_count());
        let (tables, hidden) = genes.split_at(layout.table_genes);
        let rounded: Vec<i16> = tables.iter().map(|&gene| to_score(gene) as i16).collect();

        let mut weights = Vec::with_capacity(layout.weight_count);
        let mut rest = rounded.as_slice();
        for (table, phases) in &layout.tables {
            for _ in 0..*phases {
                weights.extend(table.genes.iter().map(|&gene| rest[usize::from(gene)]));
                rest = &rest[table.gene_count..];
            }
        }
        Self {
            hidden: Arc::new(HiddenWeights::new(&layout.hidden, hidden)),
            layout,
            weights: weights.into(),
            piece_bonus: 0,
            root_leads: [0; 2],
        }
    }

    /// The score of these pieces at this stage.
    #[inline(always)]
    pub(super) fn sum(&self, view: Pieces, stage: usize) -> Score {
        simd::dispatch!({
            let entries = self.layout.entries(view);
            let starts = &self.layout.starts[stage].weights;
            let weights = &*self.weights;
            let mut sum = self.hidden.score(view, stage);
            let entries = &entries.0[..starts.len()];
            for tuple in 0..starts.len() {
                let index = starts[tuple] as usize + usize::from(entries[tuple]);
                sum += Score::from(weights[index]);
            }
            sum
        })
    }
}

impl<G: TupleBoard> Evaluator<G> for LargeTupleEvaluator {
    #[inline]
    fn score(&mut self, position: &G) -> Score {
        let view = Pieces::of(position);
        let score = self.sum(view, G::stage(position));
        if self.piece_bonus == 0 {
            return score;
        }
        let gain = view.lead() - self.root_leads[position.side_to_move().index()];
        score + self.piece_bonus * gain
    }

    fn set_piece_bonus(&mut self, root: &G, bonus: f32) {
        self.piece_bonus = to_score(bonus);
        let lead = Pieces::of(root).lead();
        self.root_leads = [lead, -lead];
        self.root_leads.rotate_left(root.side_to_move().index());
    }

    fn unit(&self) -> f64 {
        UNIT.into()
    }
}
