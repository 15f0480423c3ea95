//! The `patterns` network: a small layer that combines the four line shapes at each empty cell.
//!
//! It has four heads. Two give a cell's worth to the side to move and to the waiting side, and the
//! score is their difference summed over the empty cells. The other two rank the cell as a move:
//! one from the mover's shapes, and one from the shapes that the move would deny the opponent.

mod evaluator;
pub(crate) mod shape;

use crate::{
    Result,
    core::{
        config::Parameters,
        eval::{
            Model, NetworkLayout, Tensors,
            figure::{Arrangement, Drawing, Figure, TableCell, colour_scale},
            kernel::{clamp_magnitude, exp2},
            sanitize_genes, tensor,
        },
        game::Diagram,
        inlined,
        spec::GameNetwork,
    },
    games::gomoku::rules::Gomoku,
};
use evaluator::{PatternEvaluator, TABLE_BYTES};
use shape::{SHAPES, STONES_AND_FRAMES};
use std::array::from_fn;

#[derive(Clone, Copy, Debug)]
pub(crate) struct PatternNetwork {
    /// The number of units in each head.
    pub hidden: usize,
}

/// The `patterns` network that a config's keys describe.
pub(crate) fn network(_start: &Gomoku, parameters: &Parameters) -> Result<GameNetwork<Gomoku>> {
    let hidden = parameters.count("network.hidden")?;
    Ok(GameNetwork::with_layout(PatternNetwork { hidden }))
}

impl PatternNetwork {
    /// Reads the genes unit by unit, and within a unit head by head.
    fn units(self, genes: &[f32]) -> Vec<PatternUnit> {
        let genes = sanitize_genes(genes, self.gene_count());
        let unit = |heads: &[[f32; GENES_PER_UNIT]]| PatternUnit {
            shapes: from_fn(|shape| from_fn(|head| shape_value(&heads[head], shape))),
            output: from_fn(|head| heads[head][OUTPUT_GENE]),
        };
        genes.as_chunks().0.chunks_exact(HEADS).map(unit).collect()
    }
}

impl Model<Gomoku> for PatternNetwork {
    type Evaluator = PatternEvaluator;

    fn gene_count(&self) -> usize {
        self.hidden * HEADS * GENES_PER_UNIT
    }

    fn evaluator_bytes(&self) -> usize {
        TABLE_BYTES
    }

    fn compile(&self, genes: &[f32]) -> PatternEvaluator {
        PatternEvaluator::new(&self.units(genes))
    }

    fn genes_per_neuron(&self) -> usize {
        GENES_PER_UNIT
    }
}

impl NetworkLayout for PatternNetwork {
    fn layers(&self) -> Vec<usize> {
        vec![4 * SHAPES, self.hidden * HEADS, HEADS]
    }

    fn live_units(&self, genes: &[f32]) -> Option<usize> {
        // The other two heads only order moves.
        const SCORING_HEADS: usize = 2;
        let mut live = 0;
        for unit in self.units(genes) {
            for head in 0..SCORING_HEADS {
                let values = unit.shapes.map(|heads| heads[head]);
                let tells_shapes_apart = values.iter().any(|&value| value != values[0]);
                live += usize::from(tells_shapes_apart && unit.output[head] != 0.0);
            }
        }
        Some(live)
    }

    fn tensors(&self, genes: &[f32]) -> Tensors {
        let units = self.units(genes);
        let shape = [HEADS, self.hidden, SHAPES];
        let values = tensor(shape, &|[head, unit, shape]| {
            units[unit].shapes[shape][head]
        });
        let outputs = tensor([HEADS, self.hidden], &|[head, unit]| {
            units[unit].output[head]
        });
        vec![("shape_values", values), ("output_weights", outputs)]
    }

    fn figures(&self, genes: &[f32], _board: &Diagram) -> Option<Drawing> {
        let units = self.units(genes);
        let outputs_with = |shape| outputs(&units, [shape, EMPTY_LINE, EMPTY_LINE, EMPTY_LINE]);
        let gains =
            |shape| from_fn(|head| outputs_with(shape)[head] - outputs_with(EMPTY_LINE)[head]);
        let row = |shape: usize| (EXAMPLES[shape], gains(shape as u8));
        let rows: Vec<_> = (0..SHAPES).rev().map(row).collect();
        Some(table_of_lines(NOTE, "shape", &rows))
    }
}

