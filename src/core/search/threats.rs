//! Threat search: proves wins in which every attacking move leaves the defender few replies.
//!
//! It uses the rules alone and no evaluator, so what it claims is certain.

use super::budget::Budget;
use crate::core::game::{Force, Game, Tactics};

const FAILURES: usize = 1 << 13;
/// No proof is longer than this many plies.
const LONGEST: u8 = 60;

/// A forced win: its first move, and the most plies that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Proof<M> {
    pub mv: M,
    pub plies: u8,
}

pub(super) struct Prover<G: Game> {
    moves: Vec<G::Move>,
    /// Positions with no proof, each with the number of threatening moves that was allowed.
    failures: Vec<(u64, u8)>,
    nodes: u64,
    budget: Budget,
    /// Whether allowing more threatening moves could have changed the last answer.
    was_cut_short: bool,
}

impl<G: Game> Prover<G> {
    pub(super) fn new() -> Self {
        Self {
            moves: Vec::new(),
            failures: Vec::new(),
            nodes: 0,
            budget: Budget::UNLIMITED,
            was_cut_short: false,
        }
    }

    pub(super) fn forget(&mut self) {
        self.failures.clear();
    }

    /// Looks for a win for the side to move by forcing moves alone, then with one threatening move
    /// more at a time up to `threatening`. It counts on from `nodes` until the budget is spent.
    pub(super) fn prove(
        &mut self,
        position: &mut G,
        threatening: u8,
        budget: Budget,
        nodes: &mut u64,
    ) -> Option<Proof<G::Move>> {
        (self.budget, self.nodes) = (budget, *nodes);
        let mut proof = None;
        for allowed in 0..=threatening {
            self.was_cut_short = false;
            proof = self.attack(position, allowed, 0);
            if proof.is_some() || self.budget.is_spent() || !self.was_cut_short {
                break;
            }
        }
        *nodes = self.nodes;
        proof
    }

    fn attack(&mut self, position: &mut G, allowed: u8, ply: u8) -> Option<Proof<G::Move>> {
        if position.outcome().is_some() || ply >= LONGEST {
            return None;
        }
        match position.tactics() {
            Tactics::Win(mv, plies) => return Some(Proof { mv, plies }),
            Tactics::Forced(mv) => return self.try_attack(position, mv, allowed, ply),
            Tactics::Open => {}
        }
        let first = self.moves.len();
        self.was_cut_short |= allowed == 0;
        position.threats(Force::Forcing, &mut self.moves);
        let forcing_end = self.moves.len();
        if forcing_end == first && allowed == 0 {
            return None;
        }
        self.failures.resize(FAILURES, (0, 0));
        let (key, slot) = (position.key(), position.key() as usize % FAILURES);
        let mut proof = None;
        if self.failures[slot].0 == key && self.failures[slot].1 > allowed {
            self.was_cut_short = true;
        } else {
            if allowed > 0 {
                self.moves.truncate(first);
                position.threats(Force::Threatening, &mut self.moves);
            }
            proof = (first..self.moves.len()).find_map(|index| {
                let mv = self.moves[index];
                self.try_attack(
                    position,
                    mv,
                    allowed.saturating_sub((index >= forcing_end).into()),
                    ply,
                )
            });
            if proof.is_none() && !self.budget.is_spent() {
                self.failures[slot] = (key, allowed + 1);
            }
        }
        self.moves.truncate(first);
        proof
    }

    fn try_attack(
        &mut self,
        position: &mut G,
        mv: G::Move,
        allowed: u8,
        ply: u8,
    ) -> Option<Proof<G::Move>> {
        self.after(position, mv, |prover, position| {
            prover.defend(position, allowed, ply + 1)
        })
        .map(|plies| Proof { mv, plies })
    }

    /// The most plies that the side to move can last, if it must lose.
    fn defend(&mut self, position: &mut G, allowed: u8, ply: u8) -> Option<u8> {
        if let Some(outcome) = position.outcome() {
            return (outcome.sign(position.side_to_move()) < 0).then_some(0);
        }
        let first = self.moves.len();
        // Ignoring a threat lasts for that move and the three plies of the threat.
        let mut longest = match position.tactics() {
            Tactics::Win(..) => return None,
            Tactics::Forced(mv) => {
                self.moves.push(mv);
                Some(0)
            }
            Tactics::Open => position.defences(&mut self.moves).then_some(4),
        };
        for index in first..self.moves.len() {
            let Some(so_far) = longest else { break };
            let attack = |prover: &mut Self, position: &mut G| {
                prover
                    .attack(position, allowed, ply + 1)
                    .map(|proof| proof.plies)
            };
            longest = self
                .after(position, self.moves[index], attack)
                .map(|plies| plies.max(so_far));
        }
        self.moves.truncate(first);
        longest
    }

    /// Plays a move, if the budget allows, and adds its ply to what `then` finds.
    #[inline(always)]
    fn after(
        &mut self,
        position: &mut G,
        mv: G::Move,
        then: impl FnOnce(&mut Self, &mut G) -> Option<u8>,
    ) -> Option<u8> {
        if self.budget.check(self.nodes) {
            return None;
        }
        self.nodes += 1;
        let undo = position.play_unchecked(mv);
        let plies = then(self, position);
        position.undo(mv, undo);
        plies.map(|plies| plies.saturating_add(1))
    }
}
