//! How a built-in network's weights are laid out: in the stages in which evolution frees them, as
//! named arrays for people and other programs to read, and for a sigmoid network unit by unit.

use crate::core::{
    eval::{
        figure::{Arrangement, Drawing, Figure, HeatMap, colour_scale, highest_first},
        sanitize_genes,
    },
    game::{Diagram, Look},
};
use ndarray::ArrayD;
use std::sync::Arc;

/// Describes a network to the commands that inspect, export and draw it.
pub(crate) trait NetworkLayout: Send + Sync {
    /// The width of each layer, from the inputs to the output.
    fn layers(&self) -> Vec<usize>;

    /// Its weights, if it is a plain sigmoid network with a gene for each. The next four methods
    /// follow from them.
    fn plain_weights(&self, _genes: &[f32]) -> Option<SigmoidWeights> {
        None
    }

    /// How many hidden units have an output that depends on the board and reaches the score, if
    /// the network has hidden units.
    fn live_units(&self, genes: &[f32]) -> Option<usize> {
        Some(self.plain_weights(genes)?.live_units())
    }

    /// The weights that the genes stand for. `docs/networks.md` says how they give a score.
    fn tensors(&self, genes: &[f32]) -> Tensors {
        let weights = self.plain_weights(genes);
        weights.map_or_else(Tensors::new, |weights| weights.tensors())
    }

    /// Whether an import can turn the tensors back into genes.
    fn are_tensors_the_genes(&self) -> bool {
        self.plain_weights(&[]).is_some()
    }

    /// Figures that show what the genes have learned, for a game that is played on `board`.
    /// Without them, a report lists the tensors.
    fn figures(&self, genes: &[f32], board: &Diagram) -> Option<Drawing> {
        self.plain_weights(genes)?.draw(board)
    }

    /// Its genes that play just as these of a network of another `kind` do, if it has any.
    fn genes_from(&self, _kind: &str, _genes: &[f32]) -> Option<Vec<f32>> {
        None
    }

    /// The stages in which evolution can free its weights, if it has any.
    fn sharing(&self) -> Option<Sharing> {
        None
    }
}

/// Makes a network's genes from those that evolve. Any that are missing count as zero.
pub(crate) type Expand = dyn Fn(&[f32]) -> Vec<f32> + Send + Sync;

/// The stages in which a network's weights can be freed.
///
/// In the first stage many weights share each gene. Each later stage adds genes that tell them
/// further apart, and the last has a gene for every weight. An added gene changes nothing while it
/// is zero, so a population enters a stage as strong as it left the one before.
#[derive(Clone)]
pub(crate) struct Sharing {
    /// How many genes each stage adds.
    pub added_genes: Vec<usize>,
    pub expand: Arc<Expand>,
}

