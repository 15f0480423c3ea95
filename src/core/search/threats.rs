//! Threat search: proves wins in which every attacking move leaves the defender few replies.
//!
//! The attacker needs one move that wins, and the defender must lose after every reply. Forcing
//! moves, which leave one reply, are tried freely. Threatening moves leave several and widen the
//! tree, so their number is limited and deepened one at a time.
//!
//! It uses the rules alone and no evaluator. It can miss a win, but what it claims is certain.

use super::budget::Budget;
use crate::core::game::{Force, Game, Tactics};

const FAILURE_SLOTS: usize = 1 << 13;
/// No proof is longer than this many plies.
const MAX_PROOF_PLIES: u8 = 60;
/// A side that ignores a threat lasts for its own move and the three plies of the threat.
pub(super) const PLIES_AFTER_IGNORED_THREAT: u8 = 4;

/// A forced win: its first move, and the most plies that it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Proof<M> {
    pub mv: M,
    pub plies: u8,
}

/// A position in which no proof was found.
#[derive(Clone, Copy, Default)]
struct Failure {
    key: u64,
    /// There is no proof with fewer threatening moves than this. It is 0 in an empty slot.
    needs_at_least: u8,
}

/// The state of threat search, which is reused from move to move.
pub(super) struct Prover<G: Game> {
    moves: Vec<G::Move>,
    /// A hash table in which a new failure replaces the old one.
    failures: Vec<Failure>,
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

    /// Forgets the failures, so that what follows does not depend on earlier searches.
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
        self.budget = budget;
        self.nodes = *nodes;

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

    /// A win for the side to move that uses at most `allowed` threatening moves.
    fn attack(&mut self, position: &mut G, allowed: u8, ply: u8) -> Option<Proof<G::Move>> {
        if position.outcome().is_some() || ply >= MAX_PROOF_PLIES {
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

        // A position that has failed with as many threatening moves is not searched again. At
        // worst that misses a win.
        self.failures.resize(FAILURE_SLOTS, Failure::default());
        let key = position.key();
        let slot = key as usize % FAILURE_SLOTS;
        let failure = self.failures[slot];
        if failure.key == key && failure.needs_at_least > allowed {
            self.was_cut_short = true;
            self.moves.truncate(first);
            return None;
        }

        // The longer list begins with the same forcing moves, so `forcing_end` still holds.
        if allowed > 0 {
            self.moves.truncate(first);
            position.threats(Force::Threatening, &mut self.moves);
        }
        let proof = (first..self.moves.len()).find_map(|index| {
            let cost = u8::from(index >= forcing_end);
            self.try_attack(
                position,
                self.moves[index],
                allowed.saturating_sub(cost),
                ply,
            )
        });
        self.moves.truncate(first);

        if proof.is_none() && !self.budget.is_spent() {
            self.failures[slot] = Failure {
                key,
                needs_at_least: allowed + 1,
            };
        }
        proof
    }

    /// The proof that begins with `mv`, if every defence to it loses.
    fn try_attack(
        &mut self,
        position: &mut G,
        mv: G::Move,
        allowed: u8,
        ply: u8,
    ) -> Option<Proof<G::Move>> {
        let plies = self.after(position, mv, |prover, position| {
            prover.defend(position, allowed, ply + 1)
        })?;
        Some(Proof { mv, plies })
    }

    /// The most plies that the side to move can last, if it must lose.
    fn defend(&mut self, position: &mut G, allowed: u8, ply: u8) -> Option<u8> {
        if let Some(outcome) = position.outcome() {
            return (outcome.sign(position.side_to_move()) < 0).then_some(0);
        }
        let first = self.moves.len();

        // Only the defences need trying, as the rules say that every other move loses. A defender
        // who is under no threat has escaped.
        let mut longest = match position.tactics() {
            Tactics::Win(..) => return None,
            Tactics::Forced(mv) => {
                self.moves.push(mv);
                Some(0)
            }
            Tactics::Open => position
                .defences(&mut self.moves)
                .then_some(PLIES_AFTER_IGNORED_THREAT),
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
