//! A large tuple network as a model to train, export and draw.

use super::{
    LargeTupleBoard, UNIT, evaluator::LargeTupleEvaluator, figures, hidden::HiddenWeights,
    layout::Layout,
};
use crate::{
    Result,
    core::{
        eval::tuples::network::padded_squares,
        eval::{Gradient, Model, NetworkLayout, Tensors, figure::Drawing},
        game::Diagram,
        parameters::Parameters,
    },
};
use ndarray::{Array1, Array2};
use std::{marker::PhantomData, sync::Arc};

/// The shape of a large tuple network.
#[derive(Clone, Debug)]
pub(crate) struct LargeTupleNetwork<B> {
    pub(super) layout: Arc<Layout>,
    board: PhantomData<B>,
}

impl<B: LargeTupleBoard> LargeTupleNetwork<B> {
    /// A network whose largest tables have this many phases, with at least so many hidden units.
    pub(crate) fn new(phases: usize, hidden_units: usize) -> Self {
        Self {
            layout: Arc::new(Layout::new::<B>(phases, hidden_units)),
            board: PhantomData,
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

impl<B: LargeTupleBoard> Model<B::Game> for LargeTupleNetwork<B> {
    type Evaluator = LargeTupleEvaluator<B>;

    fn gene_count(&self) -> usize {
        self.layout.gene_count()
    }

    fn compile(&self, genes: &[f32]) -> LargeTupleEvaluator<B> {
        LargeTupleEvaluator::new(self.layout.clone(), genes)
    }

    fn evaluator_bytes(&self) -> usize {
        self.layout.weight_count * size_of::<i16>() + HiddenWeights::bytes(&self.layout.hidden)
    }

    fn gradient(&self) -> Option<Box<dyn Gradient<B::Game>>> {
        Some(Box::new(self.clone()))
    }
}

impl<B: LargeTupleBoard> NetworkLayout for LargeTupleNetwork<B> {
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
        let starts = Array2::from_shape_fn((B::STAGES, squares.len()), |(stage, tuple)| {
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
        tensors.extend(evaluator.hidden.tensors::<B>());
        tensors
    }

    fn figures(&self, genes: &[f32], board: &Diagram) -> Option<Drawing> {
        Some(figures::draw(&self.compile(genes), board))
    }
}
