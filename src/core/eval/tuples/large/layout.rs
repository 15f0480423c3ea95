//! Where each tuple finds its weight and its gene. Every genome of a network shares this plan.
//!
//! A tuple's entry is a sum over the pieces: the entry of an empty board, plus a stride for each
//! own piece, minus the same stride for each opposing one. The strides of four squares at a time
//! are added up in advance, for all tuples side by side. Reading a board is then 32 vector
//! additions with no branch, which costs no more than updating the entries move by move.

use super::{
    LargeTupleBoard, View,
    board::{NIBBLE_VALUES, NIBBLES, nibble_of},
    hidden::HiddenLayer,
    table::Table,
};

/// The most tuples that a network may have: three AVX2 vectors of 16-bit entries.
pub(super) const MOST_TUPLES: usize = 48;

/// A small table fills with few games, so it is given as many phases as fit in this many entries.
const ENTRIES_OF_A_SMALL_SHAPE: usize = 4096;

/// A number for each tuple.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct Entries(pub [u16; MOST_TUPLES]);

impl Entries {
    const ZERO: Self = Self([0; MOST_TUPLES]);
}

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
pub(super) struct Layout {
    /// Each shape's table, with its number of phases.
    pub tables: Vec<(Table, usize)>,
    /// The starts for each stage.
    pub starts: Vec<Starts>,
    /// The number of genes in all the tables.
    pub table_genes: usize,
    pub weight_count: usize,
    pub hidden: HiddenLayer,
    empty_board: Entries,
    /// The summed strides for each value of each nibble.
    strides: Box<[[Entries; NIBBLE_VALUES]; NIBBLES]>,
}

impl Layout {
    /// Every table has at least `least_phases` phases, and at most one for each stage.
    pub(super) fn new<B: LargeTupleBoard>(least_phases: usize, hidden_units: usize) -> Self {
        let mut layout = Self {
            tables: Vec::new(),
            starts: (0..B::STAGES).map(|_| Starts::default()).collect(),
            table_genes: 0,
            weight_count: 0,
            hidden: HiddenLayer::new::<B>(hidden_units),
            empty_board: Entries::ZERO,
            strides: Box::new([[Entries::ZERO; NIBBLE_VALUES]; NIBBLES]),
        };
        for shape in B::shapes() {
            let affordable = ENTRIES_OF_A_SMALL_SHAPE / shape.contents();
            let phases = affordable.max(least_phases).clamp(1, B::STAGES);
            layout.add_table(Table::new::<B>(shape), phases);
        }
        layout
    }

    pub(super) fn gene_count(&self) -> usize {
        self.table_genes + self.hidden.gene_count()
    }

    pub(super) fn tuple_count(&self) -> usize {
        self.starts[0].genes.len()
    }

    /// Each tuple's table and squares, in the order of [`Entries`].
    pub(super) fn tuples(&self) -> impl Iterator<Item = (&Table, &[u8])> {
        self.tables.iter().flat_map(|(table, _)| {
            let tuples = table.tuples.iter();
            tuples.map(move |squares| (table, squares.as_slice()))
        })
    }

    /// The entry that each tuple selects in its table.
    #[inline(always)]
    pub(super) fn entries(&self, view: View) -> Entries {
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

    fn add_table(&mut self, table: Table, phases: usize) {
        let shape = &table.shape;
        let stages = self.starts.len();
        for squares in &table.tuples {
            let tuple = self.tuple_count();
            // Every digit of an empty board is the middle one, so its entry is the middle one too.
            self.empty_board.0[tuple] = (shape.contents() / 2) as u16;
            for (place, &square) in squares.iter().enumerate() {
                let stride = shape.place_value(place) as u16;
                self.add_stride(tuple, square, stride);
                if shape.sees_kings {
                    self.add_stride(tuple, View::king_bit(square), 2 * stride);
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

    /// Adds a bit's stride to every value of its nibble in which that bit is set.
    fn add_stride(&mut self, tuple: usize, bit: u8, stride: u16) {
        let nibble = &mut self.strides[usize::from(bit / 4)];
        for (value, strides) in nibble.iter_mut().enumerate() {
            if (value >> (bit % 4)) & 1 == 1 {
                strides.0[tuple] += stride;
            }
        }
    }
}
