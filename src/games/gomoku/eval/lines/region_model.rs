//! The `regions` network as a model that a config can choose. It plays through the same evaluator
//! as `lines`, so the search is compiled once for both.

use super::{
    evaluator::{AnyAccumulator, LinesEvaluator},
    figure::draw_patterns,
    regions::{self, CHANNELS, GENES, RegionAccumulator, RegionNetwork, playable},
};
use crate::{
    Result,
    core::{
        config::Parameters,
        eval::{Gradient, Model, NetworkLayout, Tensors, figure::Drawing},
        game::Diagram,
        spec::GameNetwork,
    },
    games::gomoku::rules::Gomoku,
};

pub(crate) fn network(_start: &Gomoku, _parameters: &Parameters) -> Result<GameNetwork<Gomoku>> {
    Ok(GameNetwork::with_layout(RegionNetwork))
}

impl Model<Gomoku> for RegionNetwork {
    type Evaluator = LinesEvaluator;

    fn gene_count(&self) -> usize {
        GENES
    }

    fn evaluator_bytes(&self) -> usize {
        regions::EVALUATOR_BYTES
    }

    fn compile(&self, genes: &[f32]) -> LinesEvaluator {
        let accumulator = RegionAccumulator::new(&playable(genes));
        LinesEvaluator::new(AnyAccumulator::Regions(accumulator))
    }

    fn genes_per_neuron(&self) -> usize {
        CHANNELS
    }

    fn gradient(&self) -> Option<Box<dyn Gradient<Gomoku>>> {
        Some(Box::new(*self))
    }
}

impl NetworkLayout for RegionNetwork {
    fn layers(&self) -> Vec<usize> {
        regions::LAYERS.to_vec()
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        regions::tensors(genes)
    }

    fn figures(&self, genes: &[f32], _board: &Diagram) -> Option<Drawing> {
        Some(draw_patterns(self.compile(genes)))
    }
}
