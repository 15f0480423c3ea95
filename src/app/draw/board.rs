//! A [`Diagram`] as SVG, in parts that a page can combine. Cell 0 spans (0, 0) to (`CELL`, `CELL`).

use super::escape;
use crate::core::game::{Diagram, Look, Piece, Side};

pub(crate) const CELL: usize = 20;

/// The board with its coordinates but not its pieces, and `contents` on top.
pub(crate) fn frame(diagram: &Diagram, label: &str, contents: &str) -> String {
    let side = diagram.size * CELL;
    // In proportion to the board, so that the coordinates are as large on one of any size.
    let (margin, font) = (side as f64 * 0.06, side as f64 * 0.034);
    let (whole, near, far) = (
        side as f64 + 2.0 * margin,
        -margin / 2.0,
        side as f64 + margin / 2.0,
    );
    let (paper, ink) = match diagram.look {
        Look::Stones => ("#e3bf7f", "#5f4720"),
        Look::Discs => ("#23784f", "#d7efe1"),
        Look::Men => ("#ecd9b6", "#5f4720"),
        Look::Marks => ("#f4f1e8", "#5c5a54"),
    };
    let coordinates: String = (0..diagram.size)
        .zip('a'..)
        .map(|(index, letter)| {
            let (at, number) = (index * CELL + CELL / 2, diagram.row_number(index));
            format!(r#"<text x="{at}" y="{far:.1}" dy=".35em">{letter}</text><text x="{near:.1}" y="{at}" dy=".35em">{number}</text>"#)
        })
        .collect();
    format!(
        r#"<svg class="board" viewBox="-{margin:.1} -{margin:.1} {whole:.1} {whole:.1}" role="img" aria-label="{}"><rect x="-{margin:.1}" y="-{margin:.1}" width="{whole:.1}" height="{whole:.1}" rx="{font:.1}" fill="{paper}"/>{}<g fill="{ink}" font-size="{font:.1}" text-anchor="middle">{coordinates}</g>{contents}</svg>"#,
        escape(label),
        ruling(diagram),
    )
}

fn ruling(&Diagram { look, size, .. }: &Diagram) -> String {
    let lines = |places: std::ops::Range<usize>, inset: usize, colour: &str| {
        let end = size * CELL - inset;
        let path: String = places
            .map(|place| format!("M{inset} {0}H{end}M{0} {inset}V{end}", place * CELL + inset))
            .collect();
        format!(r#"<path d="{path}" stroke="{colour}" stroke-width=".6" stroke-linecap="square"/>"#)
    };
    match look {
        Look::Stones => lines(0..size, CELL / 2, "#7a5c2b"),
        Look::Discs => lines(0..size + 1, 0, "#124a2f"),
        Look::Marks => lines(1..size, 0, "#5c5a54"),
        Look::Men => {
            let dark = (0..size * size).filter(|cell| (cell / size + cell % size) % 2 == 1);
            format!(
                r##"<path d="{}" fill="#a3764c"/>"##,
                dark.map(|cell| square(size, cell)).collect::<String>()
            )
        }
    }
}

/// Path data for a cell's outline.
pub(crate) fn square(size: usize, cell: usize) -> String {
    format!(
        "M{} {}h{CELL}v{CELL}h-{CELL}z",
        cell % size * CELL,
        cell / size * CELL
    )
}

pub(crate) fn centre(size: usize, cell: usize) -> (usize, usize) {
    (cell % size * CELL + CELL / 2, cell / size * CELL + CELL / 2)
}

pub(crate) fn piece(look: Look, (x, y): (usize, usize), piece: Piece) -> String {
    let is_first = piece.side == Side::First;
    let disc = |radius: f64, is_black: bool| {
        let (fill, rim) = if is_black {
            ("#1c1d21", "#000")
        } else {
            ("#fbfaf6", "#6b6558")
        };
        format!(
            r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}" stroke="{rim}" stroke-width=".5"/>"#
        )
    };
    match look {
        Look::Stones => disc(9.2, is_first),
        Look::Discs => disc(8.2, is_first),
        Look::Men if piece.is_king => {
            disc(8.0, !is_first)
                + &format!(
                    r##"<path d="M{x} {y}m-4 3.5l-1-6 3 2.5 2-4.5 2 4.5 3-2.5-1 6z" fill="#d69e1f"/>"##
                )
        }
        Look::Men => disc(8.0, !is_first),
        Look::Marks if is_first => format!(
            r##"<path d="M{x} {y}m-5-5l10 10m0-10l-10 10" stroke="#2563c9" stroke-width="2" stroke-linecap="round"/>"##
        ),
        Look::Marks => {
            format!(
                r##"<circle cx="{x}" cy="{y}" r="5.5" fill="none" stroke="#c9541c" stroke-width="2"/>"##
            )
        }
    }
}

/// Dots on the cells that a move visited.
pub(crate) fn trail(diagram: &Diagram, cells: &[usize]) -> String {
    let radius = (diagram.size as f64 * 0.25).min(3.0);
    let dot = |&cell: &usize| {
        let (x, y) = centre(diagram.size, cell);
        format!(r##"<circle cx="{x}" cy="{y}" r="{radius}" fill="#ef4444"/>"##)
    };
    cells.iter().map(dot).collect()
}
