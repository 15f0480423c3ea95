//! What empty squares, men and kings look like on one program's board.

use super::patch::Patch;
use crate::core::game::{Piece, Side};

/// Looks that differ by less cannot be told apart.
const LEAST_DIFFERENCE: f32 = 10.0;
/// Without an example, a square that differs this much from its own corners holds a piece.
const LEAST_CONTRAST: f32 = 18.0;

/// What is on a square, or `None` if it looks like nothing known.
pub(super) type Sight = Option<Option<Piece>>;

#[derive(Clone, Debug)]
pub(super) struct Looks {
    empty: Patch,
    men: [Patch; 2],
    kings: [Option<Patch>; 2],
    /// How far a square may be from a look: half the way to the nearest other one.
    tolerance: f32,
}

impl Looks {
    /// Learns from squares whose contents are known. White must be the lighter side.
    pub(super) fn learn(squares: &[(&Patch, Option<Piece>)]) -> Option<Self> {
        let typical = |content: Option<Piece>| {
            let alike: Vec<&Patch> = squares
                .iter()
                .filter(|square| square.1 == content)
                .map(|square| square.0)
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
        let (empty, men) = (typical(None)?, [man(Side::First)?, man(Side::Second)?]);
        let gap = men[0]
            .rough_distance(&men[1])
            .min(empty.rough_distance(&men[0]))
            .min(empty.rough_distance(&men[1]));
        let is_clear = gap >= LEAST_DIFFERENCE && men[0].brightness() > men[1].brightness();
        let mut looks = is_clear.then_some(Self {
            empty,
            men,
            kings: [None, None],
            tolerance: gap / 2.0,
        })?;
        for side in Side::BOTH {
            king(side).inspect(|patch| looks.learn_king(side, patch));
        }
        Some(looks)
    }

    /// Learns from an unknown position, by parting the pieces at the widest gap in their brightness.
    pub(super) fn guess(patches: &[&Patch]) -> Option<Self> {
        let is_piece = |patch: &Patch| patch.rough_distance(&patch.bare()) >= LEAST_CONTRAST;
        let mut levels: Vec<f32> = patches
            .iter()
            .filter(|patch| is_piece(patch))
            .map(|patch| patch.brightness())
            .collect();
        levels.sort_by(f32::total_cmp);
        let darkest_white = levels
            .windows(2)
            .max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])))?[1];
        let man = |patch: &Patch| {
            Piece::plain(if patch.brightness() >= darkest_white {
                Side::First
            } else {
                Side::Second
            })
        };
        Self::learn(
            &patches
                .iter()
                .map(|&patch| (patch, is_piece(patch).then(|| man(patch))))
                .collect::<Vec<_>>(),
        )
    }

    pub(super) fn knows_king(&self, side: Side) -> bool {
        self.kings[side.index()].is_some()
    }

    /// Learns a side's king, unless it is known or this one has yet to get its crown.
    pub(super) fn learn_king(&mut self, side: Side, patch: &Patch) {
        if !self.knows_king(side) && patch.distance(&self.men[side.index()]) >= LEAST_DIFFERENCE {
            self.kings[side.index()] = Some(patch.clone());
        }
    }

    pub(super) fn read(&self, patch: &Patch) -> Sight {
        let empty = patch
            .rough_distance(&self.empty)
            .min(patch.rough_distance(&self.empty.tinted_like(patch)));
        let piece = |side: Side| {
            let (man, king) = (&self.men[side.index()], self.kings[side.index()].as_ref());
            let is_king =
                patch.distance(man) > king.map_or(LEAST_DIFFERENCE, |king| patch.distance(king));
            (
                patch.rough_distance(king.filter(|_| is_king).unwrap_or(man)),
                Some(Piece { side, is_king }),
            )
        };
        let nearest = [(empty, None), piece(Side::First), piece(Side::Second)]
            .into_iter()
            .min_by(|a, b| a.0.total_cmp(&b.0));
        nearest
            .filter(|&(distance, _)| distance <= self.tolerance)
            .map(|(_, content)| content)
    }

    /// Whether a square that should hold `expected` may look like this.
    pub(super) fn agrees(&self, sight: Sight, expected: Option<Piece>) -> bool {
        match expected {
            // A side's first king may look like anything new.
            Some(Piece { side, is_king }) if !self.knows_king(side) => sight
                .map_or(is_king, |content| {
                    content.is_some_and(|piece| piece.side == side)
                }),
            _ => sight == Some(expected),
        }
    }
}
