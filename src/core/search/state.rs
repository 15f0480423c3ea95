//! What a search works on. The algorithms are in sibling files, as further methods of `Searcher`.

use super::{
    budget::{Budget, Stopper},
    history::History,
    move_stack::MoveStack,
    score::INFINITY,
    settings::Settings,
    table::Table,
    threats::Prover,
    tuning::Tuning,
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Side, Tactics},
};

/// What a search found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Analysis<M> {
    pub best: M,
    /// For the side to move.
    pub score: Score,
    pub depth: u8,
    pub nodes: u64,
}

/// No line of captures or forced replies is followed further from the root than this.
pub(super) const MAX_PLY: usize = 128;

/// A place in the search tree. Only scores inside the window from `alpha` to `beta` can change the
/// choice at the root.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// The plies still to search.
    pub depth: u8,
    /// The plies from the root.
    pub ply: usize,
    /// The score that the side to move is already sure of.
    pub alpha: Score,
    /// The score at which the opponent would avoid this node.
    pub beta: Score,
}

impl Node {
    /// The root, with a full window.
    pub(super) fn root(depth: u8) -> Self {
        Self {
            depth,
            ply: 0,
            alpha: -INFINITY,
            beta: INFINITY,
        }
    }

    /// The node after a move that uses up `plies` of depth. The window is negated and swapped,
    /// because the other side is to move there.
    #[inline(always)]
    pub(super) fn child(self, plies: u8) -> Self {
        Self {
            depth: self.depth.saturating_sub(plies),
            ply: self.ply + 1,
            alpha: -self.beta,
            beta: -self.alpha,
        }
    }
}

/// The legal moves of a position.
pub(super) struct RankedMoves<M> {
    /// The candidates and then the others, each by falling rank.
    pub all: Vec<M>,
    pub candidates: usize,
}

/// Appends the legal moves that are not among `moves` from `first` on.
pub(super) fn list_other_moves<G: Game>(position: &G, moves: &mut Vec<G::Move>, first: usize) {
    let listed = moves.len();
    position.legal_moves(moves);
    let mut end = listed;
    for index in listed..moves.len() {
        if !moves[first..listed].contains(&moves[index]) {
            moves[end] = moves[index];
            end += 1;
        }
    }
    moves.truncate(end);
}

/// A position, an evaluator kept in step with it, and the memory that the searches reuse.
pub(super) struct Searcher<G: Game, E> {
    pub position: G,
    pub evaluator: E,
    pub settings: Settings,
    pub stack: MoveStack<G::Move>,
    /// When not empty, the only moves tried at the root, in this order among equals.
    pub root_moves: Vec<G::Move>,
    /// The killer move: the best reply last found at the last ply.
    pub killer: Option<G::Move>,
    /// The positions visited since this search began.
    pub nodes: u64,
    pub prover: Prover<G>,
    pub table: Table,
    pub tuning: Tuning,
    pub history: History,
    /// For each ply of the full search's current line, the slot of the move that led to it.
    pub line: [u16; MAX_PLY + 1],
    pub budget: Budget,
    /// What can end the next search early.
    pub stopper: Option<Stopper>,
    /// Whether the search has stopped short of the game's end anywhere since this was cleared.
    pub is_cut_short: bool,
    /// Whether every forced result must be proven, as in analysis. A player gives a node up once
    /// the moves that it tried all lose. A proving search goes on to every other legal move, so a
    /// win that it returns holds against every defence.
    pub is_proving: bool,
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    pub(super) fn new(position: &G, root: Side, mut evaluator: E, tuning: Tuning) -> Self {
        evaluator.reset(position, root);
        Self {
            position: position.clone(),
            evaluator,
            settings: Settings::depth(1),
            stack: MoveStack::new(),
            root_moves: Vec::new(),
            killer: None,
            nodes: 0,
            prover: Prover::new(),
            table: Table::default(),
            tuning,
            history: History::default(),
            line: [0; MAX_PLY + 1],
            budget: Budget::UNLIMITED,
            stopper: None,
            is_cut_short: false,
            is_proving: false,
        }
    }

    /// Starts a new search. The transposition table stays, as it still holds for this game, unless
    /// it would hand a player's unproven results to a proving search.
    pub(super) fn begin(&mut self, settings: Settings, is_proving: bool) {
        if is_proving != self.is_proving {
            self.table = Table::default();
        }
        self.is_proving = is_proving;
        self.settings = settings.for_game(G::HAS_MANY_MOVES);
        self.budget = Budget::new(settings.limit, self.stopper.clone());
        self.root_moves.clear();
        self.killer = None;
        self.nodes = 0;
    }

    /// Adds the depth and node count to a result, unless it has no move.
    pub(super) fn analysis(
        &self,
        (score, best): (Score, Option<G::Move>),
        depth: u8,
    ) -> Option<Analysis<G::Move>> {
        Some(Analysis {
            best: best?,
            score,
            depth,
            nodes: self.nodes,
        })
    }

    /// Makes a move, calls `visit` on the new position, and takes the move back.
    #[inline(always)]
    pub(super) fn after<T>(&mut self, mv: G::Move, visit: impl FnOnce(&mut Self) -> T) -> T {
        let undo = self.evaluator.make(&mut self.position, mv);
        let result = visit(self);
        self.evaluator.unmake(&mut self.position, mv, undo);
        result
    }

    #[inline(always)]
    pub(super) fn tactics_if_unfinished(&self) -> Option<Tactics<G::Move>> {
        let is_unfinished = self.position.outcome().is_none();
        is_unfinished.then(|| self.position.tactics())
    }

    /// Has the evaluator rank the moves on the stack from `first` on.
    pub(super) fn rank(&mut self, first: usize) {
        let (moves, ranks) = self.stack.ranked(first);
        self.evaluator.rank(&mut self.position, moves, ranks);
        self.stack.clamp_ranks(first);
    }

    /// Whether the search since `is_cut_short` was cleared has found the exact result, in a game
    /// where equal keys have equal results.
    pub(super) fn is_exact(&self) -> bool {
        self.margins_count() && !self.is_cut_short && !self.budget.is_spent()
    }

    /// Pushes the legal moves that are not on the stack from `first` on.
    pub(super) fn list_other_moves(&mut self, first: usize) {
        list_other_moves(&self.position, &mut self.stack.moves, first);
    }

    /// Every legal move at the root.
    pub(super) fn moves_by_rank(&mut self) -> RankedMoves<G::Move> {
        let mut all = Vec::new();
        self.position.candidates(&mut all);
        let candidates = all.len();
        list_other_moves(&self.position, &mut all, 0);

        let (near, others) = all.split_at_mut(candidates);
        for moves in [near, others].into_iter().filter(|moves| !moves.is_empty()) {
            self.stack.moves.extend_from_slice(moves);
            for (place, (mv, _)) in moves.iter_mut().zip(self.take_ranked()) {
                *place = mv;
            }
        }
        RankedMoves { all, candidates }
    }

    /// Empties the move stack into a list by falling rank.
    pub(super) fn take_ranked(&mut self) -> Vec<(G::Move, Score)> {
        self.rank(0);
        let ranked = std::iter::from_fn(|| self.stack.take_best(0)).collect();
        self.stack.moves.clear();
        ranked
    }
}
