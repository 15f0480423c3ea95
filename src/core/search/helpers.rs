//! Several threads on one search, and pondering.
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
    budget::Budget,
    deepening::RootMove,
    settings::{FIRST_ITERATION, Settings},
    state::{BareSearcher, Searcher},
    team::{Helpers, Member, Team},
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
    parallel::lock,
};
use std::{sync::atomic::Ordering::Relaxed, thread};

/// A shallower move is over too soon for a claim to be worth its cost.
const LEAST_CLAIMED_DEPTH: f32 = 2.0;
/// A shorter search would be over before a thread had started.
const LEAST_SHARED_NODES: u64 = 1000;

/// What the helpers search.
#[derive(Clone)]
struct Task<M> {
    moves: Vec<RootMove<M>>,
    /// How many of the best moves need a score.
    lines: usize,
    /// One more move that needs a score.
    played: Option<M>,
}

impl<M: Copy> Task<M> {
    fn new(moves: &[RootMove<M>], lines: usize, played: Option<M>) -> Self {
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
    /// Starts the helpers that the settings ask for, on the best `lines` of `moves` and on `played`.
    pub(super) fn call_helpers(
        &mut self,
        moves: &[RootMove<G::Move>],
        lines: usize,
        played: Option<G::Move>,
    ) -> Option<Helpers> {
        let count = self.bare().helpers_wanted();
        (count > 0).then(|| self.start_helpers(count, &Task::new(moves, lines, played)))
    }

    /// Guesses the opponent's move, and starts helpers with no leader on the position after it. If
    /// the guess is right, the next search finds their work in the table.
    pub(super) fn start_pondering(&mut self, settings: &Settings) -> Option<Helpers> {
        let guess = match self.tactics_if_unfinished()? {
            Tactics::Win(..) => return None,
            Tactics::Forced(mv) => mv,
            Tactics::Open => match self.bare().stored_move() {
                Some(mv) => mv,
                None => self.first_guess()?,
            },
        };
        self.stopper = None;
        self.after(guess, |searcher| {
            searcher.bare().begin(*settings, false);
            searcher.budget = Budget::UNLIMITED;
            let first = searcher.first_guess()?;
            let task = Task::new(&searcher.root_order(first), 1, None);
            Some(searcher.start_helpers(settings.threads, &task))
        })
    }

    /// The plain search's move at a depth that costs next to nothing, unless the game is over.
    fn first_guess(&mut self) -> Option<G::Move> {
        self.root_moves.clear();
        Some(self.plain_root(FIRST_ITERATION)?.1)
    }

    /// Starts `count` helpers on the present position, or as many as time and the system allow.
    #[cold]
    fn start_helpers(&mut self, count: usize, task: &Task<G::Move>) -> Helpers {
        let (leader, helpers) = Member::lead(self.budget.max_nodes(), self.probed_pieces);
        self.budget.member = Some(leader);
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
            if let Some(team) = self.bare().team() {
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
    fn helpers_wanted(&self) -> usize {
        match self.settings.expected_nodes() {
            ..LEAST_SHARED_NODES => 0,
            _ => self.settings.threads - 1,
        }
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
        self.team().is_some_and(|team| team.is_claimed(key))
    }

    /// Claims the move just made, or gives that claim up.
    pub(super) fn set_claim(&self, is_claimed: bool) {
        if let Some(team) = self.team() {
            team.set_claim(self.position.key(), is_claimed);
        }
    }

    /// Tells the helpers that a move at the root loses.
    pub(super) fn announce_loss(&mut self, mv: G::Move, loss: Score) {
        let key = self.key_after(mv);
        if let Some(team) = self.team() {
            lock(&team.losses).push((key, loss));
        }
    }

    /// The score of a move at the root, if the leader has announced that it loses.
    pub(super) fn announced_loss(&mut self, mv: G::Move) -> Option<Score> {
        let key = self.key_after(mv);
        let losses = lock(&self.team()?.losses);
        let &(_, loss) = losses.iter().find(|&&(other, _)| other == key)?;
        Some(loss)
    }

    pub(super) fn team(&self) -> Option<&Team> {
        Some(&self.budget.member.as_ref()?.team)
    }

    fn key_after(&mut self, mv: G::Move) -> u64 {
        self.after_move(mv, |searcher| searcher.position.key())
    }
}
