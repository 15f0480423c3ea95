//! The dark squares as the numbers 1 to 32.

use crate::{Error, Result, core::error::excerpt};

/// The corner at which the numbers begin, as White sees the board. They run along the rows.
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
