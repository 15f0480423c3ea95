//! The compiled players of a batch, kept only while its games need them.
//!
//! An evaluator's tables can be thousands of times larger than its genes. So a genome is compiled
//! by the first thread that needs it, and dropped after its last pairing. A round-robin needs every
//! genome until the end, so the oldest are also dropped when there are too many, and compiled again
//! later. Compiling gives the same evaluator each time, so no game depends on any of this.

use super::contestant::Contestant;
use crate::core::{game::Game, parallel::lock};
use std::{collections::VecDeque, sync::Mutex};

/// The room for evaluators. It holds a few hundred of the usual ones.
const ROOM_BYTES: usize = 48 << 20;
/// However large they are, each thread may keep those that one genome meets in a sampled tournament.
const LEAST_PER_THREAD: usize = 12;

/// How many evaluators of this size are kept at most.
pub(crate) fn capacity(evaluator_bytes: usize) -> usize {
    let least = LEAST_PER_THREAD * rayon::current_num_threads();
    least.max(ROOM_BYTES / evaluator_bytes.max(1))
}

pub(super) struct CompiledPlayers<G: Game> {
    slots: Vec<Mutex<Slot<G>>>,
    /// The players that are compiled now, oldest first.
    kept: Mutex<VecDeque<usize>>,
    capacity: usize,
}

struct Slot<G: Game> {
    contestant: Option<Contestant<G>>,
    pairings_left: usize,
}

impl<G: Game> CompiledPlayers<G> {
    /// Room for `count` players, each of whom plays as often as it is among the `appearances`.
    pub(super) fn new(
        count: usize,
        appearances: impl Iterator<Item = usize>,
        capacity: usize,
    ) -> Self {
        let unused = |_| Slot {
            contestant: None,
            pairings_left: 0,
        };
        let mut slots: Vec<_> = (0..count).map(unused).collect();
        for player in appearances.filter(|&player| player < count) {
            slots[player].pairings_left += 1;
        }
        Self {
            slots: slots.into_iter().map(Mutex::new).collect(),
            kept: Mutex::default(),
            capacity,
        }
    }

    /// A player, if there is one of this number. Other threads that need it wait while it compiles.
    pub(super) fn get(
        &self,
        player: usize,
        compile: impl FnOnce() -> Option<Contestant<G>>,
    ) -> Option<Contestant<G>> {
        let mut slot = lock(self.slots.get(player)?);
        if slot.contestant.is_some() {
            return slot.contestant.clone();
        }
        let contestant = compile()?;
        slot.contestant = Some(contestant.clone());
        // No thread holds two locks at once, so none can wait for ever.
        drop(slot);

        let mut kept = lock(&self.kept);
        kept.push_back(player);
        if kept.len() > self.capacity
            && let Some(oldest) = kept.pop_front()
        {
            drop(kept);
            lock(&self.slots[oldest]).contestant = None;
        }
        Some(contestant)
    }

    /// Notes that a player whom [`Self::get`] gave has played one of its pairings.
    pub(super) fn release(&self, player: usize) {
        let mut slot = lock(&self.slots[player]);
        slot.pairings_left = slot.pairings_left.saturating_sub(1);
        if slot.pairings_left == 0 {
            slot.contestant = None;
            drop(slot);
            lock(&self.kept).retain(|&other| other != player);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{core::arena::schedule, game::tictactoe::TicTacToe};

    /// Plays the meetings in order. Returns how many were compiled, and the most that were kept.
    fn usage(count: usize, meetings: Vec<[usize; 2]>, capacity: usize) -> (usize, usize) {
        let appearances = meetings.iter().flatten().copied();
        let players = CompiledPlayers::<TicTacToe>::new(count, appearances, capacity);
        let kept = || {
            let slots = players.slots.iter();
            slots.filter(|slot| lock(slot).contestant.is_some()).count()
        };
        let mut compiled = 0;
        let mut most_kept = 0;
        for meeting in meetings {
            for player in meeting {
                players.get(player, || {
                    compiled += 1;
                    Some(Contestant::random())
                });
            }
            most_kept = most_kept.max(kept());
            meeting
                .into_iter()
                .for_each(|player| players.release(player));
        }
        assert_eq!(kept(), 0);
        (compiled, most_kept)
    }

    #[test]
    fn a_sampled_tournament_keeps_only_the_neighbours() {
        let order: Vec<usize> = (0..200).collect();
        let (compiled, most_kept) = usage(200, schedule::ring(&order, 8).collect(), 1000);
        assert_eq!(compiled, 200);
        assert!(most_kept <= 9, "{most_kept}");
    }

    #[test]
    fn a_round_robin_compiles_again_only_when_it_does_not_fit() {
        let meetings = || schedule::round_robin(40).collect();
        assert_eq!(usage(40, meetings(), 40).0, 40);
        assert_eq!(usage(40, meetings(), 12).1, 12);
    }
}
