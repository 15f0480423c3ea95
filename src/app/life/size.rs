//! The size of a board, and its limit.

use crate::{Error, Result, core::error::excerpt};
use std::{fmt, str::FromStr};

/// A board keeps one bit for each cell, and each row takes a whole number of words.
pub(super) const CELLS_PER_WORD: usize = u64::BITS as usize;
/// Enough for 16,384 × 16,384 cells, which is 32 MiB.
const MAX_WORDS: usize = 1 << 22;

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
        let words = width.div_ceil(CELLS_PER_WORD).saturating_mul(height);
        if words == 0 {
            let problem = format!("{width}x{height} has no cells");
            return Err(Error::argument(problem).fix("make both sides at least 1"));
        }
        if words > MAX_WORDS {
            let problem = format!("{width}x{height} is too large");
            let fix =
                "keep to the area of 16384x16384, with the width rounded up to a multiple of 64";
            return Err(Error::argument(problem).fix(fix));
        }
        Ok(Self { width, height })
    }

    pub(crate) fn width(self) -> usize {
        self.width
    }

    pub(crate) fn height(self) -> usize {
        self.height
    }

    pub(super) fn words_per_row(self) -> usize {
        self.width.div_ceil(CELLS_PER_WORD)
    }

    /// The number of words, to which the time and memory of a generation are proportional.
    pub(super) fn words(self) -> usize {
        self.words_per_row() * self.height
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some((width, height)) = text.split_once(['x', 'X', '×'])
            && let Ok(width) = width.trim().parse()
            && let Ok(height) = height.trim().parse()
        {
            return Self::new(width, height);
        }
        let problem = format!("`{}` is not a size", excerpt(text));
        Err(Error::argument(problem).fix("write the width and the height, as in 80x44"))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
