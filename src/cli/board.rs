//! Draws a board as text, in colour on a terminal.

use crate::game::{Diagram, Look, Piece, Side};
use crossterm::style::{Color, Stylize};
use std::io::{self, IsTerminal};

/// The heat map's colours, from the coolest digit to the hottest.
const HEAT: [u8; 10] = [238, 240, 60, 61, 67, 73, 143, 179, 208, 196];

fn symbol(look: Look, piece: Option<Piece>, is_dark: bool) -> char {
    match (look, piece) {
        (Look::Men, None) if !is_dark => ' ',
        (_, None) => '.',
        (Look::Men, Some(Piece { side, is_king })) => [['w', 'W'], ['b', 'B']][side.index()][usize::from(is_king)],
        (_, Some(piece)) if piece.side == Side::First => 'X',
        (_, Some(_)) => 'O',
    }
}

/// The board's lines with coordinates. `heat` gives some empty cells a digit to show.
pub(super) fn draw(diagram: &Diagram, heat: &dyn Fn(usize) -> Option<u8>) -> Vec<String> {
    let in_colour = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let size = diagram.size;
    let cell = |row: usize, column: usize| {
        let piece = diagram.cells[row * size + column];
        match heat(row * size + column).filter(|_| piece.is_none()) {
            Some(digit) if in_colour => {
                format!(" {}", digit.to_string().with(Color::AnsiValue(HEAT[usize::from(digit) % 10])))
            }
            Some(digit) => format!(" {digit}"),
            None if in_colour && piece.is_some() => format!(" {}", symbol(diagram.look, piece, true).bold()),
            None => format!(" {}", symbol(diagram.look, piece, (row + column) % 2 == 1)),
        }
    };
    let letters: String = (b'a'..).take(size).map(|letter| format!(" {}", char::from(letter))).collect();
    let row = |row: usize| {
        format!("{:>2}{}", diagram.row_number(row), (0..size).map(|column| cell(row, column)).collect::<String>())
    };
    [format!("  {letters}")].into_iter().chain((0..size).map(row)).collect()
}

/// A board small enough for one line, as `X.O/.X./..O`.
pub(super) fn in_one_line(diagram: &Diagram) -> Option<String> {
    let row =
        |cells: &[Option<Piece>]| cells.iter().map(|&piece| symbol(diagram.look, piece, true)).collect::<String>();
    (diagram.size <= 4).then(|| diagram.cells.chunks(diagram.size).map(row).collect::<Vec<_>>().join("/"))
}
