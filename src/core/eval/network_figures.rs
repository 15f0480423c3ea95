//! Draws a [`Network`] that reads the board cell by cell: a heat map for each hidden unit.

use super::{
    figure::{Arrangement, Drawing, Figure, HeatMap, colour_scale},
    network::Network,
};
use crate::core::game::{Diagram, Look};

const MAX_UNITS_DRAWN: usize = 10;
/// The cells of a larger board are too small to write a number in.
const MAX_SIZE_WITH_NUMBERS: usize = 4;

/// Returns `None` if the network's inputs do not match the cells of the board.
pub(crate) fn draw(network: &Network, board: &Diagram) -> Option<Drawing> {
    let cells = input_cells(board);
    let planes = plane_names(board.look, network.hidden_weights.ncols(), cells.len())?;
    let scale = colour_scale(network.hidden_weights.iter().copied());

    let outputs = &network.output_weights;
    let mut units: Vec<usize> = (0..outputs.len()).collect();
    units.sort_by(|&a, &b| outputs[b].abs().total_cmp(&outputs[a].abs()));

    let mut figures = Vec::new();
    for &unit in units.iter().take(MAX_UNITS_DRAWN) {
        let row = network.hidden_weights.row(unit).to_vec();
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
        let figure_count = |inputs| Some(draw(&Network::zeros(inputs, 3), &board)?.figures.len());
        assert_eq!([32, 64, 65].map(figure_count), [Some(3), Some(6), None]);
    }
}
