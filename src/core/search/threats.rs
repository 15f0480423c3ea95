//! Threat search: proves wins in which every attacking move leaves the defender few replies.
//!
//! The attacker needs one move that wins, and the defender must lose after every reply. Forcing
//! moves, which leave one reply, are tried freely. Threatening moves leave several and widen the
//! tree, so their number is limited and deepened one at a time.
//!
//! It uses the rules alone and no evaluator. It can miss a win, but what it claims is certain.

use super::{score, state::BareSearcher, table::Failure};
use crate::core::{
    eval::Score,
    game::{Force, Game, Tactics},
};

const FAILURE_SLOTS: usize = 1 << 13;
/// No proof is longer than this many plies.
const MAX_PROOF_PLIES: u8 = 60;
/// A side that ignores a threat lasts for its own move and the three plies of the threat.
pub(super) const PLIES_AFTER_IGNORED_THREAT: u8 = 4;
/// The most moves that threaten without forcing in a proof for the full search or the solver.
pub(super) const THREATENING_MOVES: u8 = 12;
/// The search by forcing moves gives up after this many, so one position cannot use up the budget.
const MOST_FORCING_NODES: u64 = 64;

/// A forced win: its first move, and the most plies that it takes.
pub(super) struct Proof<M> {
    pub mv: M,
    pub plies: u8,
}

impl<M> Proof<M> {
    pub(super) fn score(&self) -> Score {
        score::win(1, self.plies.into())
    }
}

impl<G: Game> BareSearcher<G> {
    /// Looks for a win for the side to move by forcing moves alone, then with one threatening move
    /// more at a time up to `threatening`. It uses at most `nodes` of the search's budget.
    pub(super) fn prove(&mut self, threatening: u8, nodes: u64) -> Option<Proof<G::Move>> {
        let own_budget = self.budget.until(self.nodes.saturating_add(nodes));
        let budget = std::mem::replace(&mut self.budget, own_budget);
        let was_cut_short = self.is_cut_short;

        let mut proof = None;
        for allowed in 0..=threatening {
            // Here the flag says whether more threatening moves could change the answer.
            self.is_cut_short = false;
            proof = self.attack(allowed, 0);
            if proof.is_some() || self.budget.is_spent() || !self.is_cut_short {
                break;
            }
        }
        self.budget = budget;
        self.is_cut_short = was_cut_short;
        proof
    }

    /// The score of a move after which the opponent has a forced win.
    pub(super) fn loss_after(&mut self, mv: G::Move, threatening: u8, nodes: u64) -> Option<Score> {
        let proof = self.after_move(mv, |searcher| searcher.prove(threatening, nodes))?;
        Some(score::before_move(proof.score()))
    }

    /// A win for the side to move that uses at most `allowed` threatening moves.
    fn attack(&mut self, allowed: u8, ply: u8) -> Option<Proof<G::Move>> {
        if self.position.outcome().is_some() || ply >= MAX_PROOF_PLIES {
            return None;
        }
        match self.position.tactics() {
            Tactics::Win(mv, plies) => return Some(Proof { mv, plies }),
            Tactics::Forced(mv) => return self.try_attack(mv, allowed, ply),
            Tactics::Open => {}
        }

        let first = self.stack.moves.len();
        self.is_cut_short |= allowed == 0;
        self.position.threats(Force::Forcing, &mut self.stack.moves);
        let forcing_end = self.stack.moves.len();
        if forcing_end == first && allowed == 0 {
            return None;
        }

        // A position that has failed with as many threatening moves is not searched again. At
        // worst that misses a win.
        self.failures.resize(FAILURE_SLOTS, Failure::default());
        let key = self.position.key();
        let slot = key as usize % FAILURE_SLOTS;
        let failure = self.failures[slot];
        if failure.key == key && failure.needs_at_least > allowed {
            self.is_cut_short = true;
            self.stack.moves.truncate(first);
            return None;
        }

        // The longer list begins with the same forcing moves, so `forcing_end` still holds.
        if allowed > 0 {
            self.stack.moves.truncate(first);
            self.position
                .threats(Force::Threatening, &mut self.stack.moves);
        }
        let proof = (first..self.stack.moves.len()).find_map(|index| {
            let left = allowed.saturating_sub(u8::from(index >= forcing_end));
            self.try_attack(self.stack.moves[index], left, ply)
        });
        self.stack.moves.truncate(first);

        if proof.is_none() && !self.budget.is_spent() {
            self.failures[slot] = Failure {
                key,
                needs_at_least: allowed + 1,
            };
        }
        proof
    }

