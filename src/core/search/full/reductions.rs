//! How deeply each move is searched.

use super::{FullNode, Reply};
use crate::core::{
    eval::Evaluator,
    game::Game,
    search::{state::Searcher, tuning::Tuning},
};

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
