//! What empty squares, men and kings look like on one program's board.
//!
//! Each square is sampled as a patch, and is read as the nearest template, if that is near enough.

use super::{
    grid::BoardGrid,
    image::{Colour, Image, brightness},
};
use crate::core::game::{Piece, Side};

/// Samples lie this far apart, in squares.
const STEP: f32 = 0.066;
/// Samples lie within this many steps of the centre, which is inside any piece.
const SAMPLE_RADIUS: f32 = 4.5;
/// The square's own colour shows this far along its diagonals.
const BACKGROUND_OFFSET: f32 = 0.41;
/// Templates that differ by less cannot be told apart.
const MIN_DIFFERENCE: f32 = 10.0;
/// Without an example, a square that differs this much from its own corners holds a piece.
const MIN_CONTRAST: f32 = 18.0;

/// The colours of one square.
#[derive(Clone)]
pub(super) struct Patch {
    /// The colours of a disc in the middle of the square, row by row.
    samples: Vec<Colour>,
    /// The colour near the square's corners, which no piece covers.
    background: Colour,
}

/// The mean absolute difference of red, green and blue.
fn difference(a: Colour, b: Colour) -> f32 {
    (0..3).map(|part| (a[part] - b[part]).abs()).sum::<f32>() / 3.0
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

/// The median of red, green and blue, each taken separately.
fn median_colour(colours: impl Iterator<Item = Colour> + Clone) -> Colour {
    std::array::from_fn(|part| median(colours.clone().map(|colour| colour[part])))
}

impl Patch {
    pub(super) fn take(image: &Image, grid: &BoardGrid, cell: usize) -> Self {
        let colour = |offset| image.mean_colour(grid.point(cell, offset), grid.width * STEP / 2.0);

        let mut samples = Vec::new();
        for down in (-4..=4i8).map(f32::from) {
            for right in (-4..=4i8).map(f32::from) {
                if right.hypot(down) <= SAMPLE_RADIUS {
                    samples.push(colour((right * STEP, down * STEP)));
                }
            }
        }

        let corners = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
            .map(|(right, down)| colour((right * BACKGROUND_OFFSET, down * BACKGROUND_OFFSET)));
        Self {
            samples,
            background: median_colour(corners.into_iter()),
        }
    }

    /// The median of the patches, sample by sample, or `None` if there are none.
    fn typical(patches: &[&Self]) -> Option<Self> {
        let sample = |index: usize| median_colour(patches.iter().map(|patch| patch.samples[index]));
        let samples = (0..patches.first()?.samples.len()).map(sample).collect();
        Some(Self {
            samples,
            background: median_colour(patches.iter().map(|patch| patch.background)),
        })
    }

    /// How far it is from `other` once both lose the tint of their own squares, such as a highlight.
    fn untinted_distance(&self, other: &Self) -> f32 {
        let untinted = |patch: &Self, index: usize| {
            std::array::from_fn(|part| patch.samples[index][part] - patch.background[part])
        };
        let difference_at = |index| difference(untinted(self, index), untinted(other, index));
        median((0..self.samples.len()).map(difference_at))
    }

    /// Whether its middle stands out from its corners.
    fn has_piece(&self) -> bool {
        let contrast = |&sample: &Colour| difference(sample, self.background);
        median(self.samples.iter().map(contrast)) >= MIN_CONTRAST
    }

    fn brightness(&self) -> f32 {
        brightness(median_colour(self.samples.iter().copied()))
    }

    fn differences(&self, other: &Self) -> impl Iterator<Item = f32> {
        let pairs = self.samples.iter().zip(&other.samples);
        pairs.map(|(&a, &b)| difference(a, b))
    }

    /// The mean difference, from 0 to 255.
    pub(super) fn distance(&self, other: &Self) -> f32 {
        self.differences(other).sum::<f32>() / self.samples.len() as f32
    }

    /// The median difference, which overlooks a crown or a marker.
    pub(super) fn median_distance(&self, other: &Self) -> f32 {
        median(self.differences(other))
    }
}

/// What a square shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// A piece, or `None` for an empty square.
    Known(Option<Piece>),
    /// Nothing like any template.
    Unknown,
}

