//! Draws the `window` network: the groups as in `stones`, and each pair along its two lines.

use super::weights::{UNITS_PER_PAIR, WindowWeights};
use crate::{
    core::eval::figure::{Drawing, Figure},
    games::gomoku::eval::stones::{self, UNITS_PER_GROUP},
};

pub(super) fn draw(weights: &WindowWeights) -> Drawing {
    let mut drawing = stones::draw(&weights.stones);
    if !weights.pairs.is_empty() {
        drawing.note +=
            " The other units come in pairs, and each reads one of the two lines drawn.";
    }

    // The table of the feeds stays last.
    let table = drawing.figures.pop();
    let mut first = weights.stones.groups.len() * UNITS_PER_GROUP;
    for pair in &weights.pairs {
        let units = first..first + UNITS_PER_PAIR;
        let scale = stones::scale_of([&pair.weights]);
        let map = stones::line_map(&pair.weights, units, pair.directions(), scale);
        drawing.figures.push(Figure::HeatMap(map));
        first += UNITS_PER_PAIR;
    }
    drawing.figures.extend(table);
    drawing
}
