//! *Tolls*: what a node adds to, or takes off, the depth that each of its moves costs.
//!
//! Reductions tell a node's moves apart, and never touch its first. Tolls tell nodes apart, so that
//! narrow lines whose outcome is in doubt are followed furthest. A genome has none unless it has
//! their genes.

use super::FullNode;
use crate::core::{
    eval::{Evaluator, Score},
    game::Game,
    search::{score, state::Searcher},
};

/// A node with this many moves pays nothing for their number.
const USUAL_MOVES: f32 = 6.5;
/// An estimate counts as no further from beta than this, in log-odds.
const WIDEST_GAP: f32 = 4.0;
/// A shallower node is too cheap to be worth putting off.
const PUT_OFF_FROM: f32 = 4.0;

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// The toll of a node with so many moves, in plies.
    #[inline(always)]
    pub(super) fn toll(&self, node: FullNode, moves: usize, estimate: Option<Score>) -> f32 {
        let Some(tolls) = self.tuning.tolls else {
            return 0.0;
        };
        // An exchange leaves few choices, and the position is not judged until it is over.
        if !self.position.is_quiet() {
            return -tolls.exchange_rebate;
        }

        let mut toll = tolls.toll_by_moves * ((moves as f32 / USUAL_MOVES).sqrt() - 1.0);
        // The further the estimate is from beta, the less likely a search is to cross it.
        if let Some(estimate) = estimate
            && !score::is_decided(node.beta)
        {
            let gap = self.rank_gap(estimate, node.beta);
            let rate = if gap > 0.0 {
                tolls.toll_above_beta
            } else {
                tolls.toll_below_beta
            };
            toll += rate * gap.abs().min(WIDEST_GAP) * node.depth.sqrt();
        }
        toll
    }

    /// The depth for a node that the table does not know. It has no hash move to try first, so a
    /// deep search would be dear. If it matters, the next iteration will find it in the table.
    #[inline(always)]
    pub(super) fn depth_of_new_node(&self, node: FullNode) -> f32 {
        match self.tuning.tolls {
            Some(tolls)
                if node.depth >= PUT_OFF_FROM
                    && self.position.is_quiet()
                    && !self.reaches_the_end(node) =>
            {
                node.depth - tolls.toll_of_new_node
            }
            _ => node.depth,
        }
    }
}
