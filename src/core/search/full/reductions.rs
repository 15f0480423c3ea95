//! How deeply each move is searched.

use super::{FullNode, Reply};
use crate::core::{eval::Evaluator, game::Game, search::state::Searcher};

/// Whatever the tuning, a move that is not forced costs at least this, so every line ends.
const LEAST_PLIES: f32 = 0.25;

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
        plies.max(LEAST_PLIES)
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
