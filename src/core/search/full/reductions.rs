//! How deeply each move is searched.

use super::{Best, FullNode, Replies, Reply};
use crate::core::{
    eval::Evaluator,
    game::Game,
    search::{
        score,
        state::Searcher,
        table::{Bound, Entry},
    },
};

/// Whatever the tuning, a move that is not forced costs at least this, so every line ends.
const LEAST_PLIES: f32 = 0.25;
/// Only a new node with more depth than this is reduced.
const NEW_NODE_DEPTH: f32 = 3.0;
/// A stored score says whether its move is singular only if it is at most this much shallower.
const SINGULAR_STALENESS: f32 = 3.0;

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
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
        (plies - reply.extension).max(LEAST_PLIES)
    }

    fn is_threatened(&mut self) -> bool {
        let first = self.stack.moves.len();
        let is_threatened =
            self.position.outcome().is_none() && self.position.defences(&mut self.stack.moves);
        self.stack.moves.truncate(first);
        is_threatened
    }

    /// Internal iterative reduction assumes that a deep node which no earlier iteration has stored
    /// is of little importance. It also has no hash move, so searching it would be slow.
    pub(super) fn new_node_reduction(&self, node: FullNode) -> f32 {
        if self.tuning.gives_chance && node.depth > NEW_NODE_DEPTH && !self.reaches_the_end(node) {
            self.tuning.new_node_reduction.min(NEW_NODE_DEPTH)
        } else {
            0.0
        }
    }

    /// Late move reduction assumes that a move is the less likely to be best the later it comes and
    /// the further it is behind in rank. At a cut node whose first move has failed, the expectation
    /// was probably wrong, and the others fail too. A late forcing move mostly just puts off the
    /// real question.
    pub(super) fn reduction(&self, node: FullNode, reply: Reply, is_forcing: bool) -> f32 {
        let tuning = &self.tuning;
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

    /// The plies added to the hash move if it is *singular*: if at half the depth no other move
    /// comes near its stored score. The node's score then hangs on this one line.
    pub(super) fn singular_extension(
        &mut self,
        node: FullNode,
        replies: Replies<G::Move>,
        entry: Entry,
    ) -> f32 {
        let is_worth_testing = self.tuning.gives_chance
            && node.depth >= self.tuning.singular_depth.max(SINGULAR_STALENESS)
            && entry.bound != Bound::Upper
            && node.is_within(SINGULAR_STALENESS, entry.depth)
            && !score::is_decided(entry.score)
            && !self.reaches_the_end(node);
        if !is_worth_testing {
            return 0.0;
        }

        let beta = entry.score - self.in_score_units(self.tuning.singular_growth * node.depth);
        let test = FullNode {
            depth: node.depth / 2.0,
            alpha: beta - 1,
            beta,
            ..node
        };
        let mut others = Best::before_any_move(test, replies.is_threatened);
        self.try_by_rank(test, replies, &mut others);
        if others.score < beta {
            self.tuning.singular_extension
        } else {
            0.0
        }
    }
}
