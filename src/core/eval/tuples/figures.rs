//! Draws what a tuple network thinks a piece is worth on each square, and its features' weights.
//!
//! A single weight means little, because many tuples overlap on a square. So each tuple's weights
//! are averaged over the contents of its other squares, and these means are added up.

use super::{
    TupleBoard,
    layout::Tuple,
    phase::{Phase, UNIT},
    weights::power_of_three,
};
use crate::core::{
    eval::figure::{Arrangement, Drawing, Figure, HeatMap, Table, TableCell, colour_scale},
    game::Diagram,
};
use std::collections::BTreeMap;

// The base-3 digits of a tuple's contents, as the first side sees them.
const EMPTY: usize = 0;
const OWN: usize = 1;
const OTHER: usize = 2;

pub(super) fn draw<T: TupleBoard>(tuples: &[Tuple], phases: &[Phase], board: &Diagram) -> Drawing {
    let shown = shown_phases(phases);
    let worths: Vec<_> = shown
        .iter()
        .map(|(_, phase)| worth_by_cell::<T>(tuples, phase, board))
        .collect();
    let scale = colour_scale(worths.iter().flatten().map(|&(_, worth)| worth));

    let mut figures = Vec::new();
    for ((name, _), values) in shown.iter().zip(worths) {
        figures.push(Figure::BoardMap(HeatMap {
            caption: format!("a piece in the {name}"),
            size: board.size,
            values,
            scale,
            shows_numbers: true,
        }));
    }

    let instead = if T::PIECES_CHANGE_SIDES {
        "the opponent's piece"
    } else {
        "an empty square"
    };
    let mut note = format!(
        "What the tuples add to the first side's score for its piece on each square, in place of \
         {instead}: the mean over all that could stand nearby."
    );
    if T::FEATURES > 0 {
        figures.push(Figure::Table(feature_table::<T>(&shown)));
        note += " The table has the weights of the hand-written features, in the same units.";
    }
    Drawing {
        note,
        arrangement: Arrangement::SideBySide,
        figures,
    }
}

/// The first, the middle and the last phase, with their names.
fn shown_phases(phases: &[Phase]) -> Vec<(&'static str, &Phase)> {
    match phases {
        [] => Vec::new(),
        [only] => vec![("whole game", only)],
        [first, last] => vec![("opening", first), ("ending", last)],
        [first, .., last] => {
            let middle = &phases[phases.len() / 2];
            vec![
                ("opening", first),
                ("middle game", middle),
                ("ending", last),
            ]
        }
    }
}

fn worth_by_cell<T: TupleBoard>(
    tuples: &[Tuple],
    phase: &Phase,
    board: &Diagram,
) -> Vec<(usize, f32)> {
    let instead = if T::PIECES_CHANGE_SIDES { OTHER } else { EMPTY };
    let mut worths = BTreeMap::new();
    for tuple in tuples {
        for (place, &square) in tuple.squares.iter().enumerate() {
            if T::REACHABLE >> square & 1 == 1 {
                let mean = |digit| mean_weight(tuple, phase, place, digit);
                let cell = board.cell(usize::from(square % 8), usize::from(square / 8));
                *worths.entry(cell).or_default() += mean(OWN) - mean(instead);
            }
        }
    }
    Vec::from_iter(worths)
}

/// The mean weight of those contents of a tuple that have this digit in this place.
fn mean_weight(tuple: &Tuple, phase: &Phase, place: usize, digit: usize) -> f32 {
    let [slots, _] = &tuple.slots;
    let mut sum = 0.0;
    for (contents, &slot) in slots.iter().enumerate() {
        if contents / power_of_three(place) % 3 == digit {
            sum += phase.tuples[slot as usize] as f32;
        }
    }
    sum / (slots.len() / 3) as f32 / UNIT
}

fn feature_table<T: TupleBoard>(shown: &[(&'static str, &Phase)]) -> Table {
    let mut headings = vec!["feature"];
    headings.extend(shown.iter().map(|&(name, _)| name));

    let mut rows = Vec::new();
    for (index, &(name, step)) in T::FEATURE_NAMES.iter().take(T::FEATURES).enumerate() {
        let mut row = vec![TableCell::Heading(name.to_owned())];
        for (_, phase) in shown {
            let weight = phase.features[index] as f32 * step as f32 / UNIT;
            row.push(TableCell::Number(weight));
        }
        rows.push(row);
    }
    Table { headings, rows }
}
