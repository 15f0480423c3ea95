//! Text with a game or an opening on each line.

use super::cast;
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{
            Game, Notation,
            notation::{play_moves, write_moves},
        },
    },
    games::gomoku::rules::{Cell, Gomoku, Point},
};

/// Stands for no moves, since a blank line is skipped.
const NO_MOVES: &str = "-";

/// The lines that hold something, numbered from one and without their comments.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // A spreadsheet adds quotation marks, and separators for its empty cells.
    let is_padding = |c: char| c.is_whitespace() || "\",;\u{feff}".contains(c);
    let contents = text.lines().map(move |line| {
        line.split('#')
            .next()
            .unwrap_or(line)
            .trim_matches(is_padding)
    });
    (1..).zip(contents).filter(|(_, line)| !line.is_empty())
}

/// Plays a line in the game's own notation or, for gomoku, in offsets from the centre.
pub(crate) fn play<G: Notation>(position: &mut G, line: &str) -> Result<Vec<G::Move>> {
    let line = line.replace('"', " ");
    let text = match cast::<Gomoku>(position) {
        _ if line == NO_MOVES => return Ok(Vec::new()),
        Some(board) if !line.contains(char::is_alphabetic) => read_offsets(&line, board.size())?
            .iter()
            .map(Cell::to_string)
            .collect(),
        _ => line.clone(),
    };
    let moves = play_moves(position, &text)?;
    if moves.is_empty() {
        return Err(
            Error::notation(format!("`{}` holds no move", excerpt(&line)))
                .fix("write squares as in c3"),
        );
    }
    Ok(moves)
}

fn read_offsets(line: &str, size: usize) -> Result<Vec<Cell>> {
    let bad =
        |problem| Error::notation(problem).fix("write pairs of whole numbers, as in 0,0, 1,-1");
    let words = line
        .split(|c: char| c.is_whitespace() || ",;()".contains(c))
        .filter(|word| !word.is_empty());
    let read = |word: &str| {
        word.replace(['−', '–'], "-")
            .parse()
            .map_err(|_| bad(format!("`{}` is not an offset", excerpt(word))))
    };
    let numbers = words.map(read).collect::<Result<Vec<i64>>>()?;
    let (pairs, []) = numbers.as_chunks() else {
        return Err(bad("the last offset has no partner".to_owned()));
    };
    let cell = |(number, &[x, y]): (usize, &[i64; 2])| {
        Point { x, y }
            .shifted_cell(size as i64 / 2, size)
            .map_err(|error| error.at(format!("move {number}")))
    };
    (1..).zip(pairs).map(cell).collect()
}

pub(crate) fn write<G: Notation>(start: &G, moves: &[G::Move]) -> String {
    if moves.is_empty() {
        NO_MOVES.to_owned()
    } else {
        write_moves(start, moves).join(" ")
    }
}

/// Writes an opening as gomoku managers read it, and any other game's like a game.
pub(crate) fn write_opening<G: Notation>(
    start: &G,
    moves: &[<G as Game>::Move],
    as_offsets: bool,
) -> String {
    let Some(size) = cast(start).map(Gomoku::size) else {
        return write(start, moves);
    };
    let cells = moves.iter().filter_map(|mv| cast::<Cell>(mv));
    if as_offsets {
        cells
            .map(|&cell| {
                Point::of(cell, size)
                    .shifted(-(size as i64 / 2))
                    .to_string()
            })
            .collect::<Vec<_>>()
            .join(", ")
    } else {
        cells.map(Cell::to_string).collect()
    }
}
