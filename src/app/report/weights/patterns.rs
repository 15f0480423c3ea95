//! The pattern network: what each head makes of each shape.

use super::{Drawing, heat, largest, tensor};
use crate::{
    app::{
        draw::board::{self, CELL},
        report::html,
    },
    core::{
        eval::Tensors,
        game::{Look, Piece, Side},
    },
    games::gomoku::eval::shape::SHAPES,
};
use ndarray::{ArrayView1, ArrayView2, Ix2, Ix3};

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
const EMPTY_LINE: usize = 5;

pub(super) fn draw(tensors: &Tensors) -> Option<Drawing> {
    let values =
        tensor::<Ix3>(tensors, "shape_values").filter(|values| values.dim().2 == SHAPES)?;
    let outputs = tensor::<Ix2>(tensors, "output_weights")?;
    let heads: Vec<[f32; SHAPES]> = values
        .outer_iter()
        .zip(outputs.outer_iter())
        .map(|(values, outputs)| gains(values, outputs))
        .collect();
    let row = |shape: usize| {
        let cells: String = heads
            .iter()
            .map(|gains| heat::cell(gains[shape], largest(*gains)))
            .collect();
        format!("<td>{}</td>{cells}", line(EXAMPLES[shape]))
    };
    let note = "What an empty cell (the red dot) gains from each shape on one of its lines, the other three being \
                empty: its worth when Black is to move and when Black waits, and its rank as Black's attack and as \
                White's defence. Each line drawn is one example of its shape. In play, a cell's total is \
                held within ±16,384.";
    let headings = ["shape", "to move", "waiting", "attack", "defence"];
    Some((
        note.to_owned(),
        html::table(&headings, (0..SHAPES).rev().map(row).map(maud::PreEscaped)).into_string(),
    ))
}

/// How a head's output changes when one of four empty lines takes each shape.
fn gains(values: ArrayView2<'_, f32>, outputs: ArrayView1<'_, f32>) -> [f32; SHAPES] {
    std::array::from_fn(|shape| {
        let units = values
            .outer_iter()
            .zip(outputs)
            .enumerate()
            .map(|(unit, (values, output))| {
                // The first unit adds the lines; in the others, each line multiplies the other three.
                let partners = if unit == 0 {
                    1.0
                } else {
                    3.0 * values[EMPTY_LINE]
                };
                output * partners * (values[shape] - values[EMPTY_LINE])
            });
        units.fold(0.0, |sum, gain| sum + gain)
    })
}

fn line(example: &str) -> String {
    let (size, middle) = (example.len(), CELL / 2);
    let cells = example.chars().enumerate().map(|(cell, symbol)| {
        let at @ (x, y) = board::centre(size, cell);
        match symbol {
            'X' => board::piece(Look::Stones, at, Piece::plain(Side::First)).into_string(),
            'O' => board::piece(Look::Stones, at, Piece::plain(Side::Second)).into_string(),
            '*' => format!(r##"<circle cx="{x}" cy="{y}" r="4.5" fill="#dc2626"/>"##),
            _ => format!(r##"<path d="M{x} 0v{CELL}" stroke="#7a5c2b" stroke-width=".6"/>"##),
        }
    });
    format!(
        r##"<svg viewBox="0 0 {width} {CELL}" role="img" aria-label="{example}"><rect width="{width}" height="{CELL}" rx="3" fill="#e3bf7f"/><path d="M0 {middle}H{width}" stroke="#7a5c2b" stroke-width=".6"/>{}</svg>"##,
        cells.collect::<String>(),
        width = size * CELL,
    )
}
