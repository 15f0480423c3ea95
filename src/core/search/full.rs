//! The tree of the full search: alpha-beta with a transposition table, late move reductions and
//! late move pruning, in which a threatened side tries only its defences.
//!
//! Leaves always have the root's side to move. An evaluator evolved at one depth has never had to
//! agree with itself across the two turns, so scores from different turns do not compare.

use super::{
    score::{self, INFINITY},
    state::{MAX_PLY, Node, Searcher},
    table::Entry,
    threats::PLIES_AFTER_IGNORED_THREAT,
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
};

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// The node's score, which means nothing if the budget is spent on return.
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
            // Forced-move extension: an only move does not widen the tree, so it costs no depth.
            Tactics::Forced(mv) => return self.after(mv, |searcher| -searcher.full(node.child(0))),
            Tactics::Open => {}
        }

        // Past its depth the search goes on to a quiet position on the root side's turn.
        if node.depth == 0 && node.ply.is_multiple_of(2) && self.position.is_quiet() {
            return self.leaf();
        }

        let key = self.position.key();
        let stored = self.table.get(key).map(|entry| Entry {
            score: score::from_table(entry.score, node.ply),
            ..entry
        });

        // Transposition cut-off: a search at least as deep has already answered for this window.
        // It assumes that equal keys are equal positions, however they were reached. The entry
        // does not say whether its search saw the end of the game, so we assume that it did not.
        if let Some(entry) = stored
            && entry.depth >= node.depth
            && entry.allows_cutoff(node.alpha, node.beta)
        {
            self.is_cut_short = true;
            return entry.score;
        }

        let first = self.stack.moves.len();
        let hash_slot = stored.map(|entry| usize::from(entry.slot));
        let (score, slot) = self.best_reply(node, first, hash_slot);
        self.stack.moves.truncate(first);

        // An interrupted search has no score worth storing.
        if !self.budget.is_spent() {
            let mut entry = Entry::new(score, (node.alpha, node.beta), node.depth, slot);
            entry.score = score::to_table(score, node.ply);
            self.table.put(key, entry);
        }
        score
    }

    /// The evaluator's score, for a line that stops before the game does.
    fn leaf(&mut self) -> Score {
        self.is_cut_short = true;
        score::clamp_estimate(self.evaluator.score(&self.position))
    }

    /// Lists the defences against a threat or, when there is none, the candidates. Returns whether
    /// there is a threat. Leaving out the other moves is safe, as the rules say that they lose.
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
        hash_slot: Option<usize>,
    ) -> (Score, usize) {
        let is_threatened = self.list_replies();
        self.rank(first);

        // The hash move, which was best in an earlier search of this position, goes first.
        let (moves, ranks) = self.stack.ranked(first);
        if let Some(slot) = hash_slot
            && let Some(index) = moves.iter().position(|&mv| G::move_slot(mv) == slot)
        {
            ranks[index] = Score::MAX;
        }

        // A game that needs a beam has too many moves to try them all near the leaves.
        let width = if self.settings.beam == 0 {
            usize::MAX
        } else {
            late_move_limit(node.depth)
        };

        // A threatened side can always ignore the threat and lose, even if it has no defence.
        let mut best_score = if is_threatened {
            -score::win(1, node.ply + usize::from(PLIES_AFTER_IGNORED_THREAT))
        } else {
            -INFINITY
        };
        let mut best_slot = 0;
        for index in 0.. {
            let Some((mv, _)) = self.stack.take_best(first) else {
                break;
            };

            // Late move pruning assumes that a move ranked this low is not the best. It is off
            // while every move so far loses, so pruning never makes a position look lost.
            if index >= width && !score::is_loss(best_score) {
                self.is_cut_short = true;
                break;
            }

            let score = self.full_child(mv, node, index);
            if score > best_score || index == 0 {
                best_score = best_score.max(score);
                best_slot = G::move_slot(mv);
                node.alpha = node.alpha.max(score);
            }
            if score >= node.beta || self.budget.is_spent() {
                break;
            }
        }
        (best_score, best_slot)
    }

    /// Scores the move tried `index`th.
    ///
    /// Late move reduction assumes that a low-ranked move is poor, and searches it less deeply. One
    /// that beats alpha all the same is searched again at full depth, so a reduced search can
    /// overlook a good move but cannot promote a bad one.
    pub(super) fn full_child(&mut self, mv: G::Move, node: Node, index: usize) -> Score {
        let reduction = late_move_reduction(index, node.depth);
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

/// How many moves are tried at a node before late move pruning begins.
#[inline(always)]
fn late_move_limit(depth: u8) -> usize {
    3 + 2 * usize::from(depth)
}

/// The plies taken off a move's search: `log2(index) * log2(depth + 1) / 2`, each step rounded
/// down. The first two moves lose none.
#[inline(always)]
fn late_move_reduction(index: usize, depth: u8) -> u8 {
    let log_index = index.max(1).ilog2();
    let log_depth = (u32::from(depth) + 1).ilog2();
    (log_index * log_depth / 2) as u8
}
