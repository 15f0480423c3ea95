//! What makes the full search selective: the order of a node's moves, which of them are pruned, and
//! how far each of the others is reduced.

use super::{FullNode, Reply};
use crate::core::{
    eval::{Evaluator, SCORE_LIMIT, Score},
    game::Game,
    inlined,
    search::{history::Context, score, state::Searcher, table::Entry, tuning::Tuning},
};

/// Whatever the tuning, a move that is not forced costs at least this, so every line ends.
const LEAST_PLIES: f32 = 0.25;

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Ranks the moves from `first` on. Only ranks in log-odds can take the bonuses.
    pub(super) fn order_moves(&mut self, node: FullNode, first: usize) {
        self.rank(first);
        if !self.tuning.gives_chance {
            return;
        }
        let bonus = self.history.bonuses(self.context(node), &self.tuning);
        let unit = self.evaluator.unit() as f32;
        let (moves, ranks) = self.stack.ranked(first);
        for (&mv, rank) in inlined::zip(moves, ranks) {
            *rank = rank.saturating_add((unit * bonus(G::move_slot(mv))) as Score);
        }
        self.stack.clamp_ranks(first);
    }

    pub(super) fn context(&self, node: FullNode) -> Context {
        Context {
            side: self.position.side_to_move(),
            ply: node.ply,
            last_slot: self.line[node.ply].into(),
        }
    }

    /// The evaluator's score, for a node where it may decide what is pruned. It is moved to any
    /// bound that an earlier search has set on it.
    pub(super) fn estimate_for_pruning(
        &mut self,
        node: FullNode,
        stored: Option<Entry>,
    ) -> Option<Score> {
        let may_prune = self.tuning.gives_chance
            && !node.is_principal()
            && self.position.is_quiet()
            && !self.reaches_the_end(node);
        if !may_prune {
            return None;
        }
        let estimate = self.estimate();
        let bound = stored.filter(|entry| entry.allows_cutoff(estimate, estimate));
        Some(bound.map_or(estimate, |entry| score::clamp_estimate(entry.score)))
    }

    /// The node's score, if its estimate or a line of forcing moves settles it.
    pub(super) fn score_without_moves(
        &mut self,
        node: FullNode,
        is_threatened: bool,
        stored: Option<Entry>,
        estimate: Option<Score>,
    ) -> Option<Score> {
        if estimate.is_some_and(|estimate| self.is_futile(node, estimate, is_threatened)) {
            return estimate;
        }

        // A position in the table has been through the search by forcing moves before.
        if stored.is_some() || self.margins_count() {
            return None;
        }
        self.bare().win_by_forcing(node.ply)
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
        let is_late = self.settings.beam > 0 && reply.order as f32 >= most_moves;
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

    /// The depth that the move just made costs before any reduction. A threat leaves few replies and
    /// a defence has few alternatives, so each may cost less than a ply. A forcing move pays for its
    /// reply too.
    pub(super) fn plies_used(&mut self, reply: Reply, is_forcing: bool) -> f32 {
        let plies = if is_forcing {
            self.tuning.forcing_plies
        } else if reply.is_defence {
            self.tuning.defence_plies
        } else if self.is_threatened() {
            self.tuning.threat_plies
        } else {
            1.0
        };
        (plies + reply.toll).max(LEAST_PLIES)
    }

    fn is_threatened(&mut self) -> bool {
        let first = self.stack.moves.len();
        let is_threatened =
            self.position.outcome().is_none() && self.position.defences(&mut self.stack.moves);
        self.stack.moves.truncate(first);
        is_threatened
    }

    /// Late move reduction assumes that a move is the less likely to be best the later it comes and
    /// the further it is behind in rank. At a cut node whose first move has failed, the expectation
    /// was probably wrong, and the others fail too. A late forcing move mostly just puts off the
    /// real question.
    pub(super) fn reduction(&self, node: FullNode, reply: Reply, is_forcing: bool) -> f32 {
        let tuning = &self.tuning;
        if !tuning.gives_chance {
            return reduction_by_order_alone(tuning, node.depth, reply.order);
        }
        let by_order = tuning.reduction_by_order * (reply.order as f32 * node.depth).sqrt();
        let by_rank = tuning.reduction_by_rank * reply.rank_gap;
        let mut reduction = by_order + by_rank - tuning.reduction_allowance;
        if is_forcing {
            reduction += tuning.forcing_reduction;
        }
        if node.is_principal() {
            reduction * tuning.principal_share
        } else if node.is_cut_node {
            reduction + tuning.cut_node_reduction
        } else {
            reduction
        }
    }
}

/// Where ranks have no scale, the order must say all that the gap would, so it counts for more.
/// The result is in whole plies, as such a search has leaves only on every other ply.
fn reduction_by_order_alone(tuning: &Tuning, depth: f32, order: usize) -> f32 {
    let log_order = order.max(1).ilog2();
    let log_depth = (depth as u32 + 1).ilog2();
    (2.0 * tuning.reduction_by_order * (log_order * log_depth) as f32).floor()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_rank_gaps_late_moves_lose_whole_plies() {
        let at_depth = |depth| {
            [1, 2, 4, 8].map(|order| reduction_by_order_alone(&Tuning::default(), depth, order))
        };
        assert_eq!(at_depth(0.0), [0.0; 4]);
        assert_eq!(at_depth(3.0), [0.0, 1.0, 2.0, 3.0]);
        assert_eq!(at_depth(7.5), [0.0, 1.0, 3.0, 4.0]);
    }
}
