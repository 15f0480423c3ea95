//! The stones network: the weights around a stone, and how each side's window is fed.

use super::{Drawing, heat, largest, tensor};
use crate::{
    app::report::html,
    core::eval::Tensors,
    games::gomoku::eval::{board_network::SIZE, stone_network::UNITS_PER_GROUP},
};
use ndarray::{ArrayView2, Axis, Ix1, Ix2};

const MOST_GROUPS: usize = 4;
const REACH: isize = 4;
const WINDOW: usize = 2 * REACH as usize + 1;
/// The even units of a group, as steps right and up. The odd ones are their mirror images.
const DIRECTIONS: [(isize, isize); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

pub(super) fn draw(tensors: &Tensors) -> Option<Drawing> {
    let weights = tensor::<Ix2>(tensors, "hidden_weights")?;
    let (biases, outputs) = (
        tensor::<Ix1>(tensors, "hidden_biases")?,
        tensor::<Ix1>(tensors, "output_weights")?,
    );
    let (groups, scale) = (
        weights.nrows() / UNITS_PER_GROUP,
        largest(weights.iter().copied()),
    );
    let figure = |(group, units): (usize, ArrayView2<'_, f32>)| {
        let first = group * UNITS_PER_GROUP;
        let (last, bias, output) = (
            first + UNITS_PER_GROUP,
            biases.get(first)?,
            outputs.get(first)?,
        );
        let caption = format!(
            "units {} to {last}: bias {bias:+.2}, output {output:+.2}",
            first + 1
        );
        Some(
            html::figure(
                maud::PreEscaped(heat::board(WINDOW, &star(units)?, scale, true)),
                &caption,
            )
            .into_string(),
        )
    };
    let shown = weights
        .axis_chunks_iter(Axis(0), UNITS_PER_GROUP)
        .take(groups.min(MOST_GROUPS));
    let figures: String = shown.enumerate().map(figure).collect::<Option<_>>()?;
    let feeds = [
        tensor::<Ix1>(tensors, "mover_feed")?,
        tensor::<Ix1>(tensors, "waiting_feed")?,
    ];
    let rows = [
        "own stone",
        "opposing stone",
        "off the board",
        "the centre",
        "factor on the output",
    ];
    let rows = rows.iter().zip(feeds[0].iter().zip(feeds[1]));
    let rows = rows.map(|(name, (mover, waiting))| {
        format!("<th>{name}</th><td>{mover:+.2}</td><td>{waiting:+.2}</td>")
    });
    let table = html::table(
        &["input", "around the mover's stones", "around the other's"],
        rows.map(maud::PreEscaped),
    )
    .into_string();
    let more = if groups > MOST_GROUPS {
        format!(" These are {MOST_GROUPS} of {groups} groups.")
    } else {
        String::new()
    };
    let note = format!(
        "The network looks along the four lines through each stone, here at the centre. Eight units share these \
         weights: the four drawn, and their mirror images. Blue is positive and orange negative.{more}"
    );
    Some((
        note,
        format!(r#"<div class="pair stars">{figures}{table}</div>"#),
    ))
}

/// The weights of a group's four lines, by cell of the window.
fn star(units: ArrayView2<'_, f32>) -> Option<Vec<(usize, f32)>> {
    let arms = DIRECTIONS
        .into_iter()
        .enumerate()
        .flat_map(|line| (-REACH..=REACH).map(move |steps| (line, steps)));
    // The lines share the centre.
    let cells = arms
        .filter(|&((line, _), steps)| steps != 0 || line == 0)
        .map(|((line, (right, up)), steps)| {
            let input = (SIZE * SIZE / 2).wrapping_add_signed(steps * (up * SIZE as isize + right));
            let cell =
                (WINDOW * WINDOW / 2).wrapping_add_signed(steps * (right - up * WINDOW as isize));
            Some((cell, *units.get((2 * line, input))?))
        });
    cells.collect()
}
