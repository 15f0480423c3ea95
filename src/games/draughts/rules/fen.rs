//! Squares by name and by number, and positions as PDN FEN such as `W:Wa1,Kc3:Bb6,h8` or
//! `W:W29,K22:B1-4`.

use super::Draughts;
use super::board::{Bitboards, DARK, crowning_row};
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{
            Side,
            notation::{read_bit, write_square},
            squares,
        },
    },
};

/// A side starts with this many pieces, and never gains one.
const MOST_PIECES: u32 = 12;
/// The letter of each side.
const LETTERS: [char; 2] = ['W', 'B'];
const NAMES: [&str; 2] = ["White", "Black"];

/// The dark squares have the numbers 1 to 32, which run along the rows. This is the corner at which
/// they begin, as White sees the board.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Numbering {
    /// The usual one: b8 is 1 and g1 is 32.
    #[default]
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

impl Numbering {
    /// Reads a square by its name or its number, and returns the text after it.
    pub(super) fn read_square(self, text: &str) -> Result<(u8, &str)> {
        match text.split_at(text.bytes().take_while(u8::is_ascii_digit).count()) {
            ("", _) => read_bit(text, 8),
            (digits, rest) => Ok((self.square(read_number(digits)?), rest)),
        }
    }

    /// The square with a number that [`read_number`] gave.
    fn square(self, number: u8) -> u8 {
        let mut row = (number - 1) / 4;
        let mut place = (number - 1) % 4;
        if matches!(self, Self::TopLeft | Self::TopRight) {
            row = 7 - row;
        }
        if matches!(self, Self::TopRight | Self::BottomRight) {
            place = 3 - place;
        }
        // Every other row begins with a light square.
        row * 8 + 2 * place + row % 2
    }
}

fn read_number(digits: &str) -> Result<u8> {
    if let Ok(number @ 1..=32) = digits.parse() {
        return Ok(number);
    }
    let problem = format!("there is no square `{}`", excerpt(digits));
    Err(Error::notation(problem).fix("number the squares of the 8×8 board from 1 to 32"))
}

pub(super) fn square_name(square: u8) -> String {
    write_square(square % 8, square / 8)
}

impl Draughts {
    /// Reads a position, ignoring case, spaces, move counters and a final full stop.
    pub(crate) fn from_fen(text: &str, numbering: Numbering) -> Result<Self> {
        let compact = text.replace(char::is_whitespace, "").to_ascii_uppercase();
        let mut fields = compact.trim_end_matches('.').split(':');
        let Some((side, "")) = fields.next().and_then(split_side) else {
            return Err(malformed(text, "does not begin with the side to move"));
        };

        let mut lists = [None; 2];
        for field in fields.filter(|field| !is_move_counter(field)) {
            let (owner, list) =
                split_side(field).ok_or_else(|| malformed(field, "does not begin with W or B"))?;
            if lists[owner.index()].replace(list).is_some() {
                return Err(malformed(field, "lists a side's pieces again"));
            }
        }

        let mut board = Bitboards {
            pieces: [0; 2],
            kings: 0,
            side,
        };
        for owner in Side::BOTH {
            let at = |error: Error| error.at(format!("{}'s pieces", NAMES[owner.index()]));
            let unlisted = || malformed(text, "has not listed both sides' pieces");
            let list = lists[owner.index()].ok_or_else(unlisted)?;
            for piece in list.split(',').filter(|piece| !piece.is_empty()) {
                place(&mut board, owner, &piece.to_ascii_lowercase(), numbering).map_err(at)?;
            }
        }
        if board.other() == 0 {
            let last_mover = NAMES[(!side).index()];
            let error = Error::notation(format!("{last_mover} has just moved, yet has no pieces"));
            return Err(error.fix("give it a piece, or make it the side to move"));
        }
        Ok(Self::new(board))
    }

    /// The position as PDN FEN, which leaves out the progress towards a draw.
    pub(crate) fn write_position(&self) -> String {
        let Bitboards { kings, side, .. } = self.board;
        let name = |square: u8| {
            let prefix = if kings >> square & 1 == 1 { "K" } else { "" };
            format!("{prefix}{}", square_name(square))
        };
        let list = |pieces| squares(pieces).map(name).collect::<Vec<_>>().join(",");
        let [white, black] = self.board.pieces.map(list);
        format!("{}:W{white}:B{black}", LETTERS[side.index()])
    }
}

/// Places a piece such as `a1`, `kc3` or `22`, or a range of them such as `1-12`, unless no game
/// could have it there.
fn place(board: &mut Bitboards, owner: Side, text: &str, numbering: Numbering) -> Result<()> {
    let is_king = text.starts_with('k');
    for square in read_squares(text.strip_prefix('k').unwrap_or(text), numbering)? {
        let bit = 1 << square;
        let (problem, fix) = if bit & DARK == 0 {
            ("is a light square", "use dark squares, such as a1 and b2")
        } else if bit & board.empty() == 0 {
            ("is listed twice", "put one piece on a square")
        } else if !is_king && bit & crowning_row(owner) != 0 {
            ("holds an uncrowned man", "write K before the square")
        } else if board.pieces[owner.index()].count_ones() == MOST_PIECES {
            ("holds a thirteenth piece", "give a side at most 12 pieces")
        } else {
            board.pieces[owner.index()] |= bit;
            board.kings |= if is_king { bit } else { 0 };
            continue;
        };
        return Err(Error::notation(format!("{} {problem}", square_name(square))).fix(fix));
    }
    Ok(())
}

/// Reads a square, or a range of numbers.
fn read_squares(text: &str, numbering: Numbering) -> Result<Vec<u8>> {
    if let Some((first, last)) = text.split_once('-') {
        let numbers = read_number(first)?..=read_number(last)?;
        if !numbers.is_empty() {
            return Ok(numbers.map(|number| numbering.square(number)).collect());
        }
    }
    match numbering.read_square(text)? {
        (square, "") => Ok(vec![square]),
        _ => Err(malformed(text, "is not one piece")),
    }
}

/// The side whose letter begins a field, and the rest of the field.
fn split_side(field: &str) -> Option<(Side, &str)> {
    let mut sides = Side::BOTH.into_iter().zip(LETTERS);
    sides.find_map(|(side, letter)| Some((side, field.strip_prefix(letter)?)))
}

/// Some programs append counters, as in `:H0:F1`.
fn is_move_counter(field: &str) -> bool {
    let number = field.strip_prefix(['H', 'F']);
    number.is_some_and(|number| number.parse::<u32>().is_ok())
}

fn malformed(text: &str, problem: &str) -> Error {
    Error::notation(format!("`{}` {problem}", excerpt(text)))
        .fix("write the side to move and both sides' pieces, as in W:Wa1,Kc3:Bb6,h8")
}
