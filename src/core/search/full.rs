//! The tree of the full search: alpha-beta with a transposition table, in which late
//! moves are searched less deeply and a threatened side tries only its defences.
//!
//! Leaves always have the root's side to move. An evaluator evolved at one depth has never had to
//! agree with itself across the two turns.

use super::{
    fixed::{MAX_PLY, Node},
    score::{self, INFINITY},
    searcher::Searcher,
    table::Entry,
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
};

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    fn full(&mut self, node: Node) -> Score {
        self.nodes += 1;
        if let Some(outcome) = self.position.outcome() {
            return score::finished(&self.position, outcome, node.ply);
        }
        if self.budget.check(self.nodes) || node.ply >= MAX_PLY {
            return self.leaf();
        }
        match self.position.tactics() {
            Tactics::Win(_, plies) => return score::win(1, node.ply + usize::from(plies)),
            Tactics::Forced(mv) => return self.after(mv, |searcher| -searcher.full(node.child(0))),
            Tactics::Open => {}
        }
        if node.depth == 0 && node.ply.is_multiple_of(2) && self.position.is_quiet() {
            return self.leaf();
        }
        let key = self.position.key();
        let stored = self.table.get(key).map(|entry| Entry {
            score: score::from_table(entry.score, node.ply),
            ..entry
        });
        if let Some(entry) =
            stored.filter(|entry| entry.depth >= node.depth && entry.settles(node.alpha, node.beta))
        {
            self.is_cut_short = true;
            return entry.score;
        }
        let first = self.stack.moves.len();
        let (score, slot) = self.best_reply(node, first, stored.map(|entry| entry.slot.into()));
        self.stack.moves.truncate(first);
        if !self.budget.is_spent() {
            let entry = Entry::new(score, (node.alpha, node.beta), node.depth, slot);
            self.table.put(
                key,
                Entry {
                    score: score::for_table(score, node.ply),
                    ..entry
                },
            );
        }
        score
    }

    fn leaf(&mut self) -> Score {
        self.is_cut_short = true;
        score::limited(self.evaluator.score(&self.position))
    }

    /// Lists the defences against a threat or, when there is none, the candidates. Says which.
    pub(super) fn list_replies(&mut self) -> bool {
        let is_threatened = self.position.defences(&mut self.stack.moves);
        if !is_threatened {
            self.position.candidates(&mut self.stack.moves);
        }
        is_threatened
    }

    /// The node's score and its best move's slot.
    fn best_reply(
        &mut self,
        mut node: Node,
        first: usize,
        stored_slot: Option<usize>,
    ) -> (Score, usize) {
        let is_threatened = self.list_replies();
        self.rank(first);
        let (moves, ranks) = self.stack.ranked(first);
        if let Some(index) =
            stored_slot.and_then(|slot| moves.iter().position(|&mv| G::move_slot(mv) == slot))
        {
            ranks[index] = Score::MAX;
        }
        // A game that needs a beam has too many moves to try them all near the leaves.
        let width = if self.settings.beam == 0 {
            usize::MAX
        } else {
            3 + 2 * usize::from(node.depth)
        };
        let mut best = (
            if is_threatened {
                -score::win(1, node.ply + 4)
            } else {
                -INFINITY
            },
            0,
        );
        for index in 0.. {
            let Some((mv, _)) = self.stack.take_best(first) else {
                break;
            };
            // A loss is only claimed once every move has been tried.
            if index >= width && !score::is_loss(best.0) {
                self.is_cut_short = true;
                break;
            }
            let score = self.full_child(mv, node, index);
            if score > best.0 || index == 0 {
                best = (score.max(best.0), G::move_slot(mv));
                node.alpha = node.alpha.max(score);
            }
            if score >= node.beta || self.budget.is_spent() {
                break;
            }
        }
        best
    }

    /// Scores the move tried `index`th. A late one is searched in full only if it passes a shallower
    /// test.
    pub(super) fn full_child(&mut self, mv: G::Move, node: Node, index: usize) -> Score {
        let reduction = (index.max(1).ilog2() * (u32::from(node.depth) + 1).ilog2() / 2) as u8;
        self.after(mv, |searcher| {
            let score = -searcher.full(node.child(1 + reduction));
            if score > node.alpha && reduction > 0 && node.depth > 1 {
                -searcher.full(node.child(1))
            } else {
                score
            }
        })
    }
}
