//! The sigmoid network as plain matrices: the definition that every fast path is tested against.

use crate::core::{
    eval::{
        Tensors,
        figure::{Arrangement, Drawing, Figure, HeatMap, colour_scale},
        sanitize_genes, vector,
    },
    game::{Diagram, Look},
};
use ndarray::{Array1, Array2, ArrayView1};

const MAX_UNITS_DRAWN: usize = 10;
/// The cells of a larger board are too small to write a number in.
const MAX_SIZE_WITH_NUMBERS: usize = 4;

/// One hidden layer of sigmoid units and a linear output:
/// `output_weights · sigmoid(hidden_weights × inputs + hidden_biases) + output_bias`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SigmoidWeights {
    /// A row for each hidden unit, a column for each input.
    pub hidden_weights: Array2<f32>,
    pub hidden_biases: Array1<f32>,
    pub output_weights: Array1<f32>,
    pub output_bias: f32,
}

impl SigmoidWeights {
    pub(crate) fn zeros(inputs: usize, hidden: usize) -> Self {
        Self {
            hidden_weights: Array2::zeros((hidden, inputs)),
            hidden_biases: Array1::zeros(hidden),
            output_weights: Array1::zeros(hidden),
            output_bias: 0.0,
        }
    }

    /// A hidden unit has a weight for each input, a bias and an output weight.
    pub(crate) fn genes_per_unit(inputs: usize) -> usize {
        inputs + 2
    }

    /// The number of weights when none is shared. The last one is the output bias.
    pub(crate) fn gene_count(inputs: usize, hidden: usize) -> usize {
        Self::genes_per_unit(inputs) * hidden + 1
    }

    /// Reads each unit's input weights, bias and output weight in turn, then the output bias.
    pub(crate) fn from_genes(genes: &[f32], inputs: usize, hidden: usize) -> Self {
        let genes = sanitize_genes(genes, Self::gene_count(inputs, hidden));
        let mut network = Self::zeros(inputs, hidden);

        let units = genes.chunks_exact(Self::genes_per_unit(inputs));
        for (unit, unit_genes) in units.enumerate() {
            let weights = ArrayView1::from(&unit_genes[..inputs]);
            network.hidden_weights.row_mut(unit).assign(&weights);
            network.hidden_biases[unit] = unit_genes[inputs];
            network.output_weights[unit] = unit_genes[inputs + 1];
        }
        network.output_bias = genes[genes.len() - 1];
        network
    }

    /// How many hidden units have both a weight for some input and an output weight.
    pub(crate) fn live_units(&self) -> usize {
        let rows = self.hidden_weights.rows().into_iter();
        rows.zip(&self.output_weights)
            .filter(|&(row, &output)| output != 0.0 && row.iter().any(|&weight| weight != 0.0))
            .count()
    }

    /// The matrices under the names that an export gives them.
    pub(crate) fn tensors(self) -> Tensors {
        vec![
            ("hidden_weights", self.hidden_weights.into_dyn()),
            ("hidden_biases", self.hidden_biases.into_dyn()),
            ("output_weights", self.output_weights.into_dyn()),
            ("output_bias", vector(&[self.output_bias])),
        ]
    }

    /// The output for these inputs. It uses the platform's `exp`, so training never calls it.
    pub(crate) fn forward(&self, inputs: &[f32]) -> f32 {
        let sums = self.hidden_weights.dot(&ArrayView1::from(inputs)) + &self.hidden_biases;
        let activations = sums.mapv_into(|sum| 1.0 / (1.0 + (-sum).exp()));
        activations.dot(&self.output_weights) + self.output_bias
    }

    /// A heat map for each hidden unit, or `None` if the inputs are not the board's cells.
    pub(crate) fn draw(&self, board: &Diagram) -> Option<Drawing> {
        let cells = input_cells(board);
        let planes = plane_names(board.look, self.hidden_weights.ncols(), cells.len())?;
        let scale = colour_scale(self.hidden_weights.iter().copied());

        let outputs = &self.output_weights;
        let mut units: Vec<usize> = (0..outputs.len()).collect();
        units.sort_by(|&a, &b| outputs[b].abs().total_cmp(&outputs[a].abs()));

        let mut figures = Vec::new();
        for &unit in units.iter().take(MAX_UNITS_DRAWN) {
            let row = self.hidden_weights.row(unit).to_vec();
            for (plane, weights) in planes.iter().zip(row.chunks(cells.len())) {
                figures.push(Figure::BoardMap(HeatMap {
                    caption: format!("unit {}{plane}, output {:+.2}", unit + 1, outputs[unit]),
                    size: board.size,
                    values: cells.iter().copied().zip(weights.iter().copied()).collect(),
                    scale,
                    shows_numbers: board.size <= MAX_SIZE_WITH_NUMBERS,
                }));
            }
        }

        Some(Drawing {
            note: note(units.len()),
            arrangement: Arrangement::Thumbnails,
            figures,
        })
    }
}

/// What each plane adds to a caption. A plane is a run of inputs, one for each cell.
fn plane_names(look: Look, inputs: usize, cells: usize) -> Option<&'static [&'static str]> {
    if inputs == cells {
        Some(&[""])
    } else if look == Look::Men && inputs == 2 * cells {
        Some(&[" (men)", " (kings)"])
    } else {
        None
    }
}

fn note(units: usize) -> String {
    let shown = if units > MAX_UNITS_DRAWN {
        format!("first {MAX_UNITS_DRAWN} of {units} ")
    } else {
        String::new()
    };
    format!(
        "Each hidden unit's weight for an own piece on every cell. The {shown}units are in order \
         of the size of their output weights."
    )
}

/// The diagram's cell for each input. Inputs run row by row from a1, over the cells that are played
/// on.
fn input_cells(board: &Diagram) -> Vec<usize> {
    let size = board.size;
    let mut cells = Vec::new();
    for row in 0..size {
        // Rows are numbered from the top or from the bottom. Either mapping is its own inverse.
        let row_from_top = board.row_number(row) - 1;
        for column in 0..size {
            let is_dark = (row + column).is_multiple_of(2);
            if is_dark || board.look != Look::Men {
                cells.push(row_from_top * size + column);
            }
        }
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        core::game::Notation,
        games::{draughts::rules::Draughts, gomoku::rules::Gomoku, othello::rules::Othello},
    };

    #[test]
    fn the_first_input_is_drawn_on_a1() {
        assert_eq!(input_cells(&Gomoku::default().diagram())[..2], [210, 211]);
        assert_eq!(input_cells(&Othello::default().diagram())[..2], [0, 1]);
        assert_eq!(
            input_cells(&Draughts::default().diagram())[..5],
            [56, 58, 60, 62, 49]
        );
    }

    #[test]
    fn men_and_kings_get_a_board_each() {
        let board = Draughts::default().diagram();
        let figure_count =
            |inputs| Some(SigmoidWeights::zeros(inputs, 3).draw(&board)?.figures.len());
        assert_eq!([32, 64, 65].map(figure_count), [Some(3), Some(6), None]);
    }
}
