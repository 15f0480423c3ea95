//! What a GPU needs to build a [`StoneTable`] itself, which is far less than the table.

use super::{AHEAD, BEHIND, Group, HALVES, StoneTable, StoneWeights, Terms};
use crate::games::gomoku::eval::gpu::{BEST_BY_RANK, GpuWeights, Shader, codes_of_four_cells};

const SHADER: Shader = Shader {
    name: "stones",
    sources: &[include_str!("gpu.wgsl"), BEST_BY_RANK],
    constants: &[],
    lookups,
    table_words: 4 * HALVES * HALVES,
};

// The flags of a unit.
const READS_STRAIGHT: i32 = 1;
const READS_DIAGONALS: i32 = 2;
const READS_BOTH_WAYS: i32 = 4;

fn lookups() -> Vec<u32> {
    let numbers = |half: &'static [u8; 256]| codes_of_four_cells().map(|codes| half[codes].into());
    numbers(&BEHIND).chain(numbers(&AHEAD)).collect()
}

impl StoneTable {
    /// Like [`StoneTable::with_room`]. Each of the `symmetric_units` is then added to the table for
    /// the diagonals if its flag is set, and otherwise to that for the rows and columns.
    pub(crate) fn gpu_weights(
        weights: &StoneWeights,
        other_outputs: f32,
        deductions: [f32; 2],
        symmetric_units: &[(Group, bool)],
    ) -> GpuWeights {
        let (unit, first_entries) = Self::scale(weights, other_outputs, deductions);
        let mut laid_out = GpuWeights::new(SHADER);
        laid_out.push_integers(&first_entries);
        laid_out.push_integers(&[(weights.groups.len() + symmetric_units.len()) as i32]);

        let every_flag = READS_STRAIGHT | READS_DIAGONALS | READS_BOTH_WAYS;
        let groups = weights.groups.iter().map(|group| (group, every_flag));
        let others = symmetric_units.iter().map(|(group, is_diagonal)| {
            (
                group,
                [READS_STRAIGHT, READS_DIAGONALS][usize::from(*is_diagonal)],
            )
        });
        for (group, flags) in groups.chain(others) {
            laid_out.push_integers(&[flags]);
            for terms in Terms::by_role(weights, group, unit) {
                laid_out.push_floats(&[terms.bias, terms.output]);
                laid_out.push_floats(&terms.behind[..HALVES]);
                laid_out.push_floats(&terms.ahead[..HALVES]);
            }
        }
        laid_out
    }
}
