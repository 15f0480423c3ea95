//! Correction history: the search learns where the evaluator's estimates are wrong.
//!
//! The same two moves are played all over the tree, after others far away. It assumes that if the
//! evaluator has misjudged their result in one place, it misjudges it alike in the others.

use super::FullNode;
use crate::core::{
    eval::{Evaluator, Score},
    game::Game,
    random::mix,
    search::{score, state::Searcher},
};

/// The number of mean errors kept. Pairs of moves with the same hash share one.
pub(in crate::core::search) const CORRECTIONS: usize = 1 << 14;
/// No error counts for more than this, in log-odds, so that a proven win does not swamp the rest.
const LARGEST_ERROR: f32 = 2.0;
/// How far one search moves the mean error towards its own, for each ply of depth, and at most.
const STEP_PER_PLY: f32 = 0.04;
const LARGEST_STEP: f32 = 0.3;

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// An estimate, with a share of the mean error after the last two moves made good.
    #[inline]
    pub(super) fn corrected(&self, estimate: Score, ply: usize) -> Score {
        let error = self.corrections[self.correction_index(ply)];
        let correction = (self.tuning.correction_weight * error) as Score;
        score::clamp_estimate(estimate.saturating_add(correction))
    }

    /// Takes in how far the node's search ended from the evaluator's own estimate.
    pub(super) fn learn_correction(&mut self, node: FullNode, estimate: Score, found: Score) {
        // A bound says nothing against an estimate that lies within it.
        let expected = self.corrected(estimate, node.ply);
        if found >= node.beta && expected > found || found <= node.alpha && expected < found {
            return;
        }
        let limit = self.in_score_units(LARGEST_ERROR);
        let error = (found.clamp(estimate - limit, estimate + limit) - estimate) as f32;
        let step = (STEP_PER_PLY * node.depth).min(LARGEST_STEP);
        let index = self.correction_index(node.ply);
        self.corrections[index] += step * (error - self.corrections[index]);
    }

    #[inline(always)]
    fn correction_index(&self, ply: usize) -> usize {
        let last = u64::from(self.line[ply]);
        let before = u64::from(self.line[ply.saturating_sub(1)]);
        let side = self.position.side_to_move().index() as u64;
        mix(side << 32 | before << 16 | last) as usize % CORRECTIONS
    }
}
