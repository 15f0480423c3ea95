//! The order in which a node's moves are tried, which also decides how far each is reduced.

use super::FullNode;
use crate::core::{
    eval::{Evaluator, Score},
    game::Game,
    search::{history::Context, state::Searcher},
};

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Ranks the moves from `first` on. Only ranks in log-odds can take the bonuses.
    pub(super) fn order_moves(&mut self, node: FullNode, first: usize) {
        self.rank(first);
        if !self.tuning.gives_chance {
            return;
        }
        self.add_history(node, first);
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

    pub(super) fn context(&self, node: FullNode) -> Context {
        Context {
            side: self.position.side_to_move(),
            ply: node.ply,
            last_slot: self.line[node.ply].into(),
        }
    }
}
