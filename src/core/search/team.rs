//! Several threads on one search.
//!
//! The thread that was asked is the *leader*, and alone gives the answer. Each *helper* searches the
//! same root with a position and an evaluator of its own. What it finds reaches the leader through
//! the transposition table.
//!
//! Left at that, the threads would often search the same moves at the same time. So a thread
//! *claims* each move that it searches, other than a node's first. Another thread that comes to a
//! claimed move puts it off and takes the next. When it returns to the move, it finds the result in
//! the table, or else joins in the work below it. This is Weill's ABDADA.
//!
//! Only the leader runs threat search and the game's solver, while the helpers go on ahead of it.

use super::{
    deepening::{FIRST_ITERATION, RootMove},
    state::{BareSearcher, Searcher},
    table::hash,
};
use crate::core::{
    eval::{Evaluator, Score},
    game::Game,
    parallel::lock,
};
use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

/// A shallower move is over too soon for a claim to be worth its cost.
const LEAST_CLAIMED_DEPTH: f32 = 2.0;
/// There is room for two to the power of this many claims. One that is overwritten only wastes work.
const CLAIM_BITS: u32 = 11;
/// A shorter search would be over before a thread had started.
const LEAST_SHARED_NODES: u64 = 1000;
/// How often a paused helper looks whether it may go on.
const NAP: Duration = Duration::from_millis(1);

/// What the threads of a search share, besides the table.
pub(super) struct Team {
    is_over: AtomicBool,
    /// Set while the game's solver needs the cores.
    is_paused: AtomicBool,
    helper_nodes: AtomicU64,
    /// For all threads together.
    max_nodes: u64,
    /// The leader's, which grows as a long search builds more tables.
    pub probed_pieces: AtomicUsize,
    /// The keys of the positions after the claimed moves.
    claims: Vec<AtomicU64>,
    /// The root's moves that the leader has proven to lose: the key after each, and its score.
    losses: Mutex<Vec<(u64, Score)>>,
}

impl Team {
    fn place_of(&self, key: u64) -> &AtomicU64 {
        &self.claims[(hash(key) >> (u64::BITS - CLAIM_BITS)) as usize]
    }

    pub(super) fn set_paused(&self, is_paused: bool) {
        self.is_paused.store(is_paused, Relaxed);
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

/// What the helpers search.
#[derive(Clone)]
pub(super) struct Task<M> {
    moves: Vec<RootMove<M>>,
    /// How many of the best moves need a score.
    lines: usize,
    /// One more move that needs a score.
    played: Option<M>,
}

impl<M: Copy> Task<M> {
    pub(super) fn new(moves: &[RootMove<M>], lines: usize, played: Option<M>) -> Self {
        let moves = moves.to_vec();
        Self {
            moves,
            lines,
            played,
        }
    }
}

/// Starts a thread, unless the system refuses. This is not generic, so it is compiled once.
fn spawn(work: Box<dyn FnOnce() + Send>) -> bool {
    let builder = thread::Builder::new().name("search".to_owned());
    builder.spawn(work).is_ok()
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Starts `count` helpers on the present position, or as many as time and the system allow.
    #[cold]
    pub(super) fn start_helpers(&mut self, count: usize, task: &Task<G::Move>) -> Helpers {
        let helpers = self.bare().form_team();
        for _ in 0..count {
            let evaluator = self.evaluator.clone();
            let mut helper = Box::new(Self::new(&self.position, evaluator, self.tuning));
            helper.bare().join(self.bare());
            let task = task.clone();
            if self.budget.is_due() || !spawn(Box::new(move || helper.help(task))) {
                break;
            }
        }
        helpers
    }

    fn help(&mut self, mut task: Task<G::Move>) {
        let side = self.position.side_to_move();
        self.evaluator.reset(&self.position, side);
        for depth in FIRST_ITERATION..=self.settings.last_iteration() {
            if let Some(Member { team, .. }) = &self.budget.member {
                self.probed_pieces = team.probed_pieces.load(Relaxed);
            }
            self.is_cut_short = false;
            self.search_lines(&mut task.moves, task.lines, task.played, depth);
            if self.budget.is_spent() || !self.is_cut_short {
                break;
            }
        }
    }
}

impl<G: Game> BareSearcher<G> {
    /// How many helpers this search wants.
    pub(super) fn helpers_wanted(&self) -> usize {
        match self.settings.expected_nodes() {
            ..LEAST_SHARED_NODES => 0,
            _ => self.settings.threads - 1,
        }
    }

    /// Becomes the leader of a new team.
    fn form_team(&mut self) -> Helpers {
        let team = Arc::new(Team {
            is_over: AtomicBool::new(false),
            is_paused: AtomicBool::new(false),
            helper_nodes: AtomicU64::new(0),
            max_nodes: self.budget.max_nodes(),
            probed_pieces: AtomicUsize::new(self.probed_pieces),
            claims: (0..1 << CLAIM_BITS).map(|_| AtomicU64::new(0)).collect(),
            losses: Mutex::default(),
        });
        self.budget.member = Some(Member {
            team: team.clone(),
            is_helper: false,
            reported_nodes: 0,
        });
        Helpers(team)
    }

    /// Becomes a helper. With the leader's history it orders and reduces moves much as the leader
    /// does, so its entries are deep enough for the leader to use.
    fn join(&mut self, leader: &Self) {
        self.settings = leader.settings;
        self.is_proving = leader.is_proving;
        self.table = leader.table.clone();
        self.history = leader.history.clone();
        self.budget.member = leader.budget.member.clone();
        if let Some(member) = &mut self.budget.member {
            member.is_helper = true;
        }
    }

    pub(super) fn is_helper(&self) -> bool {
        matches!(&self.budget.member, Some(member) if member.is_helper)
    }

    /// Whether the threads divide the moves of a node this deep among them.
    #[inline(always)]
    pub(super) fn shares_moves(&self, depth: f32) -> bool {
        self.budget.member.is_some() && depth >= LEAST_CLAIMED_DEPTH
    }

    /// Whether another thread is searching this move.
    pub(super) fn is_claimed(&mut self, mv: G::Move) -> bool {
        let key = self.key_after(mv);
        let member = self.budget.member.as_ref();
        member.is_some_and(|member| member.team.place_of(key).load(Relaxed) == key)
    }

    /// Claims the move just made, or gives that claim up.
    pub(super) fn set_claim(&self, is_claimed: bool) {
        let Some(Member { team, .. }) = &self.budget.member else {
            return;
        };
        let key = self.position.key();
        if is_claimed {
            team.place_of(key).store(key, Relaxed);
        } else {
            _ = team
                .place_of(key)
                .compare_exchange(key, 0, Relaxed, Relaxed);
        }
    }

    /// Tells the helpers that a move at the root loses.
    pub(super) fn announce_loss(&mut self, mv: G::Move, loss: Score) {
        let key = self.key_after(mv);
        if let Some(Member { team, .. }) = &self.budget.member {
            lock(&team.losses).push((key, loss));
        }
    }

    /// The score of a move at the root, if the leader has announced that it loses.
    pub(super) fn announced_loss(&mut self, mv: G::Move) -> Option<Score> {
        let key = self.key_after(mv);
        let losses = lock(&self.budget.member.as_ref()?.team.losses);
        let found = losses.iter().find(|&&(other, _)| other == key);
        found.map(|&(_, loss)| loss)
    }

    fn key_after(&mut self, mv: G::Move) -> u64 {
        self.after_move(mv, |searcher| searcher.position.key())
    }
}
