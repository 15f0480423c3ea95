//! Signed values as colours, on a square grid or in a table.

use crate::{
    app::draw::board::{CELL, centre, coordinates, square},
    core::{eval::figure::HeatMap, game::Diagram},
};
use maud::{Markup, html};
use std::collections::BTreeMap;

/// The number of shades on either side of zero.
const SHADES: f32 = 12.0;
/// The deepest shade is this opaque under a number, so that the number stays legible.
const OPACITY_UNDER_NUMBERS: f32 = 0.7;
/// The deepest tint of a table cell, in per cent.
const DEEPEST_TINT: f32 = 55.0;
/// The width of the coordinates beside a board, as a share of the board's.
const MARGIN_SHARE: f64 = 0.09;

pub(super) fn map(map: &HeatMap) -> Markup {
    let side = map.size * CELL;
    html! {
        svg class="heat" viewBox=(format!("0 0 {side} {side}")) text-anchor="middle"
            role="img" aria-label="Weights by cell" {
            (cells(map))
        }
    }
}

/// A map with the board's coordinates. Cells that have no value are greyed out.
pub(super) fn board_map(map: &HeatMap, board: &Diagram) -> Markup {
    let side = (map.size * CELL) as f64;
    let margin = (side * MARGIN_SHARE).round();
    let outer = side + margin;
    let font_size = (margin * 0.7).min(0.9 * CELL as f64);
    let unused: String = (0..map.size * map.size)
        .filter(|&cell| map.values.iter().all(|&(used, _)| used != cell))
        .map(|cell| square(map.size, cell))
        .collect();

    html! {
        svg class="heat on-board" viewBox=(format!("-{margin} 0 {outer} {outer}"))
            text-anchor="middle" role="img" aria-label="Weights on the board" {
            rect class="ground" width=(side) height=(side) {}
            path class="unused" d=(unused) {}
            (cells(map))
            g class="axes" font-size=(format!("{font_size:.1}")) { (coordinates(board, margin)) }
        }
    }
}

/// The colours from the lowest value of a map to its highest.
pub(super) fn legend(map: &HeatMap) -> Markup {
    let end = format!("{:.2}", map.scale);
    html! {
        p class="legend" {
            span { "−" (end) }
            i style=(format!("opacity:{}", deepest_opacity(map))) {}
            span { "+" (end) }
            span { "Orange is negative, and blue positive." }
        }
    }
}

fn cells(map: &HeatMap) -> Markup {
    let side = map.size * CELL;
    let grid: String = (1..map.size)
        .map(|line| format!("M0 {0}H{side}M{0} 0V{side}", line * CELL))
        .collect();
    // Two or three digits fit in a cell.
    let decimals = match map.scale {
        ..1.0 => 2,
        ..10.0 => 1,
        _ => 0,
    };

    html! {
        (shaded_cells(map))
        path class="ruling" d=(grid) {}
        @if map.shows_numbers {
            g font-size="7" {
                @for &(cell, value) in &map.values {
                    @let (x, y) = centre(map.size, cell);
                    text x=(x) y=(y) dy=".35em" { (format!("{value:.decimals$}")) }
                }
            }
        }
    }
}

fn deepest_opacity(map: &HeatMap) -> f32 {
    if map.shows_numbers {
        OPACITY_UNDER_NUMBERS
    } else {
        1.0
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

    let deepest = deepest_opacity(map);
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
