//! What the full search leaves out altogether.

use super::{FullNode, Reply};
use crate::core::{
    eval::{Evaluator, SCORE_LIMIT, Score},
    game::Game,
    search::{score, state::Searcher, table::Entry},
};

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// The node's score, if its estimate or a line of forcing moves settles it.
    pub(super) fn score_without_moves(
        &mut self,
        node: FullNode,
        is_threatened: bool,
        stored: Option<Entry>,
    ) -> Option<Score> {
        let may_prune = self.tuning.gives_chance
            && !node.is_principal()
            && self.position.is_quiet()
            && !self.reaches_the_end(node);
        if may_prune {
            let estimate = self.estimate_with(stored);
            if self.is_futile(node, estimate, is_threatened) {
                return Some(estimate);
            }
        }

        // A position in the table has been through the search by forcing moves before.
        if stored.is_some() || self.margins_count() {
            return None;
        }
        self.win_by_forcing(node.ply)
    }

    /// The evaluator's score, moved to any bound that an earlier search has set on it.
    fn estimate_with(&mut self, stored: Option<Entry>) -> Score {
        let estimate = self.estimate();
        match stored {
            Some(entry) if entry.allows_cutoff(estimate, estimate) => {
                score::clamp_estimate(entry.score)
            }
            _ => estimate,
        }
    }

    /// Futility pruning assumes that a side so far above beta will not fall below it in the plies
    /// that are left.
    fn is_futile(&self, node: FullNode, estimate: Score, is_threatened: bool) -> bool {
        let mut margin = self.tuning.futility_margin + self.tuning.futility_growth * node.depth;
        if is_threatened {
            margin += self.tuning.threatened_futility_margin;
        }
        estimate - self.in_score_units(margin) >= node.beta
    }

    /// Late move pruning assumes that a move is not the best if it comes this late in the ranking,
    /// or this far behind its top. Only some games have so many moves.
    pub(super) fn is_too_late(&self, node: FullNode, reply: Reply) -> bool {
        let tuning = &self.tuning;
        let most_moves = tuning.late_moves + tuning.late_moves_growth * node.depth;
        let widest_gap = tuning.rank_gap + tuning.rank_gap_growth * node.depth;
        let has_many_moves = self.settings.prunes_late_moves.unwrap_or(G::HAS_MANY_MOVES);
        let is_late = has_many_moves && reply.order as f32 >= most_moves;
        (is_late || reply.rank_gap > widest_gap) && !self.reaches_the_end(node)
    }

    /// Whether the node's depth reaches the end of a game that fills its board. Nothing is then
    /// pruned or reduced, so that the result is exact.
    pub(super) fn reaches_the_end(&self, node: FullNode) -> bool {
        let remaining = self.position.remaining_plies();
        remaining.is_some_and(|plies| node.depth >= plies as f32)
    }

    /// A margin in log-odds as a score: at least 1, and small enough to add to any estimate.
    fn in_score_units(&self, log_odds: f32) -> Score {
        ((log_odds * self.evaluator.unit() as f32) as Score).clamp(1, SCORE_LIMIT / 2)
    }

    /// How far a rank is below the highest, in log-odds. It is 0 where ranks have no such scale.
    pub(in crate::core::search) fn rank_gap(&self, top_rank: Score, rank: Score) -> f32 {
        if self.tuning.gives_chance {
            (top_rank as f32 - rank as f32) / self.evaluator.unit() as f32
        } else {
            0.0
        }
    }
}
