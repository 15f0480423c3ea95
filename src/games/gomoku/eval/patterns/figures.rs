//! Draws the `patterns` network: what each head makes of each shape.

use super::{
    shape::SHAPES,
    weights::{HEADS, PatternWeights},
};
use crate::core::{
    eval::figure::{
        Arrangement, Drawing, Figure, LineCell, PieceLine, Table, TableCell, colour_scale,
    },
    game::{Look, Piece, Side},
};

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
const EMPTY_LINE: usize = 5;

const NOTE: &str = "What an empty cell (the red dot) gains from each shape on one of its lines, \
    the other three being empty: its worth when Black is to move and when Black waits, and its \
    rank as Black's attack and as White's defence. Each line drawn is one example of its shape. \
    In play, a cell's total is held within ±16,384.";

pub(super) fn draw(weights: &PatternWeights) -> Drawing {
    let heads: [[f32; SHAPES]; HEADS] =
        std::array::from_fn(|head| std::array::from_fn(|shape| gain(weights, head, shape)));

    let mut rows = Vec::new();
    for shape in (0..SHAPES).rev() {
        let mut row = vec![TableCell::Line(piece_line(EXAMPLES[shape]))];
        for gains in heads {
            row.push(TableCell::Heat {
                value: gains[shape],
                scale: colour_scale(gains),
            });
        }
        rows.push(row);
    }

    let headings = vec!["shape", "to move", "waiting", "attack", "defence"];
    Drawing {
        note: NOTE.to_owned(),
        arrangement: Arrangement::Stacked,
        figures: vec![Figure::Table(Table { headings, rows })],
    }
}

/// How a head's output changes when one of four empty lines takes this shape.
fn gain(weights: &PatternWeights, head: usize, shape: usize) -> f32 {
    let mut gain = 0.0;
    for (index, unit) in weights.units.iter().enumerate() {
        let empty = unit.shapes[EMPTY_LINE][head];
        // The first unit adds the lines. In the others, each line multiplies the other three.
        let multiplier = if index == 0 { 1.0 } else { 3.0 * empty };
        gain += unit.output[head] * multiplier * (unit.shapes[shape][head] - empty);
    }
    gain
}

fn piece_line(example: &str) -> PieceLine {
    let cell = |symbol| match symbol {
        'X' => LineCell::Piece(Piece::plain(Side::First)),
        'O' => LineCell::Piece(Piece::plain(Side::Second)),
        '*' => LineCell::Marked,
        _ => LineCell::Empty,
    };
    PieceLine {
        label: example.to_owned(),
        look: Look::Stones,
        cells: example.chars().map(cell).collect(),
    }
}
