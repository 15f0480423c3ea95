//! Draws a board as text, in colour on a terminal.

use crate::{
    app::play::LiveGame,
    core::game::{Diagram, Look, Notation, Piece, Side},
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

/// A cell as one plain character.
fn symbol(look: Look, piece: Option<Piece>, is_dark: bool) -> char {
    match (look, piece) {
        (Look::Men, None) if !is_dark => ' ',
        (_, None) => '.',
        (Look::Men, Some(Piece { side, is_king })) => {
            [['w', 'W'], ['b', 'B']][side.index()][usize::from(is_king)]
        }
        (_, Some(piece)) => ['X', 'O'][piece.side.index()],
    }
}

fn in_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// The board's lines with coordinates, around cells that are `width` characters wide.
fn frame(
    diagram: &Diagram,
    is_flipped: bool,
    width: usize,
    draw_cell: &dyn Fn(usize, bool) -> String,
) -> Vec<String> {
    let mut order: Vec<usize> = (0..diagram.size).collect();
    if is_flipped {
        order.reverse();
    }

    let letter = |&column: &usize| format!("{:>width$}", char::from(b'a' + column as u8));
    let mut lines = vec![format!("  {}", String::from_iter(order.iter().map(letter)))];
    for &row in &order {
        let number = format!("{:>2}", diagram.row_number(row));
        let mut line = format!("{number:width$}");
        for &column in &order {
            let is_dark = (row + column) % 2 == 1;
            line += &draw_cell(row * diagram.size + column, is_dark);
        }
        lines.push(line);
    }
    lines
}

/// A board to look at. `heat` gives some empty cells a digit to show.
pub(super) fn draw(diagram: &Diagram, heat: &dyn Fn(usize) -> Option<u8>) -> Vec<String> {
    let in_colour = in_colour();
    frame(diagram, false, 2, &|cell, is_dark| {
        let piece = diagram.cells[cell];
        let symbol = symbol(diagram.look, piece, is_dark);
        match heat(cell).filter(|_| piece.is_none()) {
            Some(digit) if in_colour => {
                let colour = Color::AnsiValue(HEAT[usize::from(digit) % 10]);
                format!(" {}", digit.to_string().with(colour))
            }
            Some(digit) => format!(" {digit}"),
            None if in_colour && piece.is_some() => format!(" {}", symbol.bold()),
            None => format!(" {symbol}"),
        }
    })
}

/// A board to play on from `side`. Parentheses mark the last move, and brackets the winning line.
pub(super) fn draw_game(game: &LiveGame, side: Side) -> Vec<String> {
    let diagram = game.position().diagram();
    let winning_line = game.position().winning_line();
    let last_path = game.last_path();
    let in_colour = in_colour();
    let is_flipped = diagram.look == Look::Men && side == Side::Second;
    frame(&diagram, is_flipped, 3, &|cell, is_dark| {
        let piece = diagram.cells[cell];
        let ([left, right], highlight) = if winning_line.contains(&cell) {
            (['[', ']'], Some(WINNING_LINE_COLOUR))
        } else if last_path.contains(&cell) {
            (['(', ')'], Some(LAST_MOVE_COLOUR))
        } else {
            ([' ', ' '], None)
        };
        if !in_colour {
            return format!("{left}{}{right}", symbol(diagram.look, piece, is_dark));
        }

        // The colour of the cell, and that of the dot on an empty one.
        let (background, grid_colour) = match diagram.look {
            Look::Stones => (137, 94),
            Look::Discs => (28, 22),
            Look::Men if is_dark => (130, 130),
            Look::Men => (223, 223),
            Look::Marks => (253, 244),
        };
        let (glyph, colour) = piece.map_or(('·', grid_colour), |piece| glyph(diagram.look, piece));
        format!("{left}{glyph}{right}")
            .with(Color::AnsiValue(colour))
            .on(Color::AnsiValue(highlight.unwrap_or(background)))
            .to_string()
    })
}

/// A piece's character on a coloured board, and its colour.
fn glyph(look: Look, Piece { side, is_king }: Piece) -> (char, u8) {
    const BLACK: u8 = 16;
    const WHITE: u8 = 231;
    const BLUE: u8 = 19;
    const RED: u8 = 124;

    let (glyph, colours) = match look {
        Look::Marks => (['X', 'O'][side.index()], [BLUE, RED]),
        Look::Men if is_king => ('♛', [WHITE, BLACK]),
        Look::Men => ('●', [WHITE, BLACK]),
        Look::Stones | Look::Discs => ('●', [BLACK, WHITE]),
    };
    (glyph, colours[side.index()])
}

/// A board small enough for one line, as `X.O/.X./..O`.
pub(super) fn in_one_line(diagram: &Diagram) -> Option<String> {
    if diagram.size > MAX_ONE_LINE_SIZE {
        return None;
    }
    let symbol = |&piece: &Option<Piece>| symbol(diagram.look, piece, true);
    let row = |cells: &[Option<Piece>]| String::from_iter(cells.iter().map(symbol));
    let rows: Vec<String> = diagram.cells.chunks(diagram.size).map(row).collect();
    Some(rows.join("/"))
}
