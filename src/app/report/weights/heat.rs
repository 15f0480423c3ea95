//! Signed values as colours on a square board.

use crate::app::draw::board::{CELL, centre, square};
use std::collections::BTreeMap;

const SHADES: f32 = 12.0;

/// Draws values by cell, row by row from the top left; ±`scale` is the deepest colour.
pub(super) fn board(
    size: usize,
    values: &[(usize, f32)],
    scale: f32,
    shows_numbers: bool,
) -> String {
    // One path for each shade keeps a page of boards small.
    let mut shades: BTreeMap<i32, String> = BTreeMap::new();
    for &(cell, value) in values {
        *shades
            .entry((value / scale * SHADES).round() as i32)
            .or_default() += &square(size, cell);
    }
    let deepest = if shows_numbers { 0.7 } else { 1.0 };
    let fills = shades
        .into_iter()
        .filter(|&(shade, _)| shade != 0)
        .map(|(shade, path)| {
            let (class, opacity) = (
                if shade > 0 { "plus" } else { "minus" },
                deepest * (shade as f32).abs() / SHADES,
            );
            format!(r#"<path class="{class}" opacity="{opacity:.2}" d="{path}"/>"#)
        });
    let side = size * CELL;
    let ruling: String = (1..size)
        .map(|line| format!("M0 {0}H{side}M{0} 0V{side}", line * CELL))
        .collect();
    let numbers = values
        .iter()
        .filter(|_| shows_numbers)
        .map(|&(cell, value)| {
            let (x, y) = centre(size, cell);
            format!(r#"<text x="{x}" y="{y}" dy=".35em">{value:.1}</text>"#)
        });
    format!(
        r#"<svg class="heat" viewBox="0 0 {side} {side}" font-size="7" text-anchor="middle" role="img" aria-label="Weights by cell">{}<path class="ruling" d="{ruling}"/>{}</svg>"#,
        fills.collect::<String>(),
        numbers.collect::<String>(),
    )
}

/// A table cell that is coloured in the same way.
pub(super) fn cell(value: f32, scale: f32) -> String {
    // Values may span many powers of ten, and a root keeps the small ones visible.
    let (class, tint) = (
        if value > 0.0 { "plus" } else { "minus" },
        55.0 * (value.abs() / scale).sqrt(),
    );
    let decimals = if value.abs() < 100.0 { 2 } else { 0 };
    format!(r#"<td class="{class}" style="--tint:{tint:.0}%">{value:.decimals$}</td>"#)
}
