//! Squares by name and by number, and positions as PDN FEN such as `W:Wa1,Kc3:Bb6,h8` or
//! `W:W29,K22:B1-4`.

use super::Draughts;
use super::board::{Bitboards, DARK, crowning_row};
use crate::{
    Error, Result,
    core::{
        error::excerpt,
        game::{
            Notation, Side,
            notation::{read_bit, write_square},
            squares,
        },
    },
};

/// A side starts with this many pieces, and never gains one.
const MOST_PIECES: u32 = 12;
/// The letter of each side.
const LETTERS: [char; 2] = ['W', 'B'];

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
    /// The square with a number that [`read_number`] gave.
    pub(super) fn square(self, number: u8) -> u8 {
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

pub(super) fn begins_with_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// Reads the number of a square, and returns the text after it.
pub(super) fn read_number(text: &str) -> Result<(u8, &str)> {
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    let (digits, rest) = text.split_at(length);
    match digits.parse() {
        Ok(number @ 1..=32) => Ok((number, rest)),
        _ => Err(
            Error::notation(format!("there is no square `{}`", excerpt(digits)))
                .fix("give a game on the 8×8 board, whose squares are 1 to 32"),
        ),
    }
}

pub(super) fn square_name(square: u8) -> String {
    write_square(square % 8, square / 8)
}

impl Draughts {
    pub(crate) fn from_fen(text: &str, numbering: Numbering) -> Result<Self> {
        read(text, numbering).map(Self::new)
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

/// Reads a position, ignoring case, spaces, move counters and a final full stop.
fn read(text: &str, numbering: Numbering) -> Result<Bitboards> {
    let compact = text.replace(char::is_whitespace, "").to_ascii_lowercase();
    let mut fields = compact.trim_end_matches('.').split(':');
    let Some((side, "")) = fields.next().and_then(split_side) else {
        let problem = format!("`{}` does not begin with the side to move", excerpt(text));
        return Err(malformed(problem));
    };

    let mut board = Bitboards {
        pieces: [0; 2],
        kings: 0,
        side,
    };
    let mut is_listed = [false; 2];
    for field in fields.filter(|field| !is_move_counter(field)) {
        let (owner, list) = split_side(field)
            .ok_or_else(|| malformed(format!("`{}` does not begin with W or B", excerpt(field))))?;
        if is_listed[owner.index()] {
            return Err(malformed(format!("{} is listed twice", name(owner))));
        }
        is_listed[owner.index()] = true;
        for piece in list.split(',').filter(|piece| !piece.is_empty()) {
            place_pieces(&mut board, owner, piece, numbering)
                .map_err(|error| error.at(format!("{}'s pieces", name(owner))))?;
        }
    }

    if let Some(missing) = Side::BOTH.into_iter().find(|side| !is_listed[side.index()]) {
        let problem = format!("{}'s pieces are not listed", name(missing));
        return Err(malformed(problem));
    }
    if board.other() == 0 {
        let problem = format!("{} has just moved, yet has no pieces", name(!side));
        return Err(Error::notation(problem).fix("give it a piece, or make it the side to move"));
    }
    Ok(board)
}

/// Places a piece such as `a1`, `kc3` or `22`, or a range of them such as `1-12`.
fn place_pieces(
    board: &mut Bitboards,
    owner: Side,
    text: &str,
    numbering: Numbering,
) -> Result<()> {
    let is_king = text.starts_with('k');
    let square_text = text.strip_prefix('k').unwrap_or(text);
    let (squares, rest): (Vec<u8>, _) = if begins_with_number(square_text) {
        let (first, rest) = read_number(square_text)?;
        let (last, rest) = match rest.strip_prefix('-') {
            Some(last) => read_number(last)?,
            None => (first, rest),
        };
        let squares = (first..=last).map(|number| numbering.square(number));
        (squares.collect(), rest)
    } else {
        let (square, rest) = read_bit(square_text, 8)?;
        (vec![square], rest)
    };
    if !rest.is_empty() || squares.is_empty() {
        return Err(malformed(format!("`{}` is not one piece", excerpt(text))));
    }
    for square in squares {
        place(board, owner, square, is_king)?;
    }
    Ok(())
}

/// Puts a piece on the board, unless no game could have it there.
fn place(board: &mut Bitboards, owner: Side, square: u8, is_king: bool) -> Result<()> {
    let bit = 1 << square;

    let impossible = |problem: &str, fix: &str| {
        Err(Error::notation(format!("{} {problem}", square_name(square))).fix(fix))
    };
    if bit & DARK == 0 {
        return impossible(
            "is a light square",
            "use the dark squares, such as a1, c1 and b2",
        );
    }
    if bit & board.empty() == 0 {
        return impossible("is listed twice", "put one piece on a square");
    }
    if !is_king && bit & crowning_row(owner) != 0 {
        return impossible(
            "holds a man that would have been crowned",
            "write K before the square",
        );
    }
    if board.pieces[owner.index()].count_ones() == MOST_PIECES {
        return impossible("holds a thirteenth piece", "give a side at most 12 pieces");
    }

    board.pieces[owner.index()] |= bit;
    if is_king {
        board.kings |= bit;
    }
    Ok(())
}

/// The side whose letter begins a lower-case field, and the rest of the field.
fn split_side(field: &str) -> Option<(Side, &str)> {
    let mut sides = Side::BOTH.into_iter().zip(LETTERS);
    sides.find_map(|(side, letter)| Some((side, field.strip_prefix(letter.to_ascii_lowercase())?)))
}

/// Some programs append counters, as in `:H0:F1`.
fn is_move_counter(field: &str) -> bool {
    field
        .strip_prefix(['h', 'f'])
        .is_some_and(|number| number.parse::<u32>().is_ok())
}

fn name(side: Side) -> &'static str {
    Draughts::default().side_names()[side.index()]
}

fn malformed(problem: String) -> Error {
    Error::notation(problem)
        .fix("write the side to move and both sides' pieces, as in W:Wa1,Kc3:Bb6,h8")
}
