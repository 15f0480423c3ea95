//! The board that a pattern file asks for, written after its rule as in `B3/S23:T20,20`.

use super::edges::{Edges, Pair};
use crate::{Error, Result, core::error::excerpt};

/// A bounded grid. A side of `None` is infinite, so the board may give it any length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Grid {
    pub width: Option<usize>,
    pub height: Option<usize>,
    pub edges: Edges,
}

impl Default for Grid {
    /// The infinite plane.
    fn default() -> Self {
        Self {
            width: None,
            height: None,
            edges: Edges::Bounded,
        }
    }
}

impl Grid {
    /// Reads what follows the colon: a letter for the surface, the width, and perhaps the height.
    pub(super) fn read(text: &str) -> Result<Self> {
        parse(&text.to_ascii_uppercase()).ok_or_else(|| {
            Error::notation(format!("`:{}` is not a bounded grid", excerpt(text)))
                .fix("write one such as :P30,20, :T30,20, :T30+5,20, :K30*,20, :C30,20 or :S30")
        })
    }
}

fn parse(text: &str) -> Option<Grid> {
    let (surface, sides) = text.split_at_checked(1)?;
    let (width, height) = match sides.split_once(',') {
        Some((width, height)) => (Side::parse(width)?, Side::parse(height)?),
        None => {
            let width = Side::parse(sides)?;
            (width, Side::plain(width.length))
        }
    };
    Some(Grid {
        width: width.length,
        height: height.length,
        edges: edges_of(surface, width, height)?,
    })
}

/// The edges of a surface, or `None` if that surface cannot have these sides.
fn edges_of(surface: &str, width: Side, height: Side) -> Option<Edges> {
    let is_finite = width.length.is_some() && height.length.is_some();
    // Marks on the width apply to the edges that are so long: the top and the bottom.
    let (pair, marked) = match (width.is_plain(), height.is_plain()) {
        (true, true) => return plain_edges_of(surface, width.length, height.length),
        (false, true) if is_finite => (Pair::TopAndBottom, width),
        (true, false) if is_finite => (Pair::LeftAndRight, height),
        _ => return None,
    };

    let is_shifted = marked.shift != 0;
    let is_even = marked.length?.is_multiple_of(2);
    match surface {
        "T" if !marked.is_twisted => Some(Edges::ShiftedTorus {
            shifted: pair,
            shift: marked.shift,
        }),
        "K" if marked.is_twisted && (is_even || !is_shifted) => Some(Edges::KleinBottle {
            twisted: pair,
            is_shifted,
        }),
        _ => None,
    }
}

/// The edges of a surface whose sides have no twist or shift.
fn plain_edges_of(surface: &str, width: Option<usize>, height: Option<usize>) -> Option<Edges> {
    match (surface, width, height) {
        ("P", _, _) | ("T", None, None) => Some(Edges::Bounded),
        ("T", Some(_), Some(_)) => Some(Edges::Wrapping),
        ("T", Some(_), None) => Some(Edges::Tube(Pair::LeftAndRight)),
        ("T", None, Some(_)) => Some(Edges::Tube(Pair::TopAndBottom)),
        ("C", Some(_), Some(_)) => Some(Edges::CrossSurface),
        ("S", Some(_), Some(_)) if width == height => Some(Edges::Sphere),
        _ => None,
    }
}

/// A width or a height as it is written: a length, then perhaps `*` for a twist, then a shift.
#[derive(Clone, Copy)]
struct Side {
    length: Option<usize>,
    is_twisted: bool,
    shift: i32,
}

impl Side {
    fn plain(length: Option<usize>) -> Self {
        Self {
            length,
            is_twisted: false,
            shift: 0,
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let (length, shift) = match text.find(['+', '-']) {
            Some(sign) => text.split_at(sign),
            None => (text, "0"),
        };
        let is_twisted = length.ends_with('*');
        let length: usize = length.trim_end_matches('*').parse().ok()?;
        Some(Self {
            length: (length > 0).then_some(length),
            is_twisted,
            shift: shift.parse().ok()?,
        })
    }

    fn is_plain(self) -> bool {
        !self.is_twisted && self.shift == 0
    }
}
