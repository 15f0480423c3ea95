//! The root of the full search: threat search, then iterative deepening until the budget is spent.

use super::{
    Analysis, Limit,
    budget::{Budget, NODES_PER_SECOND},
    fixed::{MAX_PLY, Node},
    score::{self, INFINITY},
    searcher::Searcher,
};
use crate::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
};

const DEEPEST: u8 = 80;
const THREATENING_MOVES: u8 = 12;

#[derive(Clone, Copy)]
struct RootMove<M> {
    mv: M,
    /// Whether threat search has looked at the reply to it, and the loss that it found.
    is_checked: bool,
    loss: Option<Score>,
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    pub(super) fn deepen(&mut self) -> Option<Analysis<G::Move>> {
        self.budget = Budget::new(self.settings.limit);
        let expected_nodes = match self.settings.limit {
            Limit::Time(time) => (time.as_secs_f64() * NODES_PER_SECOND) as u64,
            Limit::Nodes(nodes) => nodes,
            Limit::Depth(_) => 0,
        };
        self.variant = match self.settings.limit {
            Limit::Time(t) => t.as_micros() as u64 % 1000,
            _ => expected_nodes % 1000,
        };
        self.table.prepare(if self.variant == 9 { 0 } else { expected_nodes }, self.settings.memory);
        self.hints.age();
        // Two plies cost next to nothing, and give an answer however soon the budget ends.
        let found = self.fixed(Node::root(2), &mut ());
        let mut best = self.analysis(found, 2)?;
        if self.position.tactics() != Tactics::Open {
            return Some(best);
        }
        // Threat search does not read the clock, so each piece of it is kept short.
        let proof_budget = (expected_nodes / 16).min(1 << 20);
        if self.variant != 1
            && let Some(proof) =
                self.prover.prove(&mut self.position, THREATENING_MOVES, 2 * proof_budget, &mut self.nodes)
        {
            return self.analysis((score::win(1, proof.plies.into()), Some(proof.mv)), proof.plies);
        }
        let mut moves = self.root_order(best.best);
        for depth in 2..=DEEPEST {
            self.is_cut_short = false;
            if let Some(score) = self.search_root(&mut moves, depth, proof_budget) {
                // With every move lost, keep the last hopeful one: the opponent may not see the win.
                let is_lost = score < 0 && score::is_decided(score);
                if is_lost && self.budget.is_spent() {
                    best.best = moves[0].mv;
                } else {
                    best = Analysis { best: moves[0].mv, score, depth, nodes: 0 };
                }
            }
            let is_settled = score::is_decided(best.score) && self.position.remaining_plies().is_none();
            if self.budget.is_spent() || !self.is_cut_short || is_settled || moves.len() == 1 {
                break;
            }
        }
        Some(Analysis { nodes: self.nodes, ..best })
    }

    fn root_order(&mut self, best: G::Move) -> Vec<RootMove<G::Move>> {
        self.list_replies();
        self.rank(0);
        let mut moves: Vec<_> = std::iter::from_fn(|| self.stack.take_best(0)).map(|(mv, _)| mv).collect();
        self.stack.moves.clear();
        moves.sort_by_key(|&mv| mv != best);
        if moves.is_empty() {
            moves.push(best);
        }
        moves.into_iter().map(|mv| RootMove { mv, is_checked: false, loss: None }).collect()
    }

    /// Brings the best move to the front and returns its score, if any move was searched to the end.
    fn search_root(&mut self, moves: &mut [RootMove<G::Move>], depth: u8, proof_budget: u64) -> Option<Score> {
        let mut best = -INFINITY;
        for index in 0..moves.len() {
            let RootMove { mv, is_checked, loss } = moves[index];
            let node = Node { alpha: best, ..Node::root(depth) };
            let mut score = loss.unwrap_or_else(|| self.full_child(mv, node, index));
            if self.budget.is_spent() {
                break;
            }
            if score > best
                && !is_checked
                && depth >= 4
                && !score::is_decided(score)
                && self.variant != 2
                && self.variant != 1
            {
                if self.budget.has_room(self.nodes, proof_budget) {
                    moves[index] =
                        RootMove { mv, is_checked: true, loss: self.loss_after(mv, THREATENING_MOVES, proof_budget) };
                }
                score = moves[index].loss.unwrap_or(score);
            }
            if score > best {
                best = score;
                moves[..=index].rotate_right(1);
            }
        }
        // A lost first move with the budget gone: the next one is untested, which is better than lost.
        if self.budget.is_spent() && best < 0 && score::is_decided(best) && self.variant != 3 {
            let next = moves.iter().position(|other| other.loss.is_none() && !self.is_known_loss(other.mv));
            moves[..=next.unwrap_or(0)].rotate_right(1);
        }
        (best > -INFINITY).then_some(best)
    }

    fn is_known_loss(&mut self, mv: G::Move) -> bool {
        let undo = self.position.play_unchecked(mv);
        let entry = self.table.get(self.position.key());
        let is_lost = entry.is_some_and(|entry| entry.score > 0 && score::is_decided(entry.score))
            || self.prover.prove(&mut self.position, 0, 50, &mut self.nodes).is_some();
        self.position.undo(mv, undo);
        is_lost
    }

    /// The table's line from here, for as long as it has one.
    pub(super) fn stored_line(&self, first: G::Move) -> Vec<G::Move> {
        let (mut position, mut line, mut moves) = (self.position.clone(), Vec::new(), Vec::new());
        let mut next = Some(first);
        while let Some(mv) = next.filter(|_| line.len() < MAX_PLY) {
            line.push(mv);
            position.play_unchecked(mv);
            moves.clear();
            position.legal_moves(&mut moves);
            next = match moves.first().map(|_| position.tactics()) {
                Some(Tactics::Win(mv, _) | Tactics::Forced(mv)) => Some(mv),
                _ => self
                    .table
                    .get(position.key())
                    .and_then(|entry| moves.iter().copied().find(|&mv| G::move_slot(mv) == usize::from(entry.slot))),
            };
        }
        line
    }
}