    /// The proof that begins with `mv`, if every defence to it loses.
    fn try_attack(&mut self, mv: G::Move, allowed: u8, ply: u8) -> Option<Proof<G::Move>> {
        let plies = self.plies_with(mv, |searcher| searcher.defend(allowed, ply + 1))?;
        Some(Proof { mv, plies })
    }

    /// The most plies that the side to move can last, if it must lose.
    fn defend(&mut self, allowed: u8, ply: u8) -> Option<u8> {
        if let Some(outcome) = self.position.outcome() {
            return (outcome.sign(self.position.side_to_move()) < 0).then_some(0);
        }
        let first = self.stack.moves.len();

        // Only the defences need trying, as the rules say that every other move loses. A defender
        // who is under no threat has escaped.
        let mut longest = match self.position.tactics() {
            Tactics::Win(..) => return None,
            Tactics::Forced(mv) => {
                self.stack.moves.push(mv);
                Some(0)
            }
            Tactics::Open => self
                .position
                .defences(&mut self.stack.moves)
                .then_some(PLIES_AFTER_IGNORED_THREAT),
        };
        for index in first..self.stack.moves.len() {
            let Some(so_far) = longest else { break };
            let attack = |searcher: &mut Self| Some(searcher.attack(allowed, ply + 1)?.plies);
            let plies = self.plies_with(self.stack.moves[index], attack);
            longest = plies.map(|plies| plies.max(so_far));
        }
        self.stack.moves.truncate(first);
        longest
    }

    /// Plays a move, if the budget allows, and adds its ply to what `then` finds.
    #[inline(always)]
    fn plies_with(
        &mut self,
        mv: G::Move,
        then: impl FnOnce(&mut Self) -> Option<u8>,
    ) -> Option<u8> {
        if self.budget.check(self.nodes) {
            return None;
        }
        self.nodes += 1;
        Some(self.after_move(mv, then)?.saturating_add(1))
    }

    /// The score of a win by forcing moves alone, where the tactics are open: where five in a row
    /// win, the search by fours. It runs at most nodes of the full search, so it follows only moves
    /// that build on the last one, and keeps no table.
    #[inline]
    pub(super) fn win_by_forcing(&mut self, ply: usize) -> Option<Score> {
        let moves = self.tuning.forcing_moves as usize;
        let plies = self.force(None, moves, self.nodes + MOST_FORCING_NODES)?;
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
            plies = self.after_move(mv, |searcher| {
                searcher.answer_and_force(mv, moves_after, last_node)
            });
        }
        self.stack.moves.truncate(first);
        plies
    }

    /// Plays the only answer to `attack`, and goes on. The plies of the win include the attack.
    fn answer_and_force(&mut self, attack: G::Move, moves: usize, last_node: u64) -> Option<usize> {
        let Some(Tactics::Forced(answer)) = self.tactics_if_unfinished() else {
            return None;
        };
        let plies = self.after_move(answer, |searcher| {
            match searcher.tactics_if_unfinished()? {
                Tactics::Win(_, plies) => Some(usize::from(plies)),
                Tactics::Open => searcher.force(Some(attack), moves, last_node),
                // The answer has taken the initiative.
                Tactics::Forced(_) => None,
            }
        });
        plies.map(|plies| plies + 2)
    }

    /// Plays a move, calls `visit` on the new position, and takes the move back.
    #[inline(always)]
    pub(super) fn after_move<T>(&mut self, mv: G::Move, visit: impl FnOnce(&mut Self) -> T) -> T {
        let undo = self.position.play_unchecked(mv);
        let result = visit(self);
        self.position.undo(mv, undo);
        result
    }
}
