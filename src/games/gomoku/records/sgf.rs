//! Gomoku games in the Smart Game Format.

mod syntax;

pub(crate) use syntax::main_lines;

use super::{Record, Transcript};
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{Game, Outcome, Side},
    },
    games::gomoku::rules::{Cell, Gomoku, Point, Rule},
};
use syntax::Property;

/// SGF's number for gomoku and renju.
const GAME_TYPE: &str = "4";
/// SGF's letters for the sides, by [`Side::index`].
const COLOURS: [&str; 2] = ["B", "W"];
/// The side of the board when a game has no `SZ` property.
const DEFAULT_SIZE: &str = "15";
const MOVES_PER_LINE: usize = 12;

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
        .replace(char::is_control, " ")
}

/// Reads one of the [`main_lines`].
pub(crate) fn read(properties: &[Property]) -> Result<Transcript> {
    // The size is read first, because it may follow stones whose rows depend on it.
    let mut transcript = match properties.iter().find(|property| property.name == "SZ") {
        Some(size) => {
            let (width, height) = split_pair(&size.value);
            Transcript::on_board(width, height).map_err(|error| error.at(size.place()))?
        }
        None => Transcript::on_board(DEFAULT_SIZE, DEFAULT_SIZE)?,
    };
    for property in properties {
        apply(&mut transcript, property).map_err(|error| error.at(property.place()))?;
    }
    Ok(transcript)
}

/// Splits a value of the form `a:b`. A single value stands for both halves.
fn split_pair(value: &str) -> (&str, &str) {
    value.split_once(':').unwrap_or((value, value))
}

/// Adds one property to the game. Those that do not affect it, such as comments, are skipped.
fn apply(game: &mut Transcript, property: &Property) -> Result<()> {
    let name = property.name.as_str();
    let value = property.value.trim();
    // A property that belongs to one side ends with that side's letter.
    let side = if name.ends_with('B') {
        Side::First
    } else {
        Side::Second
    };

    match name {
        "GM" if value != GAME_TYPE => {
            let problem = format!("game type `{}` is not gomoku", excerpt(value));
            return Err(Error::notation(problem).fix(format!("give a game of type {GAME_TYPE}")));
        }
        "RU" => game.rule = read_rule(value)?,
        "RE" => game.result = read_result(value),
        "PB" | "PW" => game.names[side.index()] = value.to_owned(),
        "PL" if game.moves.is_empty() => {
            game.first_to_move = if value.eq_ignore_ascii_case("w") {
                Side::Second
            } else {
                Side::First
            };
        }
        "AB" | "AW" if game.moves.is_empty() => add_stones(game, side, value)?,
        "AB" | "AW" | "AE" => {
            let problem = "stones can only be added, and only before the first move";
            return Err(Error::notation(problem).fix("save the position as a game of its own"));
        }
        "B" | "W" => add_move(game, side, value, property.line)?,
        _ => {}
    }
    Ok(())
}

/// Sets up one stone, or a rectangle of them that is given by two corners, as in `aa:cc`.
fn add_stones(game: &mut Transcript, side: Side, value: &str) -> Result<()> {
    let size = usize::from(game.size);
    let (from, to) = split_pair(value);
    let from = read_cell(from, size)?;
    let to = read_cell(to, size)?;

    let span = |a: usize, b: usize| a.min(b)..=a.max(b);
    for row in span(from.row(), to.row()) {
        for column in span(from.column(), to.column()) {
            game.placed.push((Cell::at(column, row), side));
        }
    }
    if game.placed.len() > size * size {
        return Err(Error::notation("there are more stones than cells").fix("list each stone once"));
    }
    Ok(())
}

/// Either side may make the first move, and the sides must alternate after it.
fn add_move(game: &mut Transcript, side: Side, value: &str, line: usize) -> Result<()> {
    let ply = game.moves.len();
    if ply == 0 {
        game.first_to_move = side;
    } else if (game.first_to_move.index() + ply) % 2 != side.index() {
        let problem = format!("move {} is out of turn", ply + 1);
        return Err(Error::notation(problem).fix("let the colours alternate"));
    }
    let cell = read_cell(value, game.size.into())?;
    game.moves.push((cell, line));
    Ok(())
}

fn read_cell(text: &str, size: usize) -> Result<Cell> {
    if let &[x, y] = text.to_ascii_lowercase().as_bytes() {
        let letters = Point {
            x: x.into(),
            y: y.into(),
        };
        if let Ok(cell) = letters.shifted_cell(-i64::from(b'a'), size) {
            return Ok(cell);
        }
    }
    let last = char::from(b'a' + size as u8 - 1);
    let problem = format!("`{}` is not a cell of this board", excerpt(text));
    let fix = format!("write two letters from a to {last}; passes cannot be read");
    Err(Error::notation(problem).fix(fix))
}

/// Reads a rule's name or its Gomocup number. Other text may name an opening rule, and so gives
/// `None` and no error.
fn read_rule(text: &str) -> Result<Option<Rule>> {
    let mut word = text.to_lowercase();
    word.retain(char::is_alphanumeric);

    if word.contains("renju") || matches!(word.as_str(), "4" | "5" | "rif") {
        Ok(Some(Rule::Renju))
    } else if word.contains("freestyle") || word == "0" {
        Ok(Some(Rule::Freestyle))
    } else if word.contains("standard") || word == "1" {
        Ok(Some(Rule::Standard))
    } else if word.contains("caro") || word.parse::<u32>().is_ok() {
        let problem = format!("rule `{}` is not supported", excerpt(text));
        Err(Error::notation(problem).fix("give a game of freestyle, standard or renju"))
    } else {
        Ok(None)
    }
}

/// Reads a result such as `B+R`, ignoring how the game was won.
fn read_result(text: &str) -> Option<Outcome> {
    match text.to_lowercase().split('+').next()? {
        "b" => Some(Outcome::Win(Side::First)),
        "w" => Some(Outcome::Win(Side::Second)),
        "0" | "draw" => Some(Outcome::Draw),
        _ => None,
    }
}
