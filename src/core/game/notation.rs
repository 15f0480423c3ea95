//! Moves and positions as people write and see them.

use super::{Diagram, Game, Look, Side, moves_of};
use crate::{Error, Result, core::error::excerpt};

/// A game that can be typed and shown.
///
/// ```
/// use evoku::game::{Notation, draughts::Draughts};
///
/// let position = Draughts::default();
/// let (mv, rest) = position.read_move("22-18 11-15")?;
/// assert_eq!(position.write_move(mv), "c3-d4");
/// assert_eq!(rest, " 11-15");
/// # Ok::<(), evoku::Error>(())
/// ```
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

    /// The names of the first and second side; by default, those of the diagram's pieces.
    fn side_names(&self) -> [&'static str; 2] {
        match self.diagram().look {
            Look::Stones | Look::Discs => ["Black", "White"],
            Look::Men => ["White", "Black"],
            Look::Marks => ["X", "O"],
        }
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
///
/// ```
/// use evoku::game::{gomoku::Gomoku, play_moves};
///
/// let mut position = Gomoku::default();
/// assert_eq!(play_moves(&mut position, "1. h8 i9 2. H9")?.len(), 3);
/// assert!(play_moves(&mut position, "h8").is_err());
/// # Ok::<(), evoku::Error>(())
/// ```
pub fn play_moves<G: Notation>(position: &mut G, text: &str) -> Result<Vec<G::Move>> {
    let lowered = text.to_lowercase();
    let mut rest = skip_separators(position, &lowered);
    let mut moves = Vec::new();
    while !rest.is_empty() {
        let played = play_first_move(position, rest);
        let (mv, after) = played.map_err(|error| error.at(format!("move {}", moves.len() + 1)))?;
        moves.push(mv);
        rest = skip_separators(position, after);
    }
    Ok(moves)
}

/// Plays the move that is implied before `text` or that begins it, and returns the rest.
fn play_first_move<'a, G: Notation>(position: &mut G, text: &'a str) -> Result<(G::Move, &'a str)> {
    if position.outcome().is_some() {
        let problem = format!("`{}` follows the end of the game", excerpt(text));
        return Err(Error::notation(problem).fix("remove the moves from there on"));
    }
    let implied = position.implied_move(text);
    let (mv, rest) = implied.map_or_else(|| position.read_move(text), |mv| Ok((mv, text)))?;
    // A user's notation might accept an illegal move, or read nothing and so never end.
    if implied.is_none() && (rest.len() >= text.len() || position.check(mv).is_err()) {
        return Err(Error::notation(format!("{mv:?} is not a legal move")).fix("choose another"));
    }
    position.play_unchecked(mv);
    Ok((mv, rest))
}

/// Writes a line of legal moves that begins at `start`.
///
/// ```
/// use evoku::game::{othello::Othello, play_moves, write_moves};
///
/// let moves = play_moves(&mut Othello::default(), "F5D6")?;
/// assert_eq!(write_moves(&Othello::default(), &moves), ["f5", "d6"]);
/// # Ok::<(), evoku::Error>(())
/// ```
pub fn write_moves<G: Notation>(start: &G, moves: &[G::Move]) -> Vec<String> {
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

/// The error for an illegal move: it states `problem`, and lists what can be played instead.
pub(crate) fn refuse<G: Notation>(position: &G, problem: String) -> Error {
    /// More moves than this are too many to read in a message.
    const MAX_LISTED: usize = 16;

    let moves = moves_of(position);
    let first_moves = moves.iter().take(MAX_LISTED);
    let listed: Vec<String> = first_moves.map(|&mv| position.write_move(mv)).collect();
    let fix = match moves.len() {
        0 => return Error::notation("the game is over").fix("remove the moves from there on"),
        1 => format!("play {}", listed[0]),
        2..=MAX_LISTED => format!("play one of {}", listed.join(", ")),
        _ => format!("play one of {}, …", listed.join(", ")),
    };
    Error::notation(problem).fix(fix)
}

/// Reads a square such as `h8` on a board of `size`: its column and row from zero, and the rest.
pub(crate) fn read_square(text: &str, size: u8) -> Result<((u8, u8), &str)> {
    let refuse = |problem: String| {
        let corner = write_square(size - 1, size - 1);
        Error::notation(problem).fix(format!("write a square from a1 to {corner}"))
    };
    let after_letter = text.strip_prefix(|c: char| c.is_ascii_lowercase());
    let digits = after_letter.unwrap_or_default().bytes();
    let length = 1 + digits.take_while(u8::is_ascii_digit).count();
    if length == 1 {
        let word = text.split([' ', ',', '\n']).next().unwrap_or(text);
        return Err(refuse(format!("`{}` is not a square", excerpt(word))));
    }
    let (square, rest) = text.split_at(length);
    let column = square.as_bytes()[0] - b'a';
    match square[1..].parse::<u8>() {
        Ok(row) if (1..=size).contains(&row) && column < size => Ok(((column, row - 1), rest)),
        _ => Err(refuse(format!("`{}` is off the board", excerpt(square)))),
    }
}

/// Like [`read_square`], for a bitboard whose bits run row by row from a1.
pub(crate) fn read_bit(text: &str, size: u8) -> Result<(u8, &str)> {
    let ((column, row), rest) = read_square(text, size)?;
    Ok((row * size + column, rest))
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

/// Reads `X`, `O` or `-` for every cell from a1, row by row, and then the side to move. `X` or `*`
/// is the first side. Returns each side's bitboard, and the side to move.
pub(crate) fn read_grid(text: &str, size: u8) -> Result<([u64; 2], Side)> {
    let cells = size * size;
    let corner = write_square(size - 1, size - 1);
    let error = |problem: String| {
        Error::notation(problem).fix(format!(
            "write {cells} of X, O or - from a1 to {corner}, a space, and the side to move (X or O)"
        ))
    };

    let mut symbols: Vec<char> = text.trim().trim_end_matches(';').chars().collect();
    symbols.retain(|symbol| !symbol.is_whitespace());
    let (found, needed) = (symbols.len(), usize::from(cells) + 1);
    if found != needed {
        let problem = format!("the position has {found} symbols instead of {needed}");
        return Err(error(problem));
    }
    let mover = symbols[found - 1];

    let mut pieces = [0; 2];
    for (cell, symbol) in (0..cells).zip(symbols) {
        match side_of(symbol) {
            Some(side) => pieces[side.index()] |= 1 << cell,
            None if matches!(symbol, '-' | '.') => {}
            None => {
                return Err(error(format!("`{symbol}` is not a piece"))
                    .at(write_square(cell % size, cell / size)));
            }
        }
    }

    let side = side_of(mover).ok_or_else(|| error(format!("`{mover}` is not a side to move")))?;
    Ok((pieces, side))
}

/// The side that plays `X` or `O`.
pub(crate) fn side_of(symbol: char) -> Option<Side> {
    match symbol {
        'X' | 'x' | '*' => Some(Side::First),
        'O' | 'o' => Some(Side::Second),
        _ => None,
    }
}
