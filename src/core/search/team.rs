//! What the threads of one search share, besides the table. `helpers` explains how they work.

use super::table::hash;
use crate::core::eval::Score;
use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

/// There is room for two to the power of this many claims. One that is overwritten only wastes work.
const CLAIM_BITS: u32 = 11;
/// How often a paused helper looks whether it may go on.
const NAP: Duration = Duration::from_millis(1);

pub(super) struct Team {
    is_over: AtomicBool,
    /// Set while the game's solver needs the cores.
    pub is_paused: AtomicBool,
    helper_nodes: AtomicU64,
    /// For all threads together.
    max_nodes: u64,
    /// The leader's, which grows as a long search builds more tables.
    pub probed_pieces: AtomicUsize,
    /// The keys of the positions after the claimed moves.
    claims: Vec<AtomicU64>,
    /// The root's moves that the leader has proven to lose: the key after each, and its score.
    pub losses: Mutex<Vec<(u64, Score)>>,
}

impl Team {
    pub(super) fn is_claimed(&self, key: u64) -> bool {
        self.place_of(key).load(Relaxed) == key
    }

    pub(super) fn set_claim(&self, key: u64, is_claimed: bool) {
        let place = self.place_of(key);
        if is_claimed {
            place.store(key, Relaxed);
        } else {
            // Another position's claim may have taken the place.
            _ = place.compare_exchange(key, 0, Relaxed, Relaxed);
        }
    }

    fn place_of(&self, key: u64) -> &AtomicU64 {
        &self.claims[(hash(key) >> (u64::BITS - CLAIM_BITS)) as usize]
    }
}

/// One thread's place in a team.
#[derive(Clone)]
pub(super) struct Member {
    pub team: Arc<Team>,
    pub is_helper: bool,
    /// How many of a helper's nodes the team knows of.
    reported_nodes: u64,
}

impl Member {
    /// The leader of a new team, and what ends the work of its helpers.
    pub(super) fn lead(max_nodes: u64, probed_pieces: usize) -> (Self, Helpers) {
        let team = Arc::new(Team {
            is_over: AtomicBool::new(false),
            is_paused: AtomicBool::new(false),
            helper_nodes: AtomicU64::new(0),
            max_nodes,
            probed_pieces: AtomicUsize::new(probed_pieces),
            claims: (0..1 << CLAIM_BITS).map(|_| AtomicU64::new(0)).collect(),
            losses: Mutex::default(),
        });
        let leader = Self {
            team: team.clone(),
            is_helper: false,
            reported_nodes: 0,
        };
        (leader, Helpers(team))
    }

    /// Whether this thread must stop, now that it has searched so many nodes.
    pub(super) fn must_stop(&mut self, nodes: u64) -> bool {
        let team = &*self.team;
        if !self.is_helper {
            return nodes + self.helper_nodes() >= team.max_nodes;
        }
        let new_nodes = nodes - std::mem::replace(&mut self.reported_nodes, nodes);
        team.helper_nodes.fetch_add(new_nodes, Relaxed);
        while team.is_paused.load(Relaxed) && !team.is_over.load(Relaxed) {
            thread::sleep(NAP);
        }
        team.is_over.load(Relaxed) || self.helper_nodes() >= team.max_nodes
    }

    pub(super) fn helper_nodes(&self) -> u64 {
        self.team.helper_nodes.load(Relaxed)
    }
}

/// Running helpers, which stop when this is dropped.
///
/// Nobody waits for them: on a loaded machine that could cost the leader a whole time slice. They
/// own all that they use, and end within a few hundred nodes.
pub(crate) struct Helpers(Arc<Team>);

impl Drop for Helpers {
    fn drop(&mut self) {
        self.0.is_over.store(true, Relaxed);
    }
}
