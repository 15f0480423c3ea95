//! The root of the full search: threat search, then iterative deepening until the budget is spent.

use super::{
    Analysis, Limit,
    fixed::{MAX_PLY, Node},
    score::{self, INFINITY},
    searcher::Searcher,
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
};

const DEEPEST: u8 = 80;
const THREATENING_MOVES: u8 = 12;
/// Shallower iterations change their mind too often for their choices to be worth checking.
const CHECKED_FROM: u8 = 4;
/// A cautious speed, from which a clock's table and its share for threat search are sized.
const NODES_PER_SECOND: f64 = 2e6;

#[derive(Clone, Copy)]
struct RootMove<M> {
    mv: M,
    /// Whether threat search has looked for the opponent's win after it.
    is_checked: bool,
    loss: Option<Score>,
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    pub(super) fn deepen(&mut self) -> Option<Analysis<G::Move>> {
        let expected_nodes = match self.settings.limit {
            Limit::Time(time) => (time.as_secs_f64() * NODES_PER_SECOND) as u64,
            Limit::Nodes(nodes) => nodes,
            Limit::Level(level) => level.nodes(),
            Limit::Depth(_) => 0,
        };
        self.table.prepare(expected_nodes, self.settings.memory);
        // Two plies cost next to nothing, and give an answer however soon the budget ends.
        let found = self.fixed(Node::root(2), &mut ());
        let mut best = self.analysis(found, 2)?;
        if self.position.tactics() != Tactics::Open {
            return Some(best);
        }
        let proof_nodes = (expected_nodes / 32).min(1 << 20);
        if let Some(proof) = self.prove(THREATENING_MOVES, 2 * proof_nodes) {
            return self.analysis(
                (score::win(1, proof.plies.into()), Some(proof.mv)),
                proof.plies,
            );
        }
        let mut moves = self.root_order(best.best);
        for depth in 2..=DEEPEST {
            self.is_cut_short = false;
            match self.search_root(&mut moves, depth, proof_nodes) {
                // Time ran out just as the favourite proved lost. Any move not known to lose is better.
                Some(score) if score::is_loss(score) && self.budget.is_spent() => {
                    best.best = moves
                        .iter()
                        .find(|other| other.loss.is_none())
                        .unwrap_or(&moves[0])
                        .mv;
                }
                Some(score) => {
                    best = Analysis {
                        best: moves[0].mv,
                        score,
                        depth,
                        nodes: 0,
                    }
                }
                None => {}
            }
            // Where margins count, a deeper search may still find a wider win.
            let is_settled =
                score::is_decided(best.score) && self.position.remaining_plies().is_none();
            if self.budget.is_spent() || !self.is_cut_short || is_settled || moves.len() == 1 {
                break;
            }
        }
        Some(Analysis {
            nodes: self.nodes,
            ..best
        })
    }

    fn root_order(&mut self, best: G::Move) -> Vec<RootMove<G::Move>> {
        self.list_replies();
        let mut moves: Vec<_> = self.take_ranked().into_iter().map(|(mv, _)| mv).collect();
        moves.sort_by_key(|&mv| mv != best);
        if moves.is_empty() {
            moves.push(best);
        }
        moves
            .into_iter()
            .map(|mv| RootMove {
                mv,
                is_checked: false,
                loss: None,
            })
            .collect()
    }

    /// Brings the best move to the front and returns its score, if any move was searched to the end.
    fn search_root(
        &mut self,
        moves: &mut [RootMove<G::Move>],
        depth: u8,
        proof_nodes: u64,
    ) -> Option<Score> {
        let mut best = -INFINITY;
        for index in 0..moves.len() {
            let (root, node) = (
                &mut moves[index],
                Node {
                    alpha: best,
                    ..Node::root(depth)
                },
            );
            let mut score = root
                .loss
                .unwrap_or_else(|| self.full_child(root.mv, node, index));
            if self.budget.is_spent() {
                break;
            }
            if score > best
                && depth >= CHECKED_FROM
                && !root.is_checked
                && !score::is_decided(score)
            {
                root.is_checked = true;
                score = self
                    .loss_after(root.mv, THREATENING_MOVES, proof_nodes)
                    .unwrap_or(score);
            }
            // A loss by a margin is only a bound, and may yet be the best there is.
            root.loss = Some(score).filter(|&score| {
                score::is_loss(score) && self.position.remaining_plies().is_none()
            });
            if score > best {
                best = score;
                moves[..=index].rotate_right(1);
            }
        }
        (best > -INFINITY).then_some(best)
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
            let stored_slot = self
                .table
                .get(position.key())
                .map(|entry| usize::from(entry.slot));
            next = match moves.first().map(|_| position.tactics()) {
                Some(Tactics::Win(mv, _) | Tactics::Forced(mv)) => Some(mv),
                _ => moves
                    .iter()
                    .copied()
                    .find(|&mv| Some(G::move_slot(mv)) == stored_slot),
            };
        }
        line
    }
}
