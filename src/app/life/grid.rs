//! The shape of a board: its size, and how its edges are joined. The joins are those of Golly's
//! "Bounded Grids" help page.

use crate::{Error, Result, core::error::excerpt};
use std::str::FromStr;

/// A board keeps one bit for each cell, and each row takes a whole number of words.
pub(super) const CELLS_PER_WORD: usize = u64::BITS as usize;
/// Enough for 16,384 × 16,384 cells, which is 32 MiB.
const MAX_WORDS: usize = 1 << 22;

/// A width and a height, which [`Size::new`] has found to be above zero and within the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub width: usize,
    pub height: usize,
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

    pub(super) fn words_per_row(self) -> usize {
        self.width.div_ceil(CELLS_PER_WORD)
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

/// How two opposite edges are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Join {
    /// Whether one edge is reversed.
    is_twisted: bool,
    /// How far a cell moves along the edges when it crosses them.
    shift: i32,
}

impl Join {
    const PLAIN: Self = Self {
        is_twisted: false,
        shift: 0,
    };

    /// Where a place along edges of this `length` is, after it has `crossed` them: -1 or 1 times.
    fn moved(self, place: i64, length: i64, crossed: i64) -> i64 {
        if self.is_twisted {
            // Golly shifts a twisted edge by one cell or not at all.
            length - 1 - place + i64::from(self.shift != 0)
        } else {
            place + crossed * i64::from(self.shift)
        }
    }
}

/// What lies beyond the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edges {
    /// The join of the top and bottom, and that of the left and right. Beyond edges that have none,
    /// the cells are always dead. One join makes a tube, and two a torus; one twist makes that a
    /// Klein bottle, and two a cross-surface.
    Opposite(Option<Join>, Option<Join>),
    /// The top edge is joined to the left one, and the bottom to the right. The board is square.
    Sphere,
}

impl Default for Edges {
    fn default() -> Self {
        Self::BOUNDED
    }
}

impl Edges {
    pub(crate) const BOUNDED: Self = Self::Opposite(None, None);
    pub(crate) const WRAPPING: Self = Self::Opposite(Some(Join::PLAIN), Some(Join::PLAIN));

    /// The cell of the board that is seen at a place on it or one step off it. `None` is a cell
    /// that is always dead.
    pub(super) fn cell_at(self, size: Size, x: i64, y: i64) -> Option<(usize, usize)> {
        let (width, height) = (size.width as i64, size.height as i64);
        // Each is -1 before the board, 0 on it, and 1 after it.
        let (beyond_x, beyond_y) = (x.div_euclid(width), y.div_euclid(height));
        let (nearest_x, nearest_y) = (x.clamp(0, width - 1), y.clamp(0, height - 1));

        // Each join is a change of place, followed by the wrapping of a plain torus.
        let (column, row) = match (self, beyond_x, beyond_y) {
            (_, 0, 0) => (x, y),
            (Self::Sphere, 0, _) | (Self::Sphere, _, 0) => (nearest_y, nearest_x),
            (Self::Opposite(top, _), 0, _) => (top?.moved(x, width, beyond_y), y),
            (Self::Opposite(_, left), _, 0) => (x, left?.moved(y, height, beyond_x)),
            (Self::Opposite(top, left), _, _) if !(top?.is_twisted && left?.is_twisted) => (
                top?.moved(x, width, beyond_y),
                left?.moved(y, height, beyond_x),
            ),
            // On a sphere or a cross-surface, a corner cell is its own diagonal neighbour.
            _ => (nearest_x, nearest_y),
        };
        let (column, row) = (column.rem_euclid(width), row.rem_euclid(height));
        Some((column as usize, row as usize))
    }
}

/// The board that a pattern file asks for, written after its rule as in `B3/S23:T20,20`. A side of
/// `None` is infinite, so the board may give it any length. The default is the infinite plane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct BoundedGrid {
    pub width: Option<usize>,
    pub height: Option<usize>,
    pub edges: Edges,
}

impl BoundedGrid {
    /// Reads what follows the colon: a letter for the surface, the width, and perhaps the height.
    pub(super) fn read(text: &str) -> Result<Self> {
        parse_grid(&text.to_ascii_uppercase()).ok_or_else(|| {
            Error::notation(format!("`:{}` is not a bounded grid", excerpt(text)))
                .fix("write one such as :P30,20, :T30,20, :T30+5,20, :K30*,20, :C30,20 or :S30")
        })
    }
}

fn parse_grid(text: &str) -> Option<BoundedGrid> {
    let (surface, sides) = text.split_at_checked(1)?;
    // Marks on the width apply to the edges that are so long: the top and the bottom.
    let ((width, top), (height, left)) = match sides.split_once(',') {
        Some((width, height)) => (parse_side(width)?, parse_side(height)?),
        None => parse_side(sides).map(|(side, top)| ((side, top), (side, Join::PLAIN)))?,
    };

    let is_finite = width.is_some() && height.is_some();
    let is_plain = top == Join::PLAIN && left == Join::PLAIN;
    // At most one side has marks, and only on a finite grid.
    let (marked, length) = match (top, left) {
        _ if !is_plain && !is_finite => return None,
        (marked, Join::PLAIN) => (marked, width),
        (Join::PLAIN, marked) => (marked, height),
        _ => return None,
    };
    let cross = Some(Join {
        is_twisted: true,
        shift: 0,
    });
    let edges = match surface {
        "P" if is_plain => Edges::BOUNDED,
        // An infinite height has no top and bottom to join.
        "T" if !marked.is_twisted => Edges::Opposite(height.and(Some(top)), width.and(Some(left))),
        "K" if marked.is_twisted && (marked.shift == 0 || length?.is_multiple_of(2)) => {
            Edges::Opposite(Some(top), Some(left))
        }
        "C" if is_plain && is_finite => Edges::Opposite(cross, cross),
        "S" if is_plain && is_finite && width == height => Edges::Sphere,
        _ => return None,
    };
    Some(BoundedGrid {
        width,
        height,
        edges,
    })
}

/// Reads a width or a height: a length, then perhaps `*` for a twist, then a shift.
fn parse_side(text: &str) -> Option<(Option<usize>, Join)> {
    let (length, shift) = match text.find(['+', '-']) {
        Some(sign) => text.split_at(sign),
        None => (text, "0"),
    };
    let join = Join {
        is_twisted: length.ends_with('*'),
        shift: shift.parse().ok()?,
    };
    let length: usize = length.trim_end_matches('*').parse().ok()?;
    Some(((length > 0).then_some(length), join))
}
