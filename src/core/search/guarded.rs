//! The plain search with threat search around it: play a forced win, and do not allow one.

use super::{score, state::Searcher, threats::Proof};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
};

// Configs name this search, so these may never change.
const THREATENING_MOVES: u8 = 6;
const NODES_PER_PROOF: u64 = 1000;
const MAX_RETRIES: usize = 12;

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Plays a proven win if there is one, and otherwise does not allow one.
    pub(super) fn guarded(&mut self, depth: u8) -> (Score, Option<G::Move>) {
        match self.guarded_win() {
            Some((score, mv)) => (score, Some(mv)),
            None => self.guarded_defence(depth),
        }
    }

    /// The score and first move of a win by threats, where the rules alone do not decide the move.
    pub(super) fn guarded_win(&mut self) -> Option<(Score, G::Move)> {
        if self.tactics_if_unfinished() != Some(Tactics::Open) {
            return None;
        }
        let proof = self.prove(THREATENING_MOVES, NODES_PER_PROOF)?;
        Some((score::win(1, proof.plies.into()), proof.mv))
    }

    /// Takes the plain search's move, and searches again without that move whenever the opponent
    /// has a proven win after it. If every move tried loses, it plays the one that lasts longest.
    pub(super) fn guarded_defence(&mut self, depth: u8) -> (Score, Option<G::Move>) {
        if self.tactics_if_unfinished() != Some(Tactics::Open) {
            return self.plain_root(depth);
        }

        let mut longest_loss = None;
        for _ in 0..=MAX_RETRIES {
            let (score, Some(mv)) = self.plain_root(depth) else {
                break;
            };
            let Some(loss) = self.guarded_loss_after(mv) else {
                return (score, Some(mv));
            };
            if longest_loss.is_none_or(|(longest, _)| loss > longest) {
                longest_loss = Some((loss, Some(mv)));
            }

            if self.root_moves.is_empty() {
                self.position.candidates(&mut self.root_moves);
            }
            self.root_moves.retain(|&other| other != mv);
            if self.root_moves.is_empty() {
                break;
            }
        }
        longest_loss.unwrap_or((0, None))
    }

    /// The score of a root move that this search would give up as lost.
    pub(super) fn guarded_loss_after(&mut self, mv: G::Move) -> Option<Score> {
        self.loss_after(mv, THREATENING_MOVES, NODES_PER_PROOF)
    }

    /// A forced win for the side to move, within this many more nodes and the search's own budget.
    pub(super) fn prove(&mut self, threatening: u8, nodes: u64) -> Option<Proof<G::Move>> {
        let budget = self.budget.until(self.nodes + nodes);
        self.prover
            .prove(&mut self.position, threatening, budget, &mut self.nodes)
    }

    /// The score of a root move after which the opponent has a forced win.
    pub(super) fn loss_after(&mut self, mv: G::Move, threatening: u8, nodes: u64) -> Option<Score> {
        let undo = self.position.play_unchecked(mv);
        let proof = self.prove(threatening, nodes);
        self.position.undo(mv, undo);
        proof.map(|proof| -score::win(1, 1 + usize::from(proof.plies)))
    }
}
