//! Moves and positions as people write and see them.

use super::{Diagram, Game};
use crate::{Error, Result, core::error::excerpt};

/// A game that can be typed and shown.
pub(crate) trait Notation: Game {
    /// The names of the first and second side, such as `Black` and `White`.
    const SIDE_NAMES: [&'static str; 2];

    /// Writes a move that is legal in this position.
    fn write_move(&self, mv: Self::Move) -> String;

    /// Reads the legal move with which the lower-case `text` begins, and returns the rest.
    fn read_move<'a>(&self, text: &'a str) -> Result<(Self::Move, &'a str)>;

    /// Reads a `--position` under the same rules as this one.
    fn read_position(&self, text: &str) -> Result<Self>;

    /// The board as a grid.
    fn diagram(&self) -> Diagram;

    /// The diagram's cells that a move visits, in order; none for a pass.
    fn path(&self, mv: Self::Move) -> Vec<usize>;

    /// The diagram's cells of the line that has won, in games that are won so.
    fn winning_line(&self) -> Vec<usize> {
        Vec::new()
    }

    /// A move that records may leave out, when it is due: Othello's pass.
    fn implied_move(&self, _upcoming: &str) -> Option<Self::Move> {
        None
    }
}

/// Plays moves that are run together or separated by spaces, commas or move numbers.
pub(crate) fn play_moves<G: Notation>(position: &mut G, text: &str) -> Result<Vec<G::Move>> {
    let lowered = text.to_lowercase();
    let mut rest = skip_separators(&lowered);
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
        rest = skip_separators(after);
    }
    Ok(moves)
}

/// Writes a line of legal moves that begins at `start`.
pub(crate) fn write_moves<G: Notation>(start: &G, moves: &[G::Move]) -> Vec<String> {
    let mut position = start.clone();
    let write_and_play = |&mv: &G::Move| {
        let text = position.write_move(mv);
        position.play_unchecked(mv);
        text
    };
    moves.iter().map(write_and_play).collect()
}

/// No move begins with a digit, so digits here are move numbers.
fn skip_separators(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() || c.is_ascii_digit() || ",;.)".contains(c))
}

/// Reads a square such as `h8` on a board of `size`: its column and row from zero, and the rest.
pub(crate) fn read_square(text: &str, size: u8) -> Result<((u8, u8), &str)> {
    let corner = write_square(size - 1, size - 1);
    let bad = |problem: String| {
        Error::notation(problem).fix(format!("write a square from a1 to {corner}"))
    };
    let word = || excerpt(text.split([' ', ',', '\n']).next().unwrap_or(text));
    let Some(letter) = text.bytes().next().filter(u8::is_ascii_lowercase) else {
        return Err(bad(format!("`{}` is not a square", word())));
    };
    let digits = text[1..].bytes().take_while(u8::is_ascii_digit).count();
    let (square, rest) = text.split_at(1 + digits);
    match square[1..].parse::<u8>() {
        Ok(row) if (1..=size).contains(&row) && letter - b'a' < size => {
            Ok(((letter - b'a', row - 1), rest))
        }
        _ if digits == 0 => Err(bad(format!("`{}` is not a square", word()))),
        _ => Err(bad(format!("`{}` is off the board", excerpt(square)))),
    }
}

/// Writes the square at a column and row counted from zero.
pub(crate) fn write_square(column: u8, row: u8) -> String {
    format!("{}{}", char::from(b'a' + column), row + 1)
}