/// Named arrays of weights, in the order in which they are exported.
pub(crate) type Tensors = Vec<(&'static str, ArrayD<f32>)>;

/// A tensor of this shape, in which `value` gives the number at each index.
pub(crate) fn tensor<const N: usize>(
    shape: [usize; N],
    value: &dyn Fn([usize; N]) -> f32,
) -> ArrayD<f32> {
    ArrayD::from_shape_fn(&shape[..], |index| {
        value(std::array::from_fn(|axis| index[axis]))
    })
}

/// A tensor with one dimension.
pub(crate) fn vector(values: &[f32]) -> ArrayD<f32> {
    tensor([values.len()], &|[index]| values[index])
}

const MAX_UNITS_DRAWN: usize = 10;
/// The cells of a larger board are too small to write a number in.
const MAX_SIZE_WITH_NUMBERS: usize = 4;

/// One hidden layer of sigmoid units, whose outputs add up with a bias.
#[derive(Clone, Debug)]
pub(crate) struct SigmoidWeights {
    /// There is at least one.
    pub units: Vec<SigmoidUnit>,
    pub output_bias: f32,
}

/// A hidden unit, which gives `output × sigmoid(weights · inputs + bias)`.
#[derive(Clone, Debug)]
pub(crate) struct SigmoidUnit {
    pub weights: Vec<f32>,
    pub bias: f32,
    pub output: f32,
}

impl SigmoidWeights {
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
        let unit = |genes: &[f32]| SigmoidUnit {
            weights: genes[..inputs].to_vec(),
            bias: genes[inputs],
            output: genes[inputs + 1],
        };
        let units = genes.chunks_exact(Self::genes_per_unit(inputs));
        Self {
            units: units.map(unit).collect(),
            output_bias: genes[genes.len() - 1],
        }
    }

    /// The largest size of a hidden sum, for inputs that are at most this large.
    pub(crate) fn largest_sum(&self, largest_input: f32) -> f32 {
        let largest = |unit: &SigmoidUnit| {
            let weights: f32 = unit.weights.iter().map(|weight| weight.abs()).sum();
            unit.bias.abs() + weights * largest_input
        };
        self.units.iter().map(largest).fold(0.0, f32::max)
    }

    /// The largest size of the output.
    pub(crate) fn largest_output(&self) -> f32 {
        let outputs: f32 = self.units.iter().map(|unit| unit.output.abs()).sum();
        outputs + self.output_bias.abs()
    }

    /// How many hidden units have both a weight for some input and an output weight.
    pub(crate) fn live_units(&self) -> usize {
        let heard = self.units.iter().filter(|unit| unit.output != 0.0);
        heard
            .filter(|unit| unit.weights.iter().any(|&weight| weight != 0.0))
            .count()
    }

    /// The matrices under the names that an export gives them.
    pub(crate) fn tensors(&self) -> Tensors {
        let units = &self.units;
        let shape = [units.len(), units[0].weights.len()];
        let weights = tensor(shape, &|[unit, input]| units[unit].weights[input]);
        let biases = tensor([units.len()], &|[unit]| units[unit].bias);
        let outputs = tensor([units.len()], &|[unit]| units[unit].output);
        vec![
            ("hidden_weights", weights),
            ("hidden_biases", biases),
            ("output_weights", outputs),
            ("output_bias", vector(&[self.output_bias])),
        ]
    }

    /// A heat map for each hidden unit, or `None` if the inputs are not the board's cells.
    pub(crate) fn draw(&self, board: &Diagram) -> Option<Drawing> {
        let units = &self.units;
        let cells = input_cells(board);
        // What each plane adds to a caption. A plane is a run of inputs, one for each cell.
        let planes: &[&str] = match units[0].weights.len() {
            inputs if inputs == cells.len() => &[""],
            inputs if inputs == 2 * cells.len() && board.look == Look::Men => {
                &[" (men)", " (kings)"]
            }
            _ => return None,
        };
        let scale = colour_scale(units.iter().flat_map(|unit| &unit.weights).copied());
        let sizes: Vec<f32> = units.iter().map(|unit| unit.output.abs()).collect();

        let mut figures = Vec::new();
        for index in highest_first(&sizes).take(MAX_UNITS_DRAWN) {
            let unit = &units[index];
            for (plane, weights) in planes.iter().zip(unit.weights.chunks(cells.len())) {
                figures.push(Figure::BoardMap(HeatMap {
                    caption: format!("unit {}{plane}, output {:+.2}", index + 1, unit.output),
                    size: board.size,
                    values: cells.iter().copied().zip(weights.iter().copied()).collect(),
                    scale,
                    shows_numbers: board.size <= MAX_SIZE_WITH_NUMBERS,
                }));
            }
        }

        let shown = match units.len() {
            0..=MAX_UNITS_DRAWN => String::new(),
            all => format!("first {MAX_UNITS_DRAWN} of {all} "),
        };
        Some(Drawing {
            note: format!(
                "Each hidden unit's weight for an own piece on every cell. The {shown}units are in \
                 order of the size of their output weights."
            ),
            arrangement: Arrangement::Thumbnails,
            figures,
        })
    }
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
        let weights = |inputs| SigmoidWeights::from_genes(&[], inputs, 3);
        let figure_count = |inputs| Some(weights(inputs).draw(&board)?.figures.len());
        assert_eq!([32, 64, 65].map(figure_count), [Some(3), Some(6), None]);
    }
}
