//! Openings as tournament managers write them: offsets from the centre, as in `0,0, 1,-1`.

use crate::{
    Error, Result,
    core::error::excerpt,
    games::gomoku::rules::{Cell, Gomoku, Point},
};

/// A line in letters, as in `h8i9`. One that has letters already stays as it is.
pub(super) fn translate(start: &Gomoku, line: &str) -> Result<String> {
    if line.contains(char::is_alphabetic) {
        return Ok(line.to_owned());
    }
    let numbers = read_numbers(line)?;
    let (pairs, unpaired) = numbers.as_chunks();
    if pairs.is_empty() && unpaired.is_empty() {
        return Ok(line.to_owned());
    }
    if !unpaired.is_empty() {
        return Err(malformed("the last offset has no partner"));
    }
    let size = start.size();
    let mut letters = String::new();
    for (number, &[x, y]) in (1..).zip(pairs) {
        let cell = Point { x, y }.shifted_cell(size as i64 / 2, size);
        letters += &cell
            .map_err(|error| error.at(format!("move {number}")))?
            .to_string();
    }
    Ok(letters)
}

/// An opening as offsets, or else as letters run together.
pub(super) fn write(start: &Gomoku, moves: &[Cell], as_offsets: bool) -> String {
    if !as_offsets {
        return moves.iter().map(Cell::to_string).collect();
    }
    let size = start.size();
    let offset = |&cell: &Cell| {
        Point::of(cell, size)
            .shifted(-(size as i64 / 2))
            .to_string()
    };
    moves.iter().map(offset).collect::<Vec<_>>().join(", ")
}

fn read_numbers(line: &str) -> Result<Vec<i64>> {
    let is_separator = |c: char| c.is_whitespace() || ",;()".contains(c);
    let words = line.split(is_separator).filter(|word| !word.is_empty());
    let read = |word: &str| {
        // Word processors turn a minus into a dash.
        let number = word.replace(['−', '–'], "-").parse();
        number.map_err(|_| malformed(format!("`{}` is not an offset", excerpt(word))))
    };
    words.map(read).collect()
}

fn malformed(problem: impl Into<String>) -> Error {
    Error::notation(problem).fix("write pairs of whole numbers, as in 0,0, 1,-1")
}
