//! Moves and positions as people write and see them.

use super::{diagram::Diagram, rules::Game};
use crate::{Error, Result, core::error::excerpt};

/// A game that can be typed and shown.
pub trait Notation: Game {
    /// Writes a move that is legal in this position, with no spaces.
    fn write_move(&self, mv: Self::Move) -> String;

    /// Reads the legal move with which the lower-case `text` begins, and returns the rest.
    fn read_move<'a>(&self, text: &'a str) -> Result<(Self::Move, &'a str)>;

    /// The board as a grid.
    fn diagram(&self) -> Diagram;

    /// The diagram's cells that a legal move visits, in order; none for a pass.
    fn path(&self, mv: Self::Move) -> Vec<usize>;

    /// Every path by which a legal move can be made, beginning with [`Notation::path`].
    fn paths(&self, mv: Self::Move) -> Vec<Vec<usize>> {
        vec![self.path(mv)]
    }

    /// The names of the first and second side.
    fn side_names(&self) -> [&'static str; 2] {
        ["Black", "White"]
    }

    /// Reads a `--position` under the same rules as this one.
    fn read_position(&self, _text: &str) -> Result<Self> {
        Err(Error::notation("this game has no notation for positions").fix("give --moves instead"))
    }

    /// The diagram's cells of the line that has won, in games that are won so.
    fn winning_line(&self) -> Vec<usize> {
        Vec::new()
    }

    /// The diagram's empty cells that a special rule denies to the side to move.
    fn forbidden_cells(&self) -> Vec<usize> {
        Vec::new()
    }

    /// Why the game has ended, such as "the board is full", unless a winning line shows it.
    fn end_reason(&self) -> Option<String> {
        None
    }

    /// A move that records may leave out, such as a forced pass, if it is due before the
    /// `upcoming` text.
    fn implied_move(&self, _upcoming: &str) -> Option<Self::Move> {
        None
    }
}

/// Plays moves that are run together or separated by spaces, commas or move numbers.
pub(crate) fn play_moves<G: Notation>(position: &mut G, text: &str) -> Result<Vec<G::Move>> {
    let lowered = text.to_lowercase();
    let mut rest = skip_separators(position, &lowered);
    let mut moves = Vec::new();
    while !rest.is_empty() {
        let place = format!("move {}", moves.len() + 1);
        if position.outcome().is_some() {
            let problem = format!("`{}` follows the end of the game", excerpt(rest));
            return Err(Error::notation(problem)
                .at(place)
                .fix("remove the moves from there on"));
        }
        let (mv, after) = match position.implied_move(rest) {
            Some(mv) => (mv, rest),
            None => position.read_move(rest).map_err(|error| error.at(place))?,
        };
        position.play_unchecked(mv);
        moves.push(mv);
        rest = skip_separators(position, after);
    }
    Ok(moves)
}

/// Writes a line of legal moves that begins at `start`.
pub(crate) fn write_moves<G: Notation>(start: &G, moves: &[G::Move]) -> Vec<String> {
    let mut position = start.clone();
    let mut texts = Vec::new();
    for &mv in moves {
        texts.push(position.write_move(mv));
        position.play_unchecked(mv);
    }
    texts
}

/// Skips punctuation and move numbers. Digits are a move number unless the game writes its moves
/// with digits and no point follows them.
fn skip_separators<'a, G: Notation>(position: &G, mut text: &'a str) -> &'a str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || ",;.)".contains(c));
        let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
        if after_digits.len() == text.len() {
            return text;
        }
        let is_numbering = after_digits.starts_with(['.', ')']);
        if !is_numbering && position.outcome().is_none() && position.read_move(text).is_ok() {
            return text;
        }
        text = after_digits;
    }
}

/// Reads a square such as `h8` on a board of `size`: its column and row from zero, and the rest.
pub(crate) fn read_square(text: &str, size: u8) -> Result<((u8, u8), &str)> {
    let refuse = |problem: String| {
        let corner = write_square(size - 1, size - 1);
        Error::notation(problem).fix(format!("write a square from a1 to {corner}"))
    };
    let not_a_square = || {
        let word = text.split([' ', ',', '\n']).next().unwrap_or(text);
        refuse(format!("`{}` is not a square", excerpt(word)))
    };

    let letter = text
        .bytes()
        .next()
        .filter(u8::is_ascii_lowercase)
        .ok_or_else(not_a_square)?;
    let digits = text[1..].bytes().take_while(u8::is_ascii_digit).count();
    if digits == 0 {
        return Err(not_a_square());
    }
    let (square, rest) = text.split_at(1 + digits);
    let column = letter - b'a';
    match square[1..].parse::<u8>() {
        Ok(row) if (1..=size).contains(&row) && column < size => Ok(((column, row - 1), rest)),
        _ => Err(refuse(format!("`{}` is off the board", excerpt(square)))),
    }
}

/// Writes the square at a column and row counted from zero.
pub(crate) fn write_square(column: u8, row: u8) -> String {
    format!("{}{}", char::from(b'a' + column), row + 1)
}

/// The square of a diagram's cell, such as `h8`, if the board has that cell.
pub(crate) fn square_of_cell(diagram: &Diagram, cell: usize) -> Option<String> {
    diagram.cells.get(cell)?;
    let column = cell % diagram.size;
    let row = diagram.row_number(cell / diagram.size) - 1;
    Some(write_square(column as u8, row as u8))
}
