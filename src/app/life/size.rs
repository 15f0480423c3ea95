//! The size of a board, and its limit.

use crate::{Error, Result, core::error::excerpt};
use std::{fmt, str::FromStr};

/// 16,384 × 16,384 cells, or 32 MiB. Each row takes whole words of 64 cells.
const MOST_WORDS: usize = 1 << 22;

/// A width and a height, neither zero, within the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    width: usize,
    height: usize,
}

impl Size {
    /// Fills an 80 × 24 terminal, at two cells to a character.
    pub(crate) const DEFAULT: Self = Self {
        width: 80,
        height: 44,
    };

    pub(crate) fn new(width: usize, height: usize) -> Result<Self> {
        match width.div_ceil(64).saturating_mul(height) {
            0 => Err(Error::argument(format!("{width}x{height} has no cells")).fix("make both sides at least 1")),
            1..=MOST_WORDS => Ok(Self { width, height }),
            _ => Err(Error::argument(format!("{width}x{height} is too large"))
                .fix("keep to the area of 16384x16384, with the width rounded up to a multiple of 64")),
        }
    }

    pub(crate) fn width(self) -> usize {
        self.width
    }

    pub(crate) fn height(self) -> usize {
        self.height
    }

    pub(super) fn words_per_row(self) -> usize {
        self.width.div_ceil(64)
    }

    /// The number of words, to which the time and memory of a generation are proportional.
    pub(crate) fn words(self) -> usize {
        self.words_per_row() * self.height
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sides = text.split_once(['x', 'X', '×']);
        match sides.map(|(width, height)| (width.trim().parse(), height.trim().parse())) {
            Some((Ok(width), Ok(height))) => Self::new(width, height),
            _ => Err(
                Error::argument(format!("`{}` is not a size", excerpt(text)))
                    .fix("write the width and the height, as in 80x44"),
            ),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
