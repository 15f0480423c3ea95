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
const COLOURS: [&str; 2] = ["B", "W"];
const MOVES_A_LINE: usize = 12;

/// Writes one game. Games can be joined into a collection.
pub(crate) fn write(record: &Record<Gomoku>) -> String {
    let Record {
        start,
        moves,
        names: [black, white],
        result,
        forfeit,
    } = record;
    let (size, rule) = (start.size(), start.rule());
    let mut text = format!("(;FF[4]GM[{GAME_TYPE}]CA[UTF-8]SZ[{size}]RU[{rule}]");
    text += &format!("PB[{}]PW[{}]", escape(black), escape(white));
    text += &match result {
        Some(Outcome::Win(side)) => {
            format!(
                "RE[{}+{}]",
                COLOURS[side.index()],
                if forfeit.is_some() { "F" } else { "" }
            )
        }
        Some(Outcome::Draw) => "RE[0]".to_owned(),
        None => String::new(),
    };
    text.extend(
        forfeit
            .iter()
            .map(|reason| format!("GC[{}]", escape(reason))),
    );
    let point = |cell| {
        let Point { x, y } = Point::of(cell, size);
        format!(
            "[{}{}]",
            char::from(b'a' + x as u8),
            char::from(b'a' + y as u8)
        )
    };
    for (side, colour) in Side::BOTH.into_iter().zip(COLOURS) {
        let placed: String = start
            .stones()
            .filter(|stone| stone.1 == side)
            .map(|(cell, _)| point(cell))
            .collect();
        text.extend((!placed.is_empty()).then(|| format!("A{colour}{placed}")));
    }
    text += if start.side_to_move() == Side::Second {
        "PL[W]"
    } else {
        ""
    };
    for (ply, &cell) in moves.iter().enumerate() {
        let colour = COLOURS[(start.side_to_move().index() + ply) % 2];
        text += &format!(
            "{};{colour}{}",
            if ply % MOVES_A_LINE == 0 { "\n" } else { "" },
            point(cell)
        );
    }
    text + ")\n"
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace(']', "\\]")
        .replace(char::is_control, " ")
}

/// Reads one of the [`main_lines`].
pub(crate) fn read(properties: &[Property]) -> Result<Transcript> {
    let placed = |property: &Property, error: Error| {
        error.at(format!("line {}, {}", property.line, property.name))
    };
    // The size may follow the first stones, whose rows depend on it.
    let mut transcript = match properties.iter().find(|property| property.name == "SZ") {
        Some(size) => {
            let (width, height) = size
                .value
                .split_once(':')
                .unwrap_or((&size.value, &size.value));
            Transcript::on_board(width, height).map_err(|error| placed(size, error))?
        }
        None => Transcript::on_board("15", "15")?,
    };
    for property in properties {
        apply(&mut transcript, property).map_err(|error| placed(property, error))?;
    }
    Ok(transcript)
}

fn apply(game: &mut Transcript, property: &Property) -> Result<()> {
    let (name, value, size) = (
        property.name.as_str(),
        property.value.trim(),
        usize::from(game.size),
    );
    let side = if name.ends_with('B') {
        Side::First
    } else {
        Side::Second
    };
    match name {
        "GM" if value != GAME_TYPE => {
            return Err(
                Error::notation(format!("game type `{}` is not gomoku", excerpt(value)))
                    .fix(format!("give a game of type {GAME_TYPE}")),
            );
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
        "AB" | "AW" if game.moves.is_empty() => {
            let (from, to) = value.split_once(':').unwrap_or((value, value));
            let (from, to) = (read_cell(from, size)?, read_cell(to, size)?);
            let span = |a: usize, b: usize| a.min(b)..=a.max(b);
            for row in span(from.row(), to.row()) {
                game.placed.extend(
                    span(from.column(), to.column()).map(|column| (Cell::at(column, row), side)),
                );
            }
            if game.placed.len() > size * size {
                return Err(
                    Error::notation("there are more stones than cells").fix("list each stone once")
                );
            }
        }
        "AB" | "AW" | "AE" => {
            return Err(Error::notation(
                "stones can only be added, and only before the first move",
            )
            .fix("save the position as a game of its own"));
        }
        "B" | "W" => {
            if game.moves.is_empty() {
                game.first_to_move = side;
            } else if (game.first_to_move.index() + game.moves.len()) % 2 != side.index() {
                return Err(Error::notation(format!(
                    "move {} is out of turn",
                    game.moves.len() + 1
                ))
                .fix("let the colours alternate"));
            }
            game.moves.push((read_cell(value, size)?, property.line));
        }
        _ => {}
    }
    Ok(())
}

fn read_cell(text: &str, size: usize) -> Result<Cell> {
    let point = match text.to_ascii_lowercase().as_bytes() {
        &[x, y] => Some(Point {
            x: x.into(),
            y: y.into(),
        }),
        _ => None,
    };
    point
        .and_then(|point| point.shifted_cell(-i64::from(b'a'), size).ok())
        .ok_or_else(|| {
            let last = char::from(b'a' + size as u8 - 1);
            Error::notation(format!("`{}` is not a cell of this board", excerpt(text))).fix(
                format!("write two letters from a to {last}; passes cannot be read"),
            )
        })
}

/// The numbers are Gomocup's. Other text may name an opening rule, which leaves the rule open.
fn read_rule(text: &str) -> Result<Option<Rule>> {
    let word: String = text
        .to_lowercase()
        .chars()
        .filter(|c| c.is_alphanumeric())
        .collect();
    match word.as_str() {
        _ if word.contains("renju") => Ok(Some(Rule::Renju)),
        "4" | "5" | "rif" => Ok(Some(Rule::Renju)),
        _ if word == "0" || word.contains("freestyle") => Ok(Some(Rule::Freestyle)),
        _ if word == "1" || word.contains("standard") => Ok(Some(Rule::Standard)),
        _ if word.contains("caro") || word.parse::<u32>().is_ok() => Err(Error::notation(format!(
            "rule `{}` is not supported",
            excerpt(text)
        ))
        .fix("give a game of freestyle, standard or renju")),
        _ => Ok(None),
    }
}

fn read_result(text: &str) -> Option<Outcome> {
    match text.to_lowercase().split('+').next()? {
        "b" => Some(Outcome::Win(Side::First)),
        "w" => Some(Outcome::Win(Side::Second)),
        "0" | "draw" => Some(Outcome::Draw),
        _ => None,
    }
}
