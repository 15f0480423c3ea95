//! The gradient of a large tuple network.
//!
//! The tables add one gene for each tuple to the output, so each of those genes has the derivative
//! of the output itself, and no other gene of theirs has any. The hidden layer works out its own.

use super::{LargeTupleBoard, LargeTupleNetwork, View, hidden::HiddenPass};
use crate::core::{
    eval::{Example, Gradient, GradientSums, cross_entropy},
    game::Game,
    simd,
};

/// The tables start this much smaller than the other genes. An entry that is seldom seen keeps its
/// first value, which is only noise.
const FIRST_TABLE_SCALE: f32 = 0.1;

/// The numbers that come before the tuples' in an encoded position.
const HEADER: usize = 9;

impl<B: LargeTupleBoard> Gradient<B::Game> for LargeTupleNetwork<B> {
    /// The two bitboards in quarters, the stage, and then each tuple's gene, counted from the first
    /// gene of its phase.
    ///
    /// A position that is not quiet gives nothing and is not learned. No search scores it, and half
    /// of an exchange would teach that a piece is worth little.
    fn encode(&self, position: &B::Game, _best: <B::Game as Game>::Move, features: &mut Vec<u16>) {
        if !position.is_quiet() {
            return;
        }
        let view = B::view(position);
        for board in [view.own, view.other] {
            features.extend([0, 16, 32, 48].map(|shift| (board >> shift) as u16));
        }
        features.push(B::stage(position) as u16);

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

impl<B> LargeTupleNetwork<B> {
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
        let view = View {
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