const HEADS: usize = 4;

// A unit's genes start with one for each shape. These three follow.
const STONES_GENE: usize = SHAPES;
const OPENNESS_GENE: usize = SHAPES + 1;
const OUTPUT_GENE: usize = SHAPES + 2;
const GENES_PER_UNIT: usize = SHAPES + 3;

/// The exponent of a shape's value is clamped to ± this.
const MAX_EXPONENT: f32 = 20.0;

/// One unit of every head, side by side so that the heads share a SIMD vector.
#[derive(Clone, Debug)]
struct PatternUnit {
    /// The value of each shape.
    pub shapes: [[f32; HEADS]; SHAPES],
    pub output: [f32; HEADS],
}

/// The four heads' outputs for a cell with these shapes.
///
/// The first unit adds the four shapes' values. The others add the products of their six pairs,
/// which lets two threats through one cell be worth more than their sum.
#[inline]
fn outputs(units: &[PatternUnit], shapes: [u8; 4]) -> [f32; HEADS] {
    let mut outputs = [0.0; HEADS];
    for (index, unit) in units.iter().enumerate() {
        let [a, b, c, d] = inlined::map(shapes, |shape| unit.shapes[usize::from(shape) % SHAPES]);
        for head in 0..HEADS {
            let [a, b, c, d] = [a[head], b[head], c[head], d[head]];
            let combined = if index == 0 {
                (a + b) + (c + d)
            } else {
                (a + b) * (c + d) + (a * b + c * d)
            };
            outputs[head] += unit.output[head] * combined;
        }
    }
    outputs
}

/// A shape's value is 2^(g + p × (stones - 2) + q × min(frames, 1)), where g is its own gene. All
/// shapes share p and q, so one mutation can favour every longer shape, or every open one.
fn shape_value(genes: &[f32; GENES_PER_UNIT], shape: usize) -> f32 {
    let (stones, frames) = STONES_AND_FRAMES[shape];
    let extra_stones = f32::from(stones) - 2.0;
    let openness = f32::from(frames.min(1));
    let exponent =
        genes[shape] + genes[STONES_GENE] * extra_stones + genes[OPENNESS_GENE] * openness;
    exp2(clamp_magnitude(exponent, MAX_EXPONENT))
}

/// A line for each shape: `*` is the empty cell, `X` an own stone and `O` a blocker.
const EXAMPLES: [&str; SHAPES] = [
    "..O.*.O..",
    ".O..*..O.",
    ".O..*...O",
    ".O..*....",
    "O...*....",
    "....*....",
    "..OX*....",
    "....*..X.",
    "....*.X..",
    "....*X...",
    ".OXX*....",
    "....*X.X.",
    "...X*X...",
    "OXXX*....",
    "..XX*X...",
    "..XX*XX..",
];
/// The shape of a line with nothing on it.
const EMPTY_LINE: u8 = 5;

const NOTE: &str = "What an empty cell (the red dot) gains from each shape on one of its lines, \
    the other three being empty: its worth when Black is to move and when Black waits, and its \
    rank as Black's attack and as White's defence. Each line drawn is one example of its shape. \
    In play, a cell's total is held within ±16,384.";

/// A row for each line, which is written as those of [`EXAMPLES`] are. Its numbers are the worth of
/// the marked cell to the mover and to the waiting side, and its rank as an attack and as a defence.
pub(super) fn table_of_lines(
    note: &str,
    heading: &'static str,
    lines: &[(&str, [f32; HEADS])],
) -> Drawing {
    let mut rows = Vec::new();
    for (line, values) in lines {
        let mut row = vec![TableCell::Line(line.to_string())];
        for (head, &value) in values.iter().enumerate() {
            let scale = colour_scale(lines.iter().map(|(_, values)| values[head]));
            row.push(TableCell::Heat { value, scale });
        }
        rows.push(row);
    }
    let headings = vec![heading, "to move", "waiting", "attack", "defence"];
    Drawing {
        note: note.to_owned(),
        arrangement: Arrangement::Stacked,
        figures: vec![Figure::Table { headings, rows }],
    }
}
