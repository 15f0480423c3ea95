//! What a game's searches have learned about moves, wherever in the tree they were played.
//!
//! It assumes that a move that gave a cut-off in one position is good in the similar positions
//! around it. The evaluator's ranking knows nothing of this search. Four records are kept:
//!
//! - the *history* of a move: how often it gave a cut-off, less how often it was tried in vain;
//! - its *continuation history*: the same, as the reply to one particular move;
//! - the *killer move* of a ply, and the *countermove* to a move: the last that gave a cut-off.

use super::{table::SLOTS, tuning::Tuning};
use crate::core::game::Side;

/// Stands for no move.
const NO_SLOT: u16 = u16::MAX;
/// A row of continuations begins at one of this many places. Rows overlap, as most of each is never
/// used, and a small table stays in the cache.
const ROW_STARTS: usize = 1 << 15;
/// How far apart the rows of neighbouring moves begin. It is odd, so no two begin at one place.
const ROW_STRIDE: usize = 20_251;
/// Only so many of the moves that failed before a cut-off are marked down.
const MOST_TRIED: usize = 8;
/// The furthest that one cut-off moves a history towards its limit.
const LARGEST_STEP: f32 = 0.25;
/// A continuation is met far less often than a move, so each meeting counts this much more.
const CONTINUATION_STEPS: f32 = 3.5;

/// Every history lies between -1 and 1. All is empty until the full search needs it.
#[derive(Clone, Default)]
pub(super) struct MoveHistory {
    /// For each side and slot.
    moves: Vec<[f32; SLOTS]>,
    continuations: Vec<f32>,
    /// For each ply.
    killers: Vec<u16>,
    /// By [`Context::last_move_index`].
    countermoves: Vec<u16>,
}

/// Where a move is played.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub side: Side,
    pub ply: usize,
    /// The slot of the move that it answers.
    pub last_slot: usize,
}

impl Context {
    fn last_move_index(self) -> usize {
        self.side.index() * SLOTS + self.last_slot % SLOTS
    }

    fn row_start(self) -> usize {
        self.last_move_index() * ROW_STRIDE % ROW_STARTS
    }
}

/// The moves tried at a node.
pub(super) struct Tried {
    first_slots: [u16; MOST_TRIED],
    count: usize,
}

impl Tried {
    pub(super) const NONE: Self = Self {
        first_slots: [0; MOST_TRIED],
        count: 0,
    };

    #[inline]
    pub(super) fn add(&mut self, slot: usize) {
        if let Some(place) = self.first_slots.get_mut(self.count) {
            *place = (slot % SLOTS) as u16;
        }
        self.count += 1;
    }

    /// The slots of the moves before the last.
    fn failed(&self) -> impl Iterator<Item = usize> {
        let slots = self.first_slots.iter().take(self.count.saturating_sub(1));
        slots.map(|&slot| usize::from(slot))
    }
}

impl MoveHistory {
    /// Makes room for a tree of this many plies, and keeps what is already known.
    pub(super) fn prepare(&mut self, plies: usize) {
        self.moves.resize(Side::BOTH.len(), [0.0; SLOTS]);
        self.continuations.resize(ROW_STARTS + SLOTS, 0.0);
        self.killers.resize(plies, NO_SLOT);
        self.countermoves.resize(Side::BOTH.len() * SLOTS, NO_SLOT);
    }

    /// A function from a move's slot to what its rank gains, in log-odds.
    #[inline(always)]
    pub(super) fn bonuses(&self, context: Context, tuning: &Tuning) -> impl Fn(usize) -> f32 {
        let moves = &self.moves[context.side.index()];
        let continuations = &self.continuations[context.row_start()..][..SLOTS];
        let killer = usize::from(self.killers[context.ply]);
        let countermove = usize::from(self.countermoves[context.last_move_index()]);
        let tuning = *tuning;
        move |slot| {
            let mut bonus = tuning.history_weight * moves[slot % SLOTS]
                + tuning.continuation_weight * continuations[slot % SLOTS];
            if slot == killer {
                bonus += tuning.killer_bonus;
            }
            if slot == countermove {
                bonus += tuning.countermove_bonus;
            }
            bonus
        }
    }

    /// Raises the move that gave a cut-off by `step` of the way to its limit, and lowers those that
    /// were tried before it.
    pub(super) fn reward(&mut self, context: Context, best: usize, tried: &Tried, step: f32) {
        let step = step.min(LARGEST_STEP);
        let best = best % SLOTS;
        let moves = &mut self.moves[context.side.index()];
        let continuations = &mut self.continuations[context.row_start()..][..SLOTS];
        let mut move_towards = |slot: usize, limit: f32| {
            moves[slot] += step * (limit - moves[slot]);
            continuations[slot] += CONTINUATION_STEPS * step * (limit - continuations[slot]);
        };
        for slot in tried.failed() {
            move_towards(slot, -1.0);
        }
        move_towards(best, 1.0);
        self.countermoves[context.last_move_index()] = best as u16;
    }

    pub(super) fn set_killer(&mut self, ply: usize, slot: usize) {
        self.killers[ply] = (slot % SLOTS) as u16;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_off_counts_most_where_it_happened_and_only_for_its_side() {
        let here = Context {
            side: Side::First,
            ply: 3,
            last_slot: 100,
        };
        let mut tried = Tried::NONE;
        tried.add(7);
        tried.add(9);
        let mut history = MoveHistory::default();
        history.prepare(8);
        history.reward(here, 9, &tried, 0.1);
        history.set_killer(here.ply, 9);

        let tuning = Tuning::default();
        let bonus = |context, slot| history.bonuses(context, &tuning)(slot);
        let other_ply = Context { ply: 5, ..here };
        let other_move = Context {
            last_slot: 101,
            ..other_ply
        };
        let other_side = Context {
            side: Side::Second,
            ply: 4,
            ..here
        };
        assert!(bonus(here, 9) > bonus(other_ply, 9));
        assert!(bonus(other_ply, 9) > bonus(other_move, 9));
        assert!(bonus(other_move, 9) > 0.0);
        assert!(bonus(here, 7) < bonus(other_move, 7));
        assert!(bonus(other_move, 7) < 0.0);
        assert_eq!((bonus(here, 8), bonus(other_side, 9)), (0.0, 0.0));
    }
}
