//! Draws the `stones` network: the weights around a stone, and how each side's window is fed.

use super::weights::{DIRECTIONS, Group, REACH, StoneWeights, UNITS_PER_GROUP};
use crate::core::eval::figure::{
    Arrangement, Drawing, Figure, HeatMap, Table, TableCell, colour_scale,
};
use std::ops::Range;

const MAX_GROUPS_DRAWN: usize = 4;
/// The side of the square that a group's lines fit in.
const MAP_SIZE: usize = 2 * REACH as usize + 1;
const MAP_CENTRE: usize = MAP_SIZE * MAP_SIZE / 2;
/// A name for each of a feed's values.
const FEED_NAMES: [&str; 5] = [
    "own stone",
    "opposing stone",
    "off the board",
    "the centre",
    "factor on the output",
];

pub(crate) fn draw(weights: &StoneWeights) -> Drawing {
    let groups = &weights.groups;
    let scale = scale_of(groups);

    let mut figures = Vec::new();
    for (index, group) in groups.iter().take(MAX_GROUPS_DRAWN).enumerate() {
        let units = index * UNITS_PER_GROUP..(index + 1) * UNITS_PER_GROUP;
        // Each line is drawn as it is read one way.
        let directions = DIRECTIONS.into_iter().step_by(2);
        figures.push(Figure::HeatMap(line_map(group, units, directions, scale)));
    }
    figures.push(Figure::Table(feed_table(weights)));

    let mut note = String::from(
        "The network looks along the four lines through each stone, here at the centre. Eight \
         units share these weights: the four drawn, and their mirror images. Blue is positive and \
         orange negative.",
    );
    if groups.len() > MAX_GROUPS_DRAWN {
        note += &format!(" These are {MAX_GROUPS_DRAWN} of {} groups.", groups.len());
    }

    Drawing {
        note,
        arrangement: Arrangement::SideBySide,
        figures,
    }
}

/// A colour scale that fits the weights of these groups.
pub(crate) fn scale_of<'a>(groups: impl IntoIterator<Item = &'a Group>) -> f32 {
    let along_line = |group: &'a Group| (-REACH..=REACH).map(|steps| group.weight_at(steps));
    colour_scale(groups.into_iter().flat_map(along_line))
}

/// The weights that some units share, along a line in each of these directions.
pub(crate) fn line_map(
    group: &Group,
    units: Range<usize>,
    directions: impl IntoIterator<Item = (isize, isize)>,
    scale: f32,
) -> HeatMap {
    let mut values = Vec::new();
    for (line, (right, up)) in directions.into_iter().enumerate() {
        // The rows of a heat map run downwards.
        let stride = right - up * MAP_SIZE as isize;
        for steps in -REACH..=REACH {
            // The lines share the centre, so only the first one draws it.
            if steps != 0 || line == 0 {
                let cell = MAP_CENTRE.wrapping_add_signed(steps * stride);
                values.push((cell, group.weight_at(steps)));
            }
        }
    }

    let first = units.start + 1;
    let last = units.end;
    HeatMap {
        caption: format!(
            "units {first} to {last}: bias {:+.2}, output {:+.2}",
            group.bias, group.output
        ),
        size: MAP_SIZE,
        values,
        scale,
        shows_numbers: true,
    }
}

fn feed_table(weights: &StoneWeights) -> Table {
    let mover = weights.mover.values();
    let waiting = weights.waiting.values();

    let mut rows = Vec::new();
    for (index, name) in FEED_NAMES.into_iter().enumerate() {
        rows.push(vec![
            TableCell::Heading(name.to_owned()),
            TableCell::Number(mover[index]),
            TableCell::Number(waiting[index]),
        ]);
    }
    Table {
        headings: vec!["input", "around the mover's stones", "around the other's"],
        rows,
    }
}
