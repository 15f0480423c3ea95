//! A short line of pieces, as a picture that heads a table's row.

use crate::{
    app::draw::board::{self, CELL},
    core::eval::figure::{LineCell, PieceLine},
};
use maud::{Markup, html};

const BOARD_COLOUR: &str = "#e3bf7f";
const GRID_COLOUR: &str = "#7a5c2b";
const MARK_COLOUR: &str = "#dc2626";

pub(super) fn draw(line: &PieceLine) -> Markup {
    let length = line.cells.len();
    let width = length * CELL;
    html! {
        svg viewBox=(format!("0 0 {width} {CELL}")) role="img" aria-label=(line.label) {
            rect width=(width) height=(CELL) rx="3" fill=(BOARD_COLOUR) {}
            (grid_line(&format!("M0 {}H{width}", CELL / 2)))
            @for (index, &cell) in line.cells.iter().enumerate() {
                @let (x, y) = board::centre(length, index);
                @match cell {
                    LineCell::Empty => { (grid_line(&format!("M{x} 0v{CELL}"))) }
                    LineCell::Marked => { circle cx=(x) cy=(y) r="4.5" fill=(MARK_COLOUR) {} }
                    LineCell::Piece(piece) => { (board::piece(line.look, (x, y), piece)) }
                }
            }
        }
    }
}

fn grid_line(outline: &str) -> Markup {
    html! { path d=(outline) stroke=(GRID_COLOUR) stroke-width=".6" {} }
}
