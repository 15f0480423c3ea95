//! The tree of the full search: principal-variation search with a transposition table, reductions
//! for late moves, and forcing wins looked for at every node.
//!
//! Leaves always have the root's side to move. An evaluator evolved at one depth has never had to
//! agree with itself across the two turns.

use super::{
    fixed::{MAX_PLY, Node},
    score::{self, INFINITY},
    searcher::Searcher,
    table::Entry,
};
use crate::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
};

const NODES_PER_FORCING_PROOF: u64 = 30;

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
            Tactics::Forced(mv) => return self.full_after(mv, node.child((self.variant == 4).into())),
            Tactics::Open => {}
        }
        if node.depth == 0 && (node.ply % 2 == 0 || self.variant == 5) && self.position.is_quiet() {
            let score = self.leaf();
            return if score >= node.beta { score } else { self.forcing_win(node).unwrap_or(score) };
        }
        let key = self.position.key();
        let stored =
            self.table.get(key).map(|entry| Entry { score: score::from_table(entry.score, node.ply), ..entry });
        match stored {
            Some(entry) if entry.depth >= node.depth && entry.settles(node.alpha, node.beta) => {
                self.is_cut_short = true;
                return entry.score;
            }
            Some(_) => {}
            None => {
                if let Some(score) = self.forcing_win(node) {
                    return score;
                }
            }
        }
        let first = self.stack.moves.len();
        let (score, slot) = self.best_reply(node, first, stored.map(|entry| entry.slot.into()));
        self.stack.moves.truncate(first);
        if !self.budget.is_spent() {
            let entry = Entry::new(score, (node.alpha, node.beta), node.depth, slot);
            self.table.put(key, Entry { score: score::for_table(score, node.ply), ..entry });
        }
        score
    }

    #[inline(always)]
    fn leaf(&mut self) -> Score {
        self.is_cut_short = true;
        score::limited(self.evaluator.score(&self.position))
    }

    #[inline(always)]
    fn forcing_win(&mut self, node: Node) -> Option<Score> {
        if self.variant == 6 {
            return None;
        }
        let proof = self.prover.prove(&mut self.position, 0, NODES_PER_FORCING_PROOF, &mut self.nodes)?;
        Some(score::win(1, node.ply + usize::from(proof.plies)))
    }

    /// Lists the defences against a threat or, when there is none, the candidates. Says which.
    #[inline(always)]
    pub(super) fn list_replies(&mut self) -> bool {
        let is_threatened = self.position.defences(&mut self.stack.moves);
        if !is_threatened {
            self.position.candidates(&mut self.stack.moves);
        }
        is_threatened
    }

    /// The node's score and its best move's slot.
    #[inline(always)]
    fn best_reply(&mut self, mut node: Node, first: usize, stored_slot: Option<usize>) -> (Score, usize) {
        let is_threatened = self.list_replies();
        self.rank(first);
        self.promote_hints(node.ply, first, stored_slot);
        if is_threatened && self.variant == 7 {
            node.depth += 1;
        }
        // A game that needs a beam has too many moves to try them all near the leaves.
        let width = match self.settings.beam {
            0 => usize::MAX,
            _ => match self.variant {
                10 => 2 + usize::from(node.depth),
                11 => 6 + 3 * usize::from(node.depth),
                _ => 3 + 2 * usize::from(node.depth),
            },
        };
        let mut best = (if is_threatened { -score::win(1, node.ply + 4) } else { -INFINITY }, 0);
        let mut index = 0;
        while let Some((mv, _)) = self.stack.take_best(first) {
            // A loss is only claimed once every move has been tried.
            if index >= width && !(best.0 < 0 && score::is_decided(best.0)) {
                self.is_cut_short = true;
                break;
            }
            let score = self.full_child(mv, node, index);
            if score > best.0 || index == 0 {
                best = (score.max(best.0), G::move_slot(mv));
                node.alpha = node.alpha.max(score);
            }
            if score >= node.beta {
                self.hints.reward(self.position.side_to_move(), node.ply, best.1, node.depth);
                break;
            }
            if self.budget.is_spent() {
                break;
            }
            index += 1;
        }
        best
    }

    /// Puts the table's move first, and the killer and the history's favourite just behind the
    /// evaluator's own.
    #[inline(always)]
    fn promote_hints(&mut self, ply: usize, first: usize, stored_slot: Option<usize>) {
        let (side, killer) = (self.position.side_to_move(), self.hints.killer(ply));
        let (moves, ranks) = self.stack.ranked(first);
        let find = |slot: usize| moves.iter().position(|&mv| G::move_slot(mv) == slot);
        let top = ranks.iter().copied().max().unwrap_or(0);
        if self.variant == 12
            && let Some(index) =
                (0..moves.len()).max_by_key(|&index| self.hints.history(side, G::move_slot(moves[index])))
        {
            ranks[index] = ranks[index].max(top.saturating_sub(2));
        }
        if self.variant != 8
            && let Some(index) = find(killer)
        {
            ranks[index] = ranks[index].max(top.saturating_sub(1));
        }
        if let Some(index) = stored_slot.and_then(find) {
            ranks[index] = Score::MAX;
        }
    }

    /// Scores the move tried `index`th. A later one is first tested with a null window at reduced
    /// depth, and searched in full only if it passes.
    pub(super) fn full_child(&mut self, mv: G::Move, node: Node, index: usize) -> Score {
        let undo = self.evaluator.make(&mut self.position, mv);
        let test = Node { beta: node.alpha + 1, ..node };
        let reduction = match index {
            0 | 1 => 0,
            _ if self.variant == 13 => 0,
            _ if self.variant == 14 => (index.ilog2() * (u32::from(node.depth) + 1).ilog2() * 3 / 4) as u8,
            _ => (index.ilog2() * (u32::from(node.depth) + 1).ilog2() / 2) as u8,
        };
        let mut score = INFINITY;
        if index > 0 && self.variant != 15 {
            score = -self.full(test.child(1 + reduction));
            if score > node.alpha && reduction > 0 && node.depth > 1 {
                score = -self.full(test.child(1));
            }
        } else if reduction > 0 {
            score = -self.full(node.child(1 + reduction));
            if score > node.alpha {
                score = INFINITY
            }
        }
        if score == INFINITY || node.alpha < score && score < node.beta {
            score = -self.full(node.child(1));
        }
        self.evaluator.unmake(&mut self.position, mv, undo);
        score
    }

    #[inline(always)]
    fn full_after(&mut self, mv: G::Move, child: Node) -> Score {
        let undo = self.evaluator.make(&mut self.position, mv);
        let score = -self.full(child);
        self.evaluator.unmake(&mut self.position, mv, undo);
        score
    }
}
