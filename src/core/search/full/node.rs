//! A place in the full search's tree, and what is known of a move before it is searched.

use crate::core::{eval::Score, search::score::INFINITY};

/// The table counts depth in these parts of a ply, so that the deepest search fits in a byte.
const TABLE_STEPS_PER_PLY: f32 = 3.0;

/// Like the plain search's node, but a move may cost a part of a ply.
#[derive(Clone, Copy)]
pub(in crate::core::search) struct FullNode {
    pub depth: f32,
    pub ply: usize,
    pub alpha: Score,
    pub beta: Score,
    /// Whether it is a *cut node*: one where a move is expected to reach beta.
    pub is_cut_node: bool,
}

impl FullNode {
    /// The root, where the moves so far have secured `alpha`.
    pub(in crate::core::search) fn root(depth: u8, alpha: Score) -> Self {
        Self {
            depth: depth.into(),
            ply: 0,
            alpha,
            beta: INFINITY,
            is_cut_node: false,
        }
    }

    /// The node after a move that uses up `plies` of depth.
    #[inline(always)]
    pub(super) fn child(self, plies: f32) -> Self {
        Self {
            depth: (self.depth - plies).max(0.0),
            ply: self.ply + 1,
            alpha: -self.beta,
            beta: -self.alpha,
            is_cut_node: !self.is_cut_node && !self.is_principal(),
        }
    }

    /// This node, asking only whether the score is above alpha.
    #[inline(always)]
    pub(super) fn with_null_window(self) -> Self {
        Self {
            beta: self.alpha + 1,
            ..self
        }
    }

    /// Whether it may lie on the principal variation, and so needs an exact score.
    #[inline(always)]
    pub(super) fn is_principal(self) -> bool {
        self.alpha + 1 < self.beta
    }

    #[inline(always)]
    pub(super) fn table_depth(self) -> u8 {
        (self.depth * TABLE_STEPS_PER_PLY) as u8
    }
}

/// What decides how deeply a move is searched.
#[derive(Clone, Copy)]
pub(in crate::core::search) struct Reply {
    /// How many moves were tried before it.
    pub order: usize,
    /// How far its rank is below the highest, in log-odds.
    pub rank_gap: f32,
    /// Whether it answers a threat.
    pub is_defence: bool,
}

impl Reply {
    pub(in crate::core::search) const FIRST: Self = Self {
        order: 0,
        rank_gap: 0.0,
        is_defence: false,
    };
}
