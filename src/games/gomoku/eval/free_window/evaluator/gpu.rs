//! The `free-window` network's weights as its shader reads them.

use super::{FreeEvaluator, FreeWeights, MOVER, Stone, WAITING};
use crate::{
    core::eval::Model,
    games::gomoku::{
        eval::{
            gpu::{BEST_BY_RANK, GpuWeights, Shader},
            stones::WINDOW_INPUTS,
            window::WindowNetwork,
        },
        rules::Gomoku,
    },
};

const SHADER: Shader = Shader {
    name: "free-window",
    sources: &[include_str!("gpu.wgsl"), BEST_BY_RANK],
    constants: &[],
    lookups: Vec::new,
    table_words: 0,
};

impl GpuWeights {
    /// Those of a `free-window` network on the board of `start`. As on the CPU, it is `window` while
    /// its offsets are zero.
    pub(crate) fn of_free_window(
        hidden: usize,
        tempo: bool,
        genes: &[f32],
        start: &Gomoku,
    ) -> Self {
        let window = WindowNetwork { hidden, tempo };
        let (shared, unshared) = genes.split_at(window.gene_count().min(genes.len()));
        if unshared.iter().all(|&gene| gene == 0.0) {
            return Self::of_window(hidden, tempo, shared);
        }
        let evaluator = FreeEvaluator::new(&FreeWeights::from_genes(window, shared, unshared));
        let tables = &*evaluator.tables;

        let mut laid_out = Self::new(SHADER);
        laid_out.push_integers(&[hidden as i32, evaluator.constant]);
        laid_out.push_integers(&evaluator.per_stone);
        let inputs = tables.rows.0.iter().flatten();
        let inputs = inputs.flat_map(|rows| &rows[..WINDOW_INPUTS]);
        for row in tables.outputs.iter().chain(inputs) {
            laid_out.push_floats(&row[..hidden]);
        }
        for role in [WAITING, MOVER] {
            for cell in start.cells() {
                let alone = tables.exponents(Stone::new(cell, role), &[], start.size());
                laid_out.push_floats(&alone[..hidden]);
            }
        }
        laid_out
    }
}
