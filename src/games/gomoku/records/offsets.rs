//! Openings as tournament managers write them: offsets from the centre, as in `0,0, 1,-1`.

use crate::{
    Error, Result,
    core::error::excerpt,
    games::gomoku::rules::{Cell, Gomoku, Point},
};

/// A line in letters, as in `h8i9`. One that has letters already stays as it is.
pub(super) fn translate(start: &Gomoku, line: &str) -> Result<String> {
    let words = line.split(|c: char| c.is_whitespace() || ",;()".contains(c));
    let words = words.filter(|word| !word.is_empty());
    if line.contains(char::is_alphabetic) || words.clone().next().is_none() {
        return Ok(line.to_owned());
    }
    let numbers: Vec<i64> = words.map(read_number).collect::<Result<_>>()?;
    let (pairs, []) = numbers.as_chunks() else {
        return Err(malformed("the last offset has no partner"));
    };
    let size = start.size();
    let mut letters = String::new();
    for (number, &[x, y]) in (1..).zip(pairs) {
        let cell = Point { x, y }.shifted_cell(size as i64 / 2, size);
        let cell = cell.map_err(|error| error.at(format!("move {number}")))?;
        letters += &cell.to_string();
    }
    Ok(letters)
}

/// An opening as offsets, or else as letters run together.
pub(super) fn write(start: &Gomoku, moves: &[Cell], as_offsets: bool) -> String {
    if !as_offsets {
        return moves.iter().map(Cell::to_string).collect();
    }
    let size = start.size();
    let centre = size as i64 / 2;
    let offset = |&cell: &Cell| Point::of(cell, size).shifted(-centre).to_string();
    moves.iter().map(offset).collect::<Vec<_>>().join(", ")
}

fn read_number(word: &str) -> Result<i64> {
    // Word processors turn a minus into a dash.
    let number = word.replace(['−', '–'], "-").parse();
    number.map_err(|_| malformed(format!("`{}` is not an offset", excerpt(word))))
}

fn malformed(problem: impl Into<String>) -> Error {
    Error::notation(problem).fix("write pairs of whole numbers, as in 0,0, 1,-1")
}
