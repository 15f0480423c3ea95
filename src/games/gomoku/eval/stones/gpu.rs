//! What a GPU needs to build the tables itself, which is far less than the tables.

use super::{
    StoneNetwork,
    table::{AHEAD, BEHIND, HALVES, UnitTerms, scale},
};
use crate::games::gomoku::eval::gpu::{BEST_BY_RANK, GpuWeights, Shader, codes_of_four_cells};

const SHADER: Shader = Shader {
    sources: &[include_str!("gpu.wgsl"), BEST_BY_RANK],
    constants: &[],
    lookups,
    table_words: 4 * HALVES * HALVES,
};

fn lookups() -> Vec<u32> {
    let numbers = |half: &'static [u8; 256]| codes_of_four_cells().map(|codes| half[codes].into());
    numbers(&BEHIND).chain(numbers(&AHEAD)).collect()
}

impl StoneNetwork {
    pub(crate) fn gpu_weights(self, genes: &[f32]) -> GpuWeights {
        let weights = self.weights(genes);
        let (unit, first_entries) = scale(&weights);
        let mut laid_out = GpuWeights::new(SHADER);
        laid_out.push(&first_entries);
        laid_out.push(&[weights.groups.len() as i32]);

        for group in &weights.groups {
            laid_out.push(&[group.reading as i32]);
            for terms in UnitTerms::by_role(&weights, group, unit) {
                laid_out.push(&[terms.bias, terms.output]);
                laid_out.push(&terms.behind[..HALVES]);
                laid_out.push(&terms.ahead[..HALVES]);
            }
        }
        laid_out
    }
}
