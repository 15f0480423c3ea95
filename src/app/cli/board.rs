//! Draws a board as text, in colour on a terminal.

use crate::{
    app::play::View,
    core::game::{Diagram, Look, Piece, Side},
};
use crossterm::style::{Color, Stylize};
use std::io::{self, IsTerminal};

/// The heat map's colours, from the coolest digit to the hottest.
const HEAT: [u8; 10] = [238, 240, 60, 61, 67, 73, 143, 179, 208, 196];

fn symbol(look: Look, piece: Option<Piece>, is_dark: bool) -> char {
    match (look, piece) {
        (Look::Men, None) if !is_dark => ' ',
        (_, None) => '.',
        (Look::Men, Some(Piece { side, is_king })) => {
            [['w', 'W'], ['b', 'B']][side.index()][usize::from(is_king)]
        }
        (_, Some(piece)) if piece.side == Side::First => 'X',
        (_, Some(_)) => 'O',
    }
}

fn in_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// The board's lines with coordinates. `heat` gives some empty cells a digit to show.
pub(super) fn draw(diagram: &Diagram, heat: &dyn Fn(usize) -> Option<u8>) -> Vec<String> {
    let (size, in_colour) = (diagram.size, in_colour());
    let cell = |row: usize, column: usize| {
        let piece = diagram.cells[row * size + column];
        match heat(row * size + column).filter(|_| piece.is_none()) {
            Some(digit) if in_colour => {
                format!(
                    " {}",
                    digit
                        .to_string()
                        .with(Color::AnsiValue(HEAT[usize::from(digit) % 10]))
                )
            }
            Some(digit) => format!(" {digit}"),
            None if in_colour && piece.is_some() => {
                format!(" {}", symbol(diagram.look, piece, true).bold())
            }
            None => format!(" {}", symbol(diagram.look, piece, (row + column) % 2 == 1)),
        }
    };
    let letters: String = (b'a'..)
        .take(size)
        .map(|letter| format!(" {}", char::from(letter)))
        .collect();
    let row = |row: usize| {
        format!(
            "{:>2}{}",
            diagram.row_number(row),
            (0..size)
                .map(|column| cell(row, column))
                .collect::<String>()
        )
    };
    [format!("  {letters}")]
        .into_iter()
        .chain((0..size).map(row))
        .collect()
}

/// A board to play on. Parentheses mark the last move, and brackets the winning line.
pub(super) fn draw_game(view: &View, is_flipped: bool) -> Vec<String> {
    let (
        &Diagram {
            look,
            size,
            ref cells,
        },
        in_colour,
    ) = (&view.diagram, in_colour());
    let as_seen = || (0..size).map(|place| if is_flipped { size - 1 - place } else { place });
    let cell = |row: usize, column: usize| {
        let (index, is_dark) = (row * size + column, (row + column) % 2 == 1);
        let (left, right, highlight) = match (
            view.winning_line.contains(&index),
            view.last_path().contains(&index),
        ) {
            (true, _) => ('[', ']', Some(167)),
            (false, true) => ('(', ')', Some(67)),
            (false, false) => (' ', ' ', None),
        };
        if !in_colour {
            return format!("{left}{}{right}", symbol(look, cells[index], is_dark));
        }
        let (glyph, ink, paper) = paint(look, cells[index], is_dark);
        let styled = format!("{left}{glyph}{right}").with(Color::AnsiValue(ink));
        styled
            .on(Color::AnsiValue(highlight.unwrap_or(paper)))
            .to_string()
    };
    let letters: String = as_seen()
        .map(|column| format!("  {}", char::from(b'a' + column as u8)))
        .collect();
    let row = |row: usize| {
        format!(
            "{:>2} {}",
            view.diagram.row_number(row),
            as_seen()
                .map(|column| cell(row, column))
                .collect::<String>()
        )
    };
    [format!("  {letters}")]
        .into_iter()
        .chain(as_seen().map(row))
        .collect()
}

/// A cell's glyph, its colour and the colour behind it.
fn paint(look: Look, piece: Option<Piece>, is_dark: bool) -> (char, u8, u8) {
    const BLACK: u8 = 16;
    const WHITE: u8 = 231;
    let (paper, ruling) = match look {
        Look::Stones => (137, 94),
        Look::Discs => (28, 22),
        Look::Men if is_dark => (130, 130),
        Look::Men => (223, 223),
        Look::Marks => (253, 244),
    };
    let Some(Piece { side, is_king }) = piece else {
        return ('·', ruling, paper);
    };
    match look {
        Look::Marks => (['X', 'O'][side.index()], [19, 124][side.index()], paper),
        Look::Men => (
            if is_king { '♛' } else { '●' },
            [WHITE, BLACK][side.index()],
            paper,
        ),
        Look::Stones | Look::Discs => ('●', [BLACK, WHITE][side.index()], paper),
    }
}

/// A board small enough for one line, as `X.O/.X./..O`.
pub(super) fn in_one_line(diagram: &Diagram) -> Option<String> {
    let row = |cells: &[Option<Piece>]| {
        cells
            .iter()
            .map(|&piece| symbol(diagram.look, piece, true))
            .collect::<String>()
    };
    (diagram.size <= 4).then(|| {
        diagram
            .cells
            .chunks(diagram.size)
            .map(row)
            .collect::<Vec<_>>()
            .join("/")
    })
}
