//! The order in which a node's moves are tried, which also decides how far each is reduced.

use super::FullNode;
use crate::core::{
    eval::{Evaluator, Score},
    game::Game,
    search::{history::Context, score, state::Searcher},
};

/// Look-ahead scores only the moves whose rank is within this of the highest, in log-odds.
const LOOKAHEAD_GAP: f32 = 2.5;
/// It counts a change in the estimate for no more than this, in log-odds.
const LARGEST_CHANGE: f32 = 1.2;
/// The change that it assumes for the moves that it does not score.
const UNSCORED_CHANGE: f32 = -0.85;

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Ranks the moves from `first` on. Only ranks in log-odds can take the bonuses.
    pub(super) fn order_moves(&mut self, node: FullNode, first: usize) {
        self.rank(first);
        if !self.tuning.gives_chance {
            return;
        }
        self.add_history(node, first);
        if node.depth >= self.tuning.lookahead_depth && !E::RANK_IS_SCORE {
            self.add_lookahead(first);
        }
        self.stack.clamp_ranks(first);
    }

    fn add_history(&mut self, node: FullNode, first: usize) {
        let bonus = self.history.bonuses(self.context(node), &self.tuning);
        let unit = self.evaluator.unit() as f32;
        let (moves, ranks) = self.stack.ranked(first);
        for (&mv, rank) in moves.iter().zip(ranks) {
            *rank = rank.saturating_add((unit * bonus(G::move_slot(mv))) as Score);
        }
    }

    /// Look-ahead adds to a rank what the move does to the estimate. It assumes that this far from
    /// the leaves, a better order saves more than the scores cost.
    fn add_lookahead(&mut self, first: usize) {
        let unit = self.evaluator.unit() as f32;
        let gap = self.in_score_units(LOOKAHEAD_GAP);
        let before = self.estimate();
        let (moves, ranks) = self.stack.ranked(first);
        let top_rank = ranks.iter().copied().fold(Score::MIN, Score::max);

        for (&mv, rank) in moves.iter().zip(ranks) {
            let mut change = UNSCORED_CHANGE;
            if *rank > top_rank.saturating_sub(gap) {
                self.nodes += 1;
                let after = self.evaluator.score_after(&mut self.position, mv);
                let gain = (score::clamp_estimate(after) - before) as f32 / unit;
                change = gain.clamp(-LARGEST_CHANGE, LARGEST_CHANGE);
            }
            *rank = rank.saturating_add((self.tuning.lookahead_weight * change * unit) as Score);
        }
    }

    pub(super) fn context(&self, node: FullNode) -> Context {
        Context {
            side: self.position.side_to_move(),
            ply: node.ply,
            last_slot: self.line[node.ply].into(),
        }
    }
}
