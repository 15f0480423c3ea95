//! The board network: each hidden unit's weight for every cell.

use super::{Drawing, heat, largest, tensor};
use crate::{
    app::report::html,
    core::{
        eval::Tensors,
        game::{Diagram, Look},
    },
};
use ndarray::{Ix1, Ix2};

const MOST_UNITS: usize = 10;

pub(super) fn draw(tensors: &Tensors, diagram: &Diagram) -> Option<Drawing> {
    let (weights, outputs) = (
        tensor::<Ix2>(tensors, "hidden_weights")?,
        tensor::<Ix1>(tensors, "output_weights")?,
    );
    let (cells, scale) = (input_cells(diagram), largest(weights.iter().copied()));
    let planes: &[&str] = match (diagram.look, weights.ncols()) {
        (_, inputs) if inputs == cells.len() => &[""],
        (Look::Men, inputs) if inputs == 2 * cells.len() => &[" (men)", " (kings)"],
        _ => return None,
    };
    let mut units: Vec<_> = weights.rows().into_iter().zip(outputs).zip(1..).collect();
    units.sort_by(|((_, a), _), ((_, b), _)| b.abs().total_cmp(&a.abs()));
    let mut figures = String::new();
    for ((row, output), number) in units.iter().take(MOST_UNITS) {
        for (plane, weights) in planes.iter().zip(row.to_vec().chunks(cells.len())) {
            let values: Vec<(usize, f32)> =
                cells.iter().copied().zip(weights.iter().copied()).collect();
            let board = heat::board(diagram.size, &values, scale, diagram.size <= 4);
            figures += &html::figure(
                maud::PreEscaped(board),
                &format!("unit {number}{plane}, output {output:+.2}"),
            )
            .into_string();
        }
    }
    let shown = if units.len() > MOST_UNITS {
        format!("first {MOST_UNITS} of {} ", units.len())
    } else {
        String::new()
    };
    let note = format!(
        "Each hidden unit's weight for an own piece on every cell: blue is positive, orange negative, and the deepest \
         colour is ±{scale:.2}. The {shown}units are in order of the size of their output weights."
    );
    Some((note, format!(r#"<div class="units">{figures}</div>"#)))
}

/// The diagram's cell for each input. Inputs run row by row from a1, over the cells that are played on.
fn input_cells(diagram: &Diagram) -> Vec<usize> {
    let size = diagram.size;
    let is_input = |square: &usize| {
        diagram.look != Look::Men || (square / size + square % size).is_multiple_of(2)
    };
    // Rows are numbered from the top or from the bottom, and either way the mapping is its own inverse.
    let cell = |square: usize| (diagram.row_number(square / size) - 1) * size + square % size;
    (0..size * size).filter(is_input).map(cell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        core::{eval::Network, game::Notation},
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
        let drawn = |inputs| {
            draw(
                &Network::zeros(inputs, 3).tensors(),
                &Draughts::default().diagram(),
            )
        };
        let boards =
            [32, 64, 65].map(|inputs| drawn(inputs).map(|(_, html)| html.matches("<svg").count()));
        assert_eq!(boards, [Some(3), Some(6), None]);
    }
}
