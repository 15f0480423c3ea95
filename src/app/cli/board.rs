//! Draws a board as text, in colour on a terminal.

use crate::{
    app::play::View,
    core::game::{Diagram, Look, Piece, Side},
};
use crossterm::style::{Color, Stylize};
use std::io::{self, IsTerminal};

/// The heat map's colours, from the coolest digit to the hottest.
const HEAT: [u8; 10] = [238, 240, 60, 61, 67, 73, 143, 179, 208, 196];

// These colours, like all in this file, are indices into the 256-colour ANSI palette.
const WINNING_LINE_COLOUR: u8 = 167;
const LAST_MOVE_COLOUR: u8 = 67;

/// The largest board that [`in_one_line`] writes.
const MAX_ONE_LINE_SIZE: usize = 4;

/// How a cell is drawn in colour.
struct CellStyle {
    glyph: char,
    foreground: u8,
    background: u8,
}

/// A cell as one plain character.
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
    let size = diagram.size;
    let in_colour = in_colour();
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

    let mut lines = vec![format!("  {letters}")];
    for row in 0..size {
        let cells: String = (0..size).map(|column| cell(row, column)).collect();
        lines.push(format!("{:>2}{cells}", diagram.row_number(row)));
    }
    lines
}

/// A board to play on. Parentheses mark the last move, and brackets the winning line.
pub(super) fn draw_game(view: &View, is_flipped: bool) -> Vec<String> {
    let size = view.diagram.size;
    let in_colour = in_colour();
    let mut order: Vec<usize> = (0..size).collect();
    if is_flipped {
        order.reverse();
    }

    let letters: String = order
        .iter()
        .map(|&column| format!("  {}", char::from(b'a' + column as u8)))
        .collect();
    let mut lines = vec![format!("  {letters}")];
    for &row in &order {
        let mut line = format!("{:>2} ", view.diagram.row_number(row));
        for &column in &order {
            line += &draw_game_cell(view, row, column, in_colour);
        }
        lines.push(line);
    }
    lines
}

/// One cell of [`draw_game`], three characters wide.
fn draw_game_cell(view: &View, row: usize, column: usize, in_colour: bool) -> String {
    let look = view.diagram.look;
    let index = row * view.diagram.size + column;
    let piece = view.diagram.cells[index];
    let is_dark = (row + column) % 2 == 1;
    let ([left, right], highlight) = if view.winning_line.contains(&index) {
        (['[', ']'], Some(WINNING_LINE_COLOUR))
    } else if view.last_path().contains(&index) {
        (['(', ')'], Some(LAST_MOVE_COLOUR))
    } else {
        ([' ', ' '], None)
    };
    if !in_colour {
        return format!("{left}{}{right}", symbol(look, piece, is_dark));
    }

    let style = cell_style(look, piece, is_dark);
    format!("{left}{}{right}", style.glyph)
        .with(Color::AnsiValue(style.foreground))
        .on(Color::AnsiValue(highlight.unwrap_or(style.background)))
        .to_string()
}

fn cell_style(look: Look, piece: Option<Piece>, is_dark: bool) -> CellStyle {
    const BLACK: u8 = 16;
    const WHITE: u8 = 231;
    const BLUE: u8 = 19;
    const RED: u8 = 124;

    let (background, grid_colour) = match look {
        Look::Stones => (137, 94),
        Look::Discs => (28, 22),
        Look::Men if is_dark => (130, 130),
        Look::Men => (223, 223),
        Look::Marks => (253, 244),
    };
    let Some(Piece { side, is_king }) = piece else {
        return CellStyle {
            glyph: '·',
            foreground: grid_colour,
            background,
        };
    };
    let (glyph, side_colours) = match look {
        Look::Marks => (['X', 'O'][side.index()], [BLUE, RED]),
        Look::Men if is_king => ('♛', [WHITE, BLACK]),
        Look::Men => ('●', [WHITE, BLACK]),
        Look::Stones | Look::Discs => ('●', [BLACK, WHITE]),
    };
    CellStyle {
        glyph,
        foreground: side_colours[side.index()],
        background,
    }
}

/// A board small enough for one line, as `X.O/.X./..O`.
pub(super) fn in_one_line(diagram: &Diagram) -> Option<String> {
    if diagram.size > MAX_ONE_LINE_SIZE {
        return None;
    }
    let row = |cells: &[Option<Piece>]| {
        cells
            .iter()
            .map(|&piece| symbol(diagram.look, piece, true))
            .collect::<String>()
    };
    let rows: Vec<String> = diagram.cells.chunks(diagram.size).map(row).collect();
    Some(rows.join("/"))
}
