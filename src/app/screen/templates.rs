//! What empty squares, men and kings look like on one program's board.
//!
//! A square is read as the nearest template, if that is near enough.

use super::patch::Patch;
use crate::core::game::{Piece, Side};

/// Templates that differ by less cannot be told apart.
const MIN_DIFFERENCE: f32 = 10.0;
/// Without an example, a square that differs this much from its own corners holds a piece.
const MIN_CONTRAST: f32 = 18.0;

/// What a square shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// A piece, or `None` for an empty square.
    Known(Option<Piece>),
    /// Nothing like any template.
    Unknown,
}

/// A typical patch for each content of a dark square. The arrays are indexed by side.
#[derive(Clone, Debug)]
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
            let alike: Vec<&Patch> = squares
                .iter()
                .filter(|&&(_, piece)| piece == content)
                .map(|&(patch, _)| patch)
                .collect();
            Patch::typical(&alike)
        };
        let king = |side| {
            typical(Some(Piece {
                side,
                is_king: true,
            }))
        };
        let man = |side| typical(Some(Piece::plain(side))).or_else(|| king(side));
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

        let mut templates = Self {
            empty,
            men,
            kings: [None, None],
            tolerance: gap / 2.0,
        };
        for side in Side::BOTH {
            if let Some(patch) = king(side) {
                templates.learn_king(side, &patch);
            }
        }
        Some(templates)
    }

    /// Learns from an unknown position, by splitting the pieces into two sides at the widest gap
    /// in their brightness.
    pub(super) fn guess(patches: &[&Patch]) -> Option<Self> {
        let is_piece = |patch: &Patch| patch.median_distance(&patch.bare()) >= MIN_CONTRAST;
        let mut levels: Vec<f32> = patches
            .iter()
            .filter(|patch| is_piece(patch))
            .map(|patch| patch.brightness())
            .collect();
        levels.sort_by(f32::total_cmp);
        let widest_gap = levels
            .windows(2)
            .max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])))?;
        let darkest_white = widest_gap[1];

        let mut squares = Vec::new();
        for &patch in patches {
            let side = if patch.brightness() >= darkest_white {
                Side::First
            } else {
                Side::Second
            };
            squares.push((patch, is_piece(patch).then_some(Piece::plain(side))));
        }
        Self::learn(&squares)
    }

    pub(super) fn knows_king(&self, side: Side) -> bool {
        self.kings[side.index()].is_some()
    }

    /// Learns a side's king, unless it is known or this one has yet to get its crown.
    pub(super) fn learn_king(&mut self, side: Side, patch: &Patch) {
        if !self.knows_king(side) && patch.distance(&self.men[side.index()]) >= MIN_DIFFERENCE {
            self.kings[side.index()] = Some(patch.clone());
        }
    }

    pub(super) fn read(&self, patch: &Patch) -> Reading {
        // An empty square may be highlighted, so it is also compared under the patch's own tint.
        let plain_distance = patch.median_distance(&self.empty);
        let tinted_distance = patch.median_distance(&self.empty.tinted_like(patch));
        let mut nearest_distance = plain_distance.min(tinted_distance);
        let mut nearest = None;

        for side in Side::BOTH {
            let (piece, template) = self.man_or_king(side, patch);
            let distance = patch.median_distance(template);
            if distance < nearest_distance {
                nearest_distance = distance;
                nearest = Some(piece);
            }
        }

        if nearest_distance <= self.tolerance {
            Reading::Known(nearest)
        } else {
            Reading::Unknown
        }
    }

    /// The piece of `side` that the patch is more like, and the template to compare it with. This
    /// uses the mean distance, because the median overlooks a crown.
    fn man_or_king(&self, side: Side, patch: &Patch) -> (Piece, &Patch) {
        let man = &self.men[side.index()];
        let king = self.kings[side.index()].as_ref();
        let king_distance = king.map_or(MIN_DIFFERENCE, |king| patch.distance(king));
        let is_king = patch.distance(man) > king_distance;

        let template = match king {
            Some(king) if is_king => king,
            _ => man,
        };
        (Piece { side, is_king }, template)
    }

    /// Whether a square that should hold `expected` may look like this.
    pub(super) fn agrees(&self, reading: Reading, expected: Option<Piece>) -> bool {
        match expected {
            // Until a side's king is known, men and kings cannot be told apart, and a king may
            // look like anything new.
            Some(Piece { side, is_king }) if !self.knows_king(side) => match reading {
                Reading::Known(content) => content.is_some_and(|piece| piece.side == side),
                Reading::Unknown => is_king,
            },
            _ => reading == Reading::Known(expected),
        }
    }
}
