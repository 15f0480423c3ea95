//! The search by forcing moves: where five in a row win, the search by fours.
//!
//! It runs at most nodes, so unlike threat search it follows only moves that build on the last one,
//! and keeps no table. It uses the rules alone. It can miss a win, but what it claims is certain.

use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
    search::{score, state::Searcher},
};

/// It gives up after this many moves in all, so that one position cannot use up the budget.
const MOST_NODES: u64 = 64;

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// The score of a win by forcing moves alone, where the tactics are open.
    #[inline]
    pub(super) fn win_by_forcing(&mut self, ply: usize) -> Option<Score> {
        let moves = self.tuning.forcing_moves as usize;
        let plies = self.force(None, moves, self.nodes + MOST_NODES)?;
        Some(score::win(1, ply + plies))
    }

    /// The plies of a win in at most `moves` forcing moves, of which the first builds on `last`.
    fn force(&mut self, last: Option<G::Move>, moves: usize, last_node: u64) -> Option<usize> {
        let moves_after = moves.checked_sub(1)?;
        let first = self.stack.moves.len();
        self.position.combinations(last, &mut self.stack.moves);

        let mut plies = None;
        for index in first..self.stack.moves.len() {
            if plies.is_some() || self.nodes >= last_node {
                break;
            }
            self.nodes += 1;
            let mv = self.stack.moves[index];
            let undo = self.position.play_unchecked(mv);
            plies = self.answer_and_force(mv, moves_after, last_node);
            self.position.undo(mv, undo);
        }
        self.stack.moves.truncate(first);
        plies
    }

    /// Plays the only answer to `attack`, and goes on. The plies of the win include the attack.
    fn answer_and_force(&mut self, attack: G::Move, moves: usize, last_node: u64) -> Option<usize> {
        let Some(Tactics::Forced(answer)) = self.tactics_if_unfinished() else {
            return None;
        };
        let undo = self.position.play_unchecked(answer);
        let plies = match self.tactics_if_unfinished() {
            Some(Tactics::Win(_, plies)) => Some(usize::from(plies)),
            Some(Tactics::Open) => self.force(Some(attack), moves, last_node),
            // The answer has taken the initiative, or ended the game.
            _ => None,
        };
        self.position.undo(answer, undo);
        plies.map(|plies| plies + 2)
    }
}
