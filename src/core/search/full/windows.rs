//! The windows with which a move is searched. The narrower one is, the sooner its cut-offs come.

use super::{FullNode, Reply};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
    search::{
        score::{self, INFINITY},
        state::Searcher,
    },
};

/// An aspiration window that has failed this often gives way to a full one.
const ASPIRATION_TRIES: usize = 4;
/// Each failure widens it by this factor.
const ASPIRATION_WIDENING: f32 = 2.0;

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

    /// The exact score of the root's first move. An aspiration window assumes that it lies near
    /// that of the last iteration, and is widened whenever the score falls outside.
    pub(in crate::core::search) fn score_by_aspiration(
        &mut self,
        mv: G::Move,
        depth: u8,
        reply: Reply,
        mut expected: Option<Score>,
    ) -> Score {
        let root = FullNode::root(depth, -INFINITY);
        let mut margin = self.tuning.aspiration_margin;
        for _ in 0..ASPIRATION_TRIES {
            let is_usable = |&score: &Score| self.tuning.gives_chance && !score::is_decided(score);
            let Some(centre) = expected.filter(is_usable) else {
                break;
            };
            let node = FullNode {
                alpha: centre - self.in_score_units(margin),
                beta: centre + self.in_score_units(margin),
                ..root
            };
            let score = self.score_of(mv, node, reply);
            if node.alpha < score && score < node.beta || self.budget.is_spent() {
                return score;
            }
            expected = Some(score);
            margin *= ASPIRATION_WIDENING;
        }
        self.score_of(mv, root, reply)
    }
}
