//! Gomoku games in the Smart Game Format, version 4.

mod charset;
mod reader;
mod syntax;

use super::{Record, Transcript};
use crate::{
    Result,
    core::{
        game::{Game, Outcome, Side},
        record::pick_game,
        text::{check_text, decode_keeping_line_ends},
    },
    games::gomoku::rules::{Cell, Gomoku, Point},
};
use encoding_rs::Encoding;
use syntax::MainLines;

/// SGF's number for gomoku and renju.
const GAME_TYPE: &str = "4";
/// SGF's letters for the sides, by [`Side::index`].
const COLOURS: [&str; 2] = ["B", "W"];
/// The comment on a move that was dealt, in the words that c-gomoku-cli uses too.
const DEALT_COMMENT: &str = "opening move";
const MOVES_PER_LINE: usize = 12;

/// Reads the game with this number, counted from one.
pub(crate) fn read(bytes: &[u8], number: usize) -> Result<Transcript> {
    // An editor that adds a byte-order mark has also changed the encoding, but not `CA[]`.
    let main_line = if Encoding::for_bom(bytes).is_some() {
        let text = decode_keeping_line_ends(bytes)?;
        pick_game(MainLines::new(text.as_bytes(), true), number)?
    } else {
        check_text(bytes)?;
        pick_game(MainLines::new(bytes, false), number)?
    };
    main_line
        .and_then(|properties| reader::read(&properties))
        .map_err(|error| error.at(format!("game {number}")))
}

/// Writes one game. Games can be joined into a collection.
pub(crate) fn write(record: &Record<Gomoku>) -> String {
    let start = &record.start;
    let mut text = format!("(;{}{}", write_game_info(record), write_setup(start));
    for (ply, &cell) in record.moves.iter().enumerate() {
        if ply % MOVES_PER_LINE == 0 {
            text.push('\n');
        }
        let colour = COLOURS[(start.side_to_move().index() + ply) % 2];
        text += &format!(";{colour}{}", write_cell(cell, start.size()));
        if ply < record.dealt {
            text += &format!("C[{DEALT_COMMENT}]");
        }
    }
    text + ")\n"
}

/// Writes the board, the rule, the players and the result.
fn write_game_info(record: &Record<Gomoku>) -> String {
    let size = record.start.size();
    let rule = record.start.rule();
    let [black, white] = &record.names;
    let mut text = format!("FF[4]GM[{GAME_TYPE}]CA[UTF-8]SZ[{size}]RU[{rule}]");
    text += &format!("PB[{}]PW[{}]", escape(black), escape(white));

    match record.result {
        Some(Outcome::Win(side)) => {
            let winner = COLOURS[side.index()];
            let manner = if record.forfeit.is_some() { "F" } else { "" };
            text += &format!("RE[{winner}+{manner}]");
        }
        Some(Outcome::Draw) => text += "RE[0]",
        None => {}
    }
    if let Some(reason) = &record.forfeit {
        text += &format!("GC[{}]", escape(reason));
    }
    text
}

/// Writes the stones that stand before the first move, and the side to move if it is White.
fn write_setup(start: &Gomoku) -> String {
    let mut text = String::new();
    for (side, colour) in Side::BOTH.into_iter().zip(COLOURS) {
        let cells: String = start
            .stones()
            .filter(|&(_, owner)| owner == side)
            .map(|(cell, _)| write_cell(cell, start.size()))
            .collect();
        if !cells.is_empty() {
            text += &format!("A{colour}{cells}");
        }
    }
    if start.side_to_move() == Side::Second {
        text += "PL[W]";
    }
    text
}

/// Writes a cell as a value of two letters, with `[aa]` at the top left.
fn write_cell(cell: Cell, size: usize) -> String {
    let point = Point::of(cell, size);
    let column = char::from(b'a' + point.x as u8);
    let row = char::from(b'a' + point.y as u8);
    format!("[{column}{row}]")
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace(']', "\\]")
        // A text that ends like `;B[hh` would be taken for a value that lost its bracket.
        .replace('[', "\\[")
        .replace(char::is_control, " ")
}
