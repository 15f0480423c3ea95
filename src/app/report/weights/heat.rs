//! Signed values as colours, on a square grid or in a table.

use crate::{
    app::draw::board::{CELL, centre, square},
    core::eval::figure::HeatMap,
};
use maud::{Markup, html};
use std::collections::BTreeMap;

/// The number of shades on either side of zero.
const SHADES: f32 = 12.0;
/// The deepest shade is this opaque under a number, so that the number stays legible.
const OPACITY_UNDER_NUMBERS: f32 = 0.7;
/// The deepest tint of a table cell, in per cent.
const DEEPEST_TINT: f32 = 55.0;

pub(super) fn map(map: &HeatMap) -> Markup {
    let side = map.size * CELL;
    let grid: String = (1..map.size)
        .map(|line| format!("M0 {0}H{side}M{0} 0V{side}", line * CELL))
        .collect();

    html! {
        svg class="heat" viewBox=(format!("0 0 {side} {side}")) font-size="7"
            text-anchor="middle" role="img" aria-label="Weights by cell" {
            (shaded_cells(map))
            path class="ruling" d=(grid) {}
            @if map.shows_numbers {
                @for &(cell, value) in &map.values {
                    @let (x, y) = centre(map.size, cell);
                    text x=(x) y=(y) dy=".35em" { (format!("{value:.1}")) }
                }
            }
        }
    }
}

/// All the cells of one shade share a path, which keeps a page of heat maps small.
fn shaded_cells(map: &HeatMap) -> Markup {
    let mut paths: BTreeMap<i32, String> = BTreeMap::new();
    for &(cell, value) in &map.values {
        let shade = (value / map.scale * SHADES).round() as i32;
        if shade != 0 {
            paths
                .entry(shade)
                .or_default()
                .push_str(&square(map.size, cell));
        }
    }

    let deepest = if map.shows_numbers {
        OPACITY_UNDER_NUMBERS
    } else {
        1.0
    };
    html! {
        @for (shade, outline) in paths {
            @let opacity = deepest * (shade as f32).abs() / SHADES;
            path class=(sign_class(shade as f32)) opacity=(format!("{opacity:.2}")) d=(outline) {}
        }
    }
}

pub(super) fn table_cell(value: f32, scale: f32) -> Markup {
    // Values may span many powers of ten, and a square root keeps the small ones visible.
    let tint = DEEPEST_TINT * (value.abs() / scale).sqrt();
    let decimals = if value.abs() < 100.0 { 2 } else { 0 };
    html! {
        td class=(sign_class(value)) style=(format!("--tint:{tint:.0}%")) {
            (format!("{value:.decimals$}"))
        }
    }
}

/// The style sheet's class for the colour of a value.
fn sign_class(value: f32) -> &'static str {
    if value > 0.0 { "plus" } else { "minus" }
}
