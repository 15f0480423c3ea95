//! From genes to a tuple network's weights.

use super::{
    TupleBoard,
    evaluator::{TupleEvaluator, UNIT},
    layout::Layout,
    weights::power,
};
use crate::core::eval::{Model, NetworkLayout, Tensors, kernel::round, model::sanitize_genes};
use ndarray::{Array2, Array4};
use std::{marker::PhantomData, sync::Arc};

#[derive(Clone, Debug)]
pub(crate) struct TupleNetwork<T> {
    layout: Arc<Layout>,
    /// Sets of weights, spread evenly over a game's stages and blended in between.
    phases: usize,
    tuple_board: PhantomData<T>,
}

/// One phase's weights, in [`UNIT`]s.
pub(crate) struct Phase {
    /// By slot.
    pub tuples: Vec<i32>,
    pub features: Vec<i32>,
}

impl<T: TupleBoard> TupleNetwork<T> {
    pub(crate) fn new(tuple_length: usize, phases: usize, tempo: bool) -> Self {
        Self {
            layout: Arc::new(Layout::new::<T>(tuple_length, tempo)),
            phases: phases.max(1),
            tuple_board: PhantomData,
        }
    }

    fn genes_per_phase(&self) -> usize {
        self.layout.gains.len() + T::FEATURES
    }

    /// A weight is its gene plus that gene's mean over the phases, so what one phase learns helps all.
    fn phases(&self, genes: &[f32]) -> Vec<Phase> {
        let genes = sanitize_genes(genes, self.gene_count());
        let sets = || genes.chunks_exact(self.genes_per_phase());
        let mut sums = vec![0.0; self.genes_per_phase()];
        sets().for_each(|set| {
            sums.iter_mut()
                .zip(set)
                .for_each(|(sum, gene)| *sum += gene)
        });
        let phase = |set: &[f32]| {
            let weight =
                |(gene, sum): (&f32, &f32)| round((gene + sum / self.phases as f32) * UNIT);
            let mut weights: Vec<i32> = set.iter().zip(&sums).map(weight).collect();
            let features = weights.split_off(self.layout.gains.len());
            let signed = weights
                .iter()
                .zip(&self.layout.gains)
                .flat_map(|(weight, gain)| [weight * gain, -weight * gain]);
            Phase {
                tuples: [0].into_iter().chain(signed).collect(),
                features,
            }
        };
        sets().map(phase).collect()
    }
}

impl<T: TupleBoard> Model<T::Game> for TupleNetwork<T> {
    type Evaluator = TupleEvaluator<T>;

    fn gene_count(&self) -> usize {
        self.phases * self.genes_per_phase()
    }

    fn compile(&self, genes: &[f32]) -> TupleEvaluator<T> {
        TupleEvaluator::new(self.layout.clone(), &self.phases(genes))
    }
}

impl<T: TupleBoard> NetworkLayout for TupleNetwork<T> {
    fn layers(&self) -> Vec<usize> {
        vec![self.layout.tuples.len() + T::FEATURES, 1]
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        let (phases, tuples) = (self.phases(genes), &self.layout.tuples);
        let longest = tuples
            .iter()
            .map(|tuple| tuple.squares.len())
            .max()
            .unwrap_or(0);
        let squares = Array2::from_shape_fn((tuples.len(), longest), |(tuple, place)| {
            tuples[tuple]
                .squares
                .get(place)
                .map_or(-1.0, |&square| square.into())
        });
        let shape = (phases.len(), 2, tuples.len(), power(longest));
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
            tensors.push((
                "feature_weights",
                Array2::from_shape_fn((phases.len(), T::FEATURES), weight).into_dyn(),
            ));
        }
        tensors
    }
}
