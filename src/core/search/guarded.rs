//! The plain search with threat search around it: play a forced win, and do not allow one.

use super::state::Searcher;
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
};

// Configs name this search, so these may never change.
const THREATENING_MOVES: u8 = 6;
const NODES_PER_PROOF: u64 = 1000;
const MAX_RETRIES: usize = 12;

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// The score and first move of a win by threats, if the settings ask for one.
    pub(super) fn guarded_win(&mut self) -> Option<(Score, G::Move)> {
        if !self.is_guarded() {
            return None;
        }
        let proof = self.bare().prove(THREATENING_MOVES, NODES_PER_PROOF)?;
        Some((proof.score(), proof.mv))
    }

    /// Takes the plain search's move. With threat search, it searches again without that move
    /// whenever the opponent has a proven win after it. If every move tried loses, it plays the one
    /// that lasts longest.
    pub(super) fn guarded_defence(&mut self, depth: u8) -> Option<(Score, G::Move)> {
        if !self.is_guarded() {
            return self.plain_root(depth);
        }

        let mut longest_loss = None;
        for _ in 0..=MAX_RETRIES {
            let Some((score, mv)) = self.plain_root(depth) else {
                break;
            };
            let Some(loss) = self.guarded_loss_after(mv) else {
                return Some((score, mv));
            };
            if longest_loss.is_none_or(|(longest, _)| loss > longest) {
                longest_loss = Some((loss, mv));
            }

            if self.root_moves.is_empty() {
                self.position.candidates(&mut self.root_moves);
            }
            remove(&mut self.root_moves, mv);
            if self.root_moves.is_empty() {
                break;
            }
        }
        longest_loss
    }

    /// The score of a root move that this search would give up as lost.
    pub(super) fn guarded_loss_after(&mut self, mv: G::Move) -> Option<Score> {
        self.bare()
            .loss_after(mv, THREATENING_MOVES, NODES_PER_PROOF)
    }

    /// Threat search is not needed where the rules alone decide the move.
    fn is_guarded(&self) -> bool {
        self.settings.threats && self.tactics_if_unfinished() == Some(Tactics::Open)
    }
}

fn remove<M: Eq>(moves: &mut Vec<M>, mv: M) {
    moves.retain(|other| *other != mv);
}
