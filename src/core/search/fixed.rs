//! The plain fixed-depth search that training uses: negamax with alpha-beta and a beam.
//!
//! Shipped genomes are reproduced with it, so its moves must never change.

use super::{
    score::{self, INFINITY},
    searcher::Searcher,
    trace::{Step, Tracer},
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
};

/// No line of captures or forced replies is followed further from the root than this.
pub(super) const MAX_PLY: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub depth: u8,
    pub ply: usize,
    pub alpha: Score,
    pub beta: Score,
}

impl Node {
    pub(super) fn root(depth: u8) -> Self {
        Self {
            depth,
            ply: 0,
            alpha: -INFINITY,
            beta: INFINITY,
        }
    }

    /// The node after a move that spends this much depth.
    #[inline(always)]
    pub(super) fn child(self, spent: u8) -> Self {
        Self {
            depth: self.depth.saturating_sub(spent),
            ply: self.ply + 1,
            alpha: -self.beta,
            beta: -self.alpha,
        }
    }
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// The node's score and, unless it is a leaf, its best move: the first tried among equals.
    pub(super) fn fixed<T: Tracer<G::Move>>(
        &mut self,
        node: Node,
        tracer: &mut T,
    ) -> (Score, Option<G::Move>) {
        self.nodes += 1;
        if let Some(outcome) = self.position.outcome() {
            return (score::finished(&self.position, outcome, node.ply), None);
        }
        if node.depth == 0 && (self.position.is_quiet() || node.ply >= MAX_PLY) {
            return (score::limited(self.evaluator.score(&self.position)), None);
        }
        match self.position.tactics() {
            Tactics::Win(mv, plies) => {
                tracer.note(Step::KnownWin { mv });
                return (score::win(1, node.ply + usize::from(plies)), Some(mv));
            }
            Tactics::Forced(mv) => return (self.fixed_child(mv, node, tracer), Some(mv)),
            Tactics::Open => {}
        }
        let first = self.stack.moves.len();
        let best = if node.depth == 1 && G::TACTICS_FORESEE_THE_END && E::RANK_IS_SCORE && !T::IS_ON
        {
            self.best_by_rank(node, first)
        } else {
            self.best_in_beam(node, first, tracer)
        };
        self.stack.moves.truncate(first);
        best
    }

    /// At the last ply the best-ranked move is the best move, so none needs playing.
    #[inline(always)]
    fn best_by_rank(&mut self, node: Node, first: usize) -> (Score, Option<G::Move>) {
        // What refuted the previous sibling mostly refutes this one too, and saves ranking them all.
        if let Some(mv) = self
            .refutation
            .filter(|&mv| node.beta < INFINITY && self.position.is_candidate(mv))
        {
            self.nodes += 1;
            let score = score::limited(self.evaluator.score_after(&mut self.position, mv));
            if score >= node.beta {
                return (score, Some(mv));
            }
        }
        self.list_candidates(node);
        let (moves, ranks) = self.stack.ranked(first);
        self.evaluator
            .rank_highest(&mut self.position, moves, ranks);
        self.stack.admit(first);
        self.nodes += (self.stack.moves.len() - first) as u64;
        let Some((mv, rank)) = self.stack.take_best(first) else {
            return (0, None);
        };
        self.refutation = Some(mv);
        (score::limited(rank), Some(mv))
    }

    #[inline(always)]
    fn best_in_beam<T: Tracer<G::Move>>(
        &mut self,
        mut node: Node,
        first: usize,
        tracer: &mut T,
    ) -> (Score, Option<G::Move>) {
        self.list_candidates(node);
        let count = self.stack.moves.len() - first;
        let width = if self.settings.beam == 0 {
            count
        } else {
            count.min(self.settings.beam)
        };
        // Near the leaves, ranking moves that will all be searched costs as much as searching them.
        let is_ranked = width < count || node.depth > 1 && count > 1;
        if is_ranked {
            self.rank(first);
        }
        let mut best = (0, None);
        for tried in 0..width {
            let next = if is_ranked {
                self.stack.take_best(first).map(|(mv, _)| mv)
            } else {
                None
            };
            let mv = next.unwrap_or(self.stack.moves[first + tried]);
            let score = if node.depth == 1 && G::TACTICS_FORESEE_THE_END && !T::IS_ON {
                self.nodes += 1;
                score::limited(self.evaluator.score_after(&mut self.position, mv))
            } else {
                self.fixed_child(mv, node, tracer)
            };
            if tried == 0 || score > best.0 {
                best = (score, Some(mv));
                node.alpha = node.alpha.max(score);
            }
            if score >= node.beta {
                tracer.note(Step::CutOff {
                    skipped: width - tried - 1,
                });
                break;
            }
        }
        best
    }

    fn fixed_child<T: Tracer<G::Move>>(
        &mut self,
        mv: G::Move,
        node: Node,
        tracer: &mut T,
    ) -> Score {
        let child = node.child(1);
        tracer.note(Step::Enter {
            mv,
            depth: child.depth,
            alpha: child.alpha,
            beta: child.beta,
        });
        let score = self.after(mv, |searcher| -searcher.fixed(child, tracer).0);
        tracer.note(Step::Leave { score });
        score
    }

    fn list_candidates(&mut self, node: Node) {
        if node.ply == 0 && !self.root_moves.is_empty() {
            self.stack.moves.extend_from_slice(&self.root_moves);
        } else {
            self.position.candidates(&mut self.stack.moves);
        }
    }

    pub(super) fn rank(&mut self, first: usize) {
        let (moves, ranks) = self.stack.ranked(first);
        self.evaluator.rank(&mut self.position, moves, ranks);
        self.stack.admit(first);
    }
}