/// A typical patch for each content of a dark square. The arrays are indexed by side.
pub(super) struct Templates {
    empty: Patch,
    men: [Patch; 2],
    /// Each is `None` until that side has been seen with a king.
    kings: [Option<Patch>; 2],
    /// How far a square may be from a template: half the distance between the closest two.
    tolerance: f32,
}

impl Templates {
    /// Learns from squares whose contents are known. White must be the lighter side.
    pub(super) fn learn(squares: &[(&Patch, Option<Piece>)]) -> Option<Self> {
        let typical = |content: Option<Piece>| {
            let alike = squares.iter().filter(|&&(_, piece)| piece == content);
            Patch::typical(&alike.map(|&(patch, _)| patch).collect::<Vec<_>>())
        };
        let typical_piece = |side, is_king| typical(Some(Piece { side, is_king }));
        let man = |side| typical_piece(side, false).or_else(|| typical_piece(side, true));
        let empty = typical(None)?;
        let men = [man(Side::First)?, man(Side::Second)?];

        let gap = men[0]
            .median_distance(&men[1])
            .min(empty.median_distance(&men[0]))
            .min(empty.median_distance(&men[1]));
        let is_clear = gap >= MIN_DIFFERENCE && men[0].brightness() > men[1].brightness();
        if !is_clear {
            return None;
        }

        // A side's only pieces may be kings, which then stand for its men too.
        let king = |side: Side| {
            typical_piece(side, true)
                .filter(|king| king.distance(&men[side.index()]) >= MIN_DIFFERENCE)
        };
        Some(Self {
            empty,
            kings: Side::BOTH.map(king),
            men,
            tolerance: gap / 2.0,
        })
    }

    /// Learns from an unknown position, by splitting the pieces into two sides at the widest gap
    /// in their brightness.
    pub(super) fn guess(patches: &[&Patch]) -> Option<Self> {
        let pieces = patches.iter().filter(|patch| patch.has_piece());
        let mut levels: Vec<f32> = pieces.map(|patch| patch.brightness()).collect();
        levels.sort_by(f32::total_cmp);
        let widest_gap = levels
            .windows(2)
            .max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])))?;
        let darkest_white = widest_gap[1];

        let mut squares = Vec::new();
        for &patch in patches {
            let side = Side::BOTH[usize::from(patch.brightness() < darkest_white)];
            squares.push((patch, patch.has_piece().then_some(Piece::plain(side))));
        }
        Self::learn(&squares)
    }

    /// Learns a side's king, unless it is known or this one has yet to get its crown.
    pub(super) fn learn_king(&mut self, side: Side, patch: &Patch) {
        if patch.distance(&self.men[side.index()]) >= MIN_DIFFERENCE {
            self.kings[side.index()].get_or_insert_with(|| patch.clone());
        }
    }

    pub(super) fn read(&self, patch: &Patch) -> Reading {
        // An empty square may be highlighted, so it is also compared without its tint.
        let plain_distance = patch.median_distance(&self.empty);
        let mut nearest_distance = plain_distance.min(patch.untinted_distance(&self.empty));
        let mut nearest = None;

        for side in Side::BOTH {
            // The mean distance tells a man from a king, because the median overlooks a crown.
            let man = &self.men[side.index()];
            let king = self.kings[side.index()].as_ref();
            let king_distance = king.map_or(MIN_DIFFERENCE, |king| patch.distance(king));
            let is_king = patch.distance(man) > king_distance;

            let distance = patch.median_distance(king.filter(|_| is_king).unwrap_or(man));
            if distance < nearest_distance {
                nearest_distance = distance;
                nearest = Some(Piece { side, is_king });
            }
        }

        if nearest_distance <= self.tolerance {
            Reading::Known(nearest)
        } else {
            Reading::Unknown
        }
    }

    /// Whether a square that should hold `expected` may look like this.
    pub(super) fn agrees(&self, reading: Reading, expected: Option<Piece>) -> bool {
        match expected {
            // Until a side's king is known, men and kings cannot be told apart, and a king may
            // look like anything new.
            Some(Piece { side, is_king }) if self.kings[side.index()].is_none() => match reading {
                Reading::Known(content) => content.is_some_and(|piece| piece.side == side),
                Reading::Unknown => is_king,
            },
            _ => reading == Reading::Known(expected),
        }
    }
}
