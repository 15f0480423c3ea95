//! A [`Diagram`] as SVG, in parts that a page can combine.
//!
//! Cells are numbered row by row from the top left. Cell 0 spans (0, 0) to (`CELL`, `CELL`).

use crate::core::{
    error::printable,
    game::{Diagram, Look, Piece, Side},
};
use maud::{Markup, html};

/// The width of a cell, in SVG units.
pub(crate) const CELL: usize = 20;

// These are shares of the board's width, so that coordinates look as large on a board of any size.
const MARGIN_SHARE: f64 = 0.06;
const FONT_SHARE: f64 = 0.034;

/// The board with its coordinates but not its pieces, and `contents` on top.
pub(crate) fn frame(diagram: &Diagram, label: &str, contents: Markup) -> Markup {
    let width = (diagram.size * CELL) as f64;
    let margin = width * MARGIN_SHARE;
    let font_size = format!("{:.1}", width * FONT_SHARE);
    let corner = format!("-{margin:.1}");
    let outer_width = format!("{:.1}", width + 2.0 * margin);
    let view_box = format!("{corner} {corner} {outer_width} {outer_width}");

    let (background, text_colour) = match diagram.look {
        Look::Stones => ("#e3bf7f", "#5f4720"),
        Look::Discs => ("#23784f", "#d7efe1"),
        Look::Men => ("#ecd9b6", "#5f4720"),
        Look::Marks => ("#f4f1e8", "#5c5a54"),
    };

    html! {
        svg class="board" viewBox=(view_box) role="img" aria-label=(printable(label)) {
            rect x=(corner) y=(corner) width=(outer_width) height=(outer_width)
                rx=(font_size) fill=(background) {}
            (grid(diagram))
            g fill=(text_colour) font-size=(font_size) text-anchor="middle" {
                (coordinates(diagram, margin))
            }
            (contents)
        }
    }
}

/// The columns' letters below the board and the rows' numbers to its left.
pub(crate) fn coordinates(diagram: &Diagram, margin: f64) -> Markup {
    let width = (diagram.size * CELL) as f64;
    let left = format!("{:.1}", -margin / 2.0);
    let bottom = format!("{:.1}", width + margin / 2.0);

    html! {
        @for (index, letter) in (0..diagram.size).zip('a'..) {
            @let middle = index * CELL + CELL / 2;
            text x=(middle) y=(bottom) dy=".35em" { (letter) }
            text x=(left) y=(middle) dy=".35em" { (diagram.row_number(index)) }
        }
    }
}

/// The lines or dark squares of the empty board.
fn grid(diagram: &Diagram) -> Markup {
    let size = diagram.size;
    let (lines, inset, colour) = match diagram.look {
        // Stones stand where lines cross, so the lines run through the middles of the cells.
        Look::Stones => (0..size, CELL / 2, "#7a5c2b"),
        Look::Discs => (0..size + 1, 0, "#124a2f"),
        Look::Marks => (1..size, 0, "#5c5a54"),
        Look::Men => {
            let dark = (0..size * size).filter(|cell| (cell / size + cell % size) % 2 == 1);
            let path: String = dark.map(|cell| square(size, cell)).collect();
            return html! { path d=(path) fill="#a3764c" {} };
        }
    };
    let end = size * CELL - inset;
    let across_and_down = |offset| format!("M{inset} {offset}H{end}M{offset} {inset}V{end}");
    let path: String = lines
        .map(|line| across_and_down(line * CELL + inset))
        .collect();
    html! { path d=(path) stroke=(colour) stroke-width=".6" stroke-linecap="square" {} }
}

/// Path data for a cell's outline.
pub(crate) fn square(size: usize, cell: usize) -> String {
    let left = cell % size * CELL;
    let top = cell / size * CELL;
    format!("M{left} {top}h{CELL}v{CELL}h-{CELL}z")
}

/// The x and y of a cell's centre.
pub(crate) fn centre(size: usize, cell: usize) -> (usize, usize) {
    let x = cell % size * CELL + CELL / 2;
    let y = cell / size * CELL + CELL / 2;
    (x, y)
}

/// A piece with its centre at (`x`, `y`).
pub(crate) fn piece(look: Look, (x, y): (usize, usize), piece: Piece) -> Markup {
    const CROWN: &str = "m-4 3.5l-1-6 3 2.5 2-4.5 2 4.5 3-2.5-1 6z";
    const CROSS: &str = "m-5-5l10 10m0-10l-10 10";

    let is_first = piece.side == Side::First;
    match look {
        Look::Stones => disc((x, y), 9.2, is_first),
        Look::Discs => disc((x, y), 8.2, is_first),
        Look::Men => html! {
            (disc((x, y), 8.0, !is_first))
            @if piece.is_king {
                path d=(format!("M{x} {y}{CROWN}")) fill="#d69e1f" {}
            }
        },
        Look::Marks if is_first => html! {
            path d=(format!("M{x} {y}{CROSS}"))
                stroke="#2563c9" stroke-width="2" stroke-linecap="round" {}
        },
        Look::Marks => html! {
            circle cx=(x) cy=(y) r="5.5" fill="none" stroke="#c9541c" stroke-width="2" {}
        },
    }
}

fn disc((x, y): (usize, usize), radius: f64, is_black: bool) -> Markup {
    let fill = if is_black { "#1c1d21" } else { "#fbfaf6" };
    let rim = if is_black { "#000" } else { "#6b6558" };

    html! { circle cx=(x) cy=(y) r=(radius) fill=(fill) stroke=(rim) stroke-width=".5" {} }
}

/// Dots on the cells that a move visited.
pub(crate) fn trail(diagram: &Diagram, cells: &[usize]) -> Markup {
    // A small board is magnified more, so its dots are drawn smaller.
    let radius = (diagram.size as f64 * 0.25).min(3.0);

    html! {
        @for &cell in cells {
            @let (x, y) = centre(diagram.size, cell);
            circle cx=(x) cy=(y) r=(radius) fill="#ef4444" {}
        }
    }
}
