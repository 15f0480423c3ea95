//! The windows with which a move is searched. The narrower one is, the sooner its cut-offs come.

use super::{FullNode, Reply};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
    search::state::Searcher,
};

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// The score of a move for the side that plays it, or a bound beyond the node's window.
    ///
    /// A later move is expected to be worse than the first. Only if a reduced search with a null
    /// window says otherwise is it searched at full depth, and only if that agrees does it get the
    /// whole window. So a reduction can overlook a good move, but cannot promote a bad one.
    pub(in crate::core::search) fn score_of(
        &mut self,
        mv: G::Move,
        node: FullNode,
        reply: Reply,
    ) -> Score {
        let is_exact = self.reaches_the_end(node);
        self.line[node.ply + 1] = G::move_slot(mv) as u16;
        self.after(mv, |searcher| {
            let is_forcing = matches!(searcher.tactics_if_unfinished(), Some(Tactics::Forced(_)));
            let mut plies = searcher.plies_used(reply, is_forcing);
            if is_exact {
                plies = plies.min(1.0);
            }

            if reply.order > 0 {
                let null = node.with_null_window();
                let full_depth = null.child(plies);
                let reduced = null.child(plies + searcher.reduction(node, reply, is_forcing));
                if reduced.depth < full_depth.depth && !is_exact {
                    let score = -searcher.full(reduced);
                    if score <= node.alpha {
                        return score;
                    }
                }
                let score = -searcher.full(full_depth);
                if score <= node.alpha || score >= node.beta {
                    return score;
                }
            }
            -searcher.full(node.child(plies))
        })
    }
}
