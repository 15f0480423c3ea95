//! The `free-window` network's weights as its shader reads them.

use super::{
    FreeEvaluator, FreeWindowNetwork, WINDOW_INPUTS,
    tables::{MOVER, Stone, WAITING},
};
use crate::games::gomoku::{
    eval::gpu::{BEST_BY_RANK, GpuWeights, Shader},
    rules::Gomoku,
};

const SHADER: Shader = Shader {
    sources: &[include_str!("gpu.wgsl"), BEST_BY_RANK],
    constants: &[],
    lookups: Vec::new,
    table_words: 0,
};

impl FreeWindowNetwork {
    /// Its weights for the board of `start`.
    pub(crate) fn gpu_weights(self, genes: &[f32], start: &Gomoku) -> GpuWeights {
        if !self.is_freed(genes) {
            return self.window.gpu_weights(genes);
        }
        let hidden = self.window.hidden;
        let evaluator = FreeEvaluator::new(&self.weights(genes).matrices);
        let tables = &*evaluator.tables;

        let mut laid_out = GpuWeights::new(SHADER);
        laid_out.push(&[hidden as i32, evaluator.constant]);
        laid_out.push(&evaluator.per_stone);
        let inputs = tables.rows.0.iter().flatten();
        let inputs = inputs.flat_map(|rows| &rows[..WINDOW_INPUTS]);
        for row in tables.outputs.iter().chain(inputs) {
            laid_out.push(&row[..hidden]);
        }
        for role in [WAITING, MOVER] {
            for cell in start.cells() {
                let alone = tables.exponents(Stone::new(cell, role), &[], start.size());
                laid_out.push(&alone[..hidden]);
            }
        }
        laid_out
    }
}
