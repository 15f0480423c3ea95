//! From genes to a tuple network's weights.

use super::{
    TupleBoard,
    evaluator::TupleEvaluator,
    figures,
    layout::Layout,
    phase::{Phase, UNIT},
    weights::power_of_three,
};
use crate::core::eval::{
    Gradient, Model, NetworkLayout, Tensors, kernel::round, model::sanitize_genes,
};
use crate::{
    Result,
    core::{eval::figure::Drawing, game::Diagram, parameters::Parameters},
};
use ndarray::{Array2, Array4};
use std::{marker::PhantomData, sync::Arc};

/// The shape of an n-tuple network. A genome lists each phase in turn: its tuple genes, then its
/// feature genes.
#[derive(Clone, Debug)]
pub(crate) struct TupleNetwork<T> {
    pub(super) layout: Arc<Layout>,
    /// The number of sets of weights. They are spread evenly over a game's stages, and blended in
    /// between.
    pub(super) phases: usize,
    tuple_board: PhantomData<T>,
}

impl<T: TupleBoard> TupleNetwork<T> {
    pub(crate) fn new(tuple_length: usize, phases: usize, tempo: bool) -> Self {
        Self {
            layout: Arc::new(Layout::new::<T>(tuple_length, tempo)),
            phases: phases.max(1),
            tuple_board: PhantomData,
        }
    }

    /// The network that the `network.*` keys describe.
    pub(crate) fn from_parameters(parameters: &Parameters) -> Result<Self> {
        Ok(Self::new(
            parameters.count("network.tuple_length")?,
            parameters.count("network.phases")?,
            parameters.flag("network.tempo")?,
        ))
    }

    pub(super) fn genes_per_phase(&self) -> usize {
        self.layout.gains.len() + T::FEATURES
    }

    /// The weights of every phase. A weight is its gene plus that gene's mean over the phases, so
    /// what one phase learns helps them all.
    fn phases(&self, genes: &[f32]) -> Vec<Phase> {
        let genes = sanitize_genes(genes, self.gene_count());
        let mut sums = vec![0.0; self.genes_per_phase()];
        for phase_genes in genes.chunks_exact(self.genes_per_phase()) {
            for (sum, gene) in sums.iter_mut().zip(phase_genes) {
                *sum += gene;
            }
        }

        genes
            .chunks_exact(self.genes_per_phase())
            .map(|phase_genes| self.phase(phase_genes, &sums))
            .collect()
    }

    /// The weights of one phase, from its genes and each gene's sum over all phases.
    fn phase(&self, genes: &[f32], sums: &[f32]) -> Phase {
        let mut weights = Vec::with_capacity(genes.len());
        for (gene, sum) in genes.iter().zip(sums) {
            let mean = sum / self.phases as f32;
            weights.push(round((gene + mean) * UNIT));
        }
        let features = weights.split_off(self.layout.gains.len());

        // The slots hold zero, and then each weight followed by its negation.
        let mut tuples = Vec::with_capacity(1 + 2 * weights.len());
        tuples.push(0);
        for (weight, gain) in weights.iter().zip(&self.layout.gains) {
            tuples.extend([weight * gain, -weight * gain]);
        }
        Phase { tuples, features }
    }
}

impl<T: TupleBoard> Model<T::Game> for TupleNetwork<T> {
    type Evaluator = TupleEvaluator<T>;

    fn gene_count(&self) -> usize {
        self.phases * self.genes_per_phase()
    }

    fn evaluator_bytes(&self) -> usize {
        // Between each two phases lies a table of pairs of weights for each side.
        let spans = self.phases.max(2) - 1;
        spans * 2 * self.layout.padded_entries() * size_of::<i64>()
    }

    fn compile(&self, genes: &[f32]) -> TupleEvaluator<T> {
        TupleEvaluator::new(self.layout.clone(), &self.phases(genes))
    }

    fn gradient(&self) -> Option<Box<dyn Gradient<T::Game>>> {
        Some(Box::new(self.clone()))
    }
}

impl<T: TupleBoard> NetworkLayout for TupleNetwork<T> {
    fn layers(&self) -> Vec<usize> {
        vec![self.layout.tuples.len() + T::FEATURES, 1]
    }

    fn figures(&self, genes: &[f32], board: &Diagram) -> Option<Drawing> {
        Some(figures::draw::<T>(
            &self.layout.tuples,
            &self.phases(genes),
            board,
        ))
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        let phases = self.phases(genes);
        let tuples = &self.layout.tuples;
        let squares: Vec<&[u8]> = tuples.iter().map(|tuple| &tuple.squares[..]).collect();
        let squares = padded_squares(&squares);
        let longest = squares.ncols();

        // The weights of shorter tuples are padded with 0.
        let shape = (phases.len(), 2, tuples.len(), power_of_three(longest));
        let weights = Array4::from_shape_fn(shape, |(phase, side, tuple, contents)| {
            tuples[tuple].slots[side]
                .get(contents)
                .map_or(0.0, |&slot| {
                    phases[phase].tuples[slot as usize] as f32 / UNIT
                })
        });

        let mut tensors = vec![
            ("tuple_squares", squares.into_dyn()),
            ("tuple_weights", weights.into_dyn()),
        ];
        if T::FEATURES > 0 {
            let weight =
                |(phase, feature): (usize, usize)| phases[phase].features[feature] as f32 / UNIT;
            let weights = Array2::from_shape_fn((phases.len(), T::FEATURES), weight);
            tensors.push(("feature_weights", weights.into_dyn()));
        }
        tensors
    }
}

/// A row of squares for each tuple, padded with -1 to the length of the longest.
pub(super) fn padded_squares(tuples: &[&[u8]]) -> Array2<f32> {
    let longest = tuples.iter().map(|squares| squares.len()).max();
    Array2::from_shape_fn((tuples.len(), longest.unwrap_or(0)), |(tuple, place)| {
        tuples[tuple]
            .get(place)
            .map_or(-1.0, |&square| square.into())
    })
}
