//! The board network: each hidden unit's weight for every cell.

use super::{Drawing, heat, largest, tensor};
use crate::{eval::Tensors, game::Diagram, report::html};
use ndarray::{Ix1, Ix2};

const MOST_UNITS: usize = 10;

pub(super) fn draw(tensors: &Tensors, diagram: &Diagram) -> Option<Drawing> {
    let (weights, outputs) = (tensor::<Ix2>(tensors, "hidden_weights")?, tensor::<Ix1>(tensors, "output_weights")?);
    let (cells, scale) = (input_cells(diagram, weights.ncols())?, largest(weights.iter().copied()));
    let mut units: Vec<_> = weights.rows().into_iter().zip(outputs).zip(1..).collect();
    units.sort_by(|((_, a), _), ((_, b), _)| b.abs().total_cmp(&a.abs()));
    let figures = units.iter().take(MOST_UNITS).map(|((row, output), number)| {
        let values: Vec<(usize, f32)> = cells.iter().copied().zip(row.iter().copied()).collect();
        let board = heat::board(diagram.size, &values, scale, diagram.size <= 4);
        html::figure(&board, &format!("unit {number}, output {output:+.2}"))
    });
    let note = format!(
        "Each hidden unit's weight for an own piece on every cell: blue is positive, orange negative, and the deepest \
         colour is ±{scale:.2}. These are {} of the {} units, by the size of their output weights.",
        units.len().min(MOST_UNITS),
        units.len(),
    );
    Some((note, format!(r#"<div class="units">{}</div>"#, figures.collect::<String>())))
}

/// The diagram's cell for each input. Inputs run row by row from a1, over all cells or the dark ones.
fn input_cells(diagram: &Diagram, inputs: usize) -> Option<Vec<usize>> {
    let size = diagram.size;
    let is_input = |square: &usize| inputs == size * size || (square / size + square % size).is_multiple_of(2);
    // Rows are numbered from the top or from the bottom, and either way the mapping is its own inverse.
    let cell = |square: usize| (diagram.row_number(square / size) - 1) * size + square % size;
    Some((0..size * size).filter(is_input).map(cell).collect::<Vec<_>>()).filter(|cells| cells.len() == inputs)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Notation, draughts::Draughts, gomoku::Gomoku, othello::Othello};

    #[test]
    fn the_first_input_is_drawn_on_a1() {
        assert_eq!(input_cells(&Gomoku::default().diagram(), 225).unwrap()[..2], [210, 211]);
        assert_eq!(input_cells(&Othello::default().diagram(), 64).unwrap()[..2], [0, 1]);
        assert_eq!(input_cells(&Draughts::default().diagram(), 32).unwrap()[..5], [56, 58, 60, 62, 49]);
        assert_eq!(input_cells(&Othello::default().diagram(), 65), None);
    }
}
