//! What a search works on. The algorithms are in sibling files, as further methods of `Searcher`.

use super::{
    budget::{Budget, Stopper},
    history::MoveHistory,
    move_stack::MoveStack,
    score::{INFINITY, OnDepth, Variation, Variations},
    settings::{Limit, Settings},
    table::{Failure, TranspositionTable},
    tuning::Tuning,
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Tactics},
};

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

/// A position, an evaluator kept in step with it, and the memory that the searches reuse.
pub(super) struct Searcher<G: Game, E: ?Sized> {
    pub position: G,
    pub settings: Settings,
    pub stack: MoveStack<G::Move>,
    /// When not empty, the only moves tried at the root, in this order among equals.
    pub root_moves: Vec<G::Move>,
    /// The killer move: the best reply last found at the last ply.
    pub killer: Option<G::Move>,
    /// The positions visited since this search began.
    pub nodes: u64,
    /// The nodes that the full search plans for in its present stage. Proofs get a share of them.
    pub stage_nodes: u64,
    /// The game's tables answer for positions of up to so many pieces.
    pub probed_pieces: usize,
    /// Threat search's hash table, in which a new failure replaces the old one.
    pub failures: Vec<Failure>,
    pub table: TranspositionTable,
    pub tuning: Tuning,
    pub history: MoveHistory,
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
    pub evaluator: E,
}

/// A searcher with its evaluator out of reach. What needs only the rules is a method of this type,
/// and so is compiled once for a game instead of once for each of its evaluators.
pub(super) type BareSearcher<G> = Searcher<G, dyn Send>;

impl<G: Game, E: Send + 'static> Searcher<G, E> {
    pub(super) fn new(position: &G, evaluator: E, tuning: Tuning) -> Self {
        Self {
            position: position.clone(),
            settings: Settings::depth(1),
            stack: MoveStack::new(),
            root_moves: Vec::new(),
            killer: None,
            nodes: 0,
            stage_nodes: 0,
            probed_pieces: 0,
            failures: Vec::new(),
            table: TranspositionTable::default(),
            tuning,
            history: MoveHistory::default(),
            line: [0; MAX_PLY + 1],
            budget: Budget::UNLIMITED,
            stopper: None,
            is_cut_short: false,
            is_proving: false,
            evaluator,
        }
    }

    #[inline(always)]
    pub(super) fn bare(&mut self) -> &mut BareSearcher<G> {
        self
    }
}

impl<G: Game, E: ?Sized> Searcher<G, E> {
    #[inline(always)]
    pub(super) fn tactics_if_unfinished(&self) -> Option<Tactics<G::Move>> {
        let is_unfinished = self.position.outcome().is_none();
        is_unfinished.then(|| self.position.tactics())
    }

    /// Whether a game can be won by more or by less, as games that fill their board can.
    pub(super) fn margins_count(&self) -> bool {
        self.position.remaining_plies().is_some()
    }

    /// Whether the search since `is_cut_short` was cleared has found the exact result, in a game
    /// where equal keys have equal results.
    pub(super) fn is_exact(&self) -> bool {
        self.margins_count() && !self.is_cut_short && !self.budget.is_spent()
    }
}

impl<G: Game> BareSearcher<G> {
    /// Goes to a position that does not follow from the last.
    pub(super) fn leave_for(&mut self, position: &G, is_new_game: bool) {
        self.position.clone_from(position);
        self.forget(is_new_game);
    }

    /// Keeps the next search from carrying on from the last.
    fn forget(&mut self, is_new_game: bool) {
        self.failures.clear();
        self.history = MoveHistory::default();
        self.table.leave(is_new_game);
    }

    /// Starts a new search.
    pub(super) fn begin(&mut self, settings: Settings, is_proving: bool) {
        self.is_proving = is_proving;
        self.settings = settings.for_game(G::HAS_MANY_MOVES);
        self.budget = Budget::new(settings.hard_limit(), self.stopper.clone());
        self.root_moves.clear();
        self.killer = None;
        self.nodes = 0;
        if matches!(settings.limit, Limit::Depth(_)) {
            return;
        }

        if settings.begins_afresh {
            self.forget(false);
        }
        self.budget.end_within(settings.move_cap);
        if is_proving {
            // Analysis has no move to be in doubt about.
            self.budget.end_within(settings.limit.usual_time());
        }

        // A proving search must not believe a player's results. And an evaluator's scores for one
        // root side say nothing of the other, unless they are chances of winning, and not blended.
        let is_side_blind = self.tuning.gives_chance || settings.is_training;
        let side = if is_side_blind && self.blending().is_none() {
            0
        } else {
            self.position.side_to_move().index() as u64
        };
        let kind = 2 * side + u64::from(is_proving);
        self.table.begin(&settings, kind);
        self.plan_first_stage();
        self.fit_table();
        self.history.prepare(MAX_PLY);
    }

    /// The positions that all threads have visited.
    pub(super) fn all_nodes(&self) -> u64 {
        let member = self.budget.member.as_ref();
        self.nodes + member.map_or(0, |member| member.helper_nodes())
    }

    /// Shows a line to whoever watches, and returns its score and move.
    pub(super) fn report(
        &self,
        line: Variation<G::Move>,
        depth: u8,
        on_depth: &mut Option<&mut OnDepth<'_, G::Move>>,
    ) -> (Score, G::Move) {
        let choice = (line.score, line.moves[0]);
        if let Some(on_depth) = on_depth {
            on_depth(&Variations {
                lines: vec![line],
                depth,
                nodes: self.all_nodes(),
            });
        }
        choice
    }

    /// Pushes the legal moves that are not on the stack from `first` on.
    pub(super) fn list_other_moves(&mut self, first: usize) {
        let moves = &mut self.stack.moves;
        let listed = moves.len();
        self.position.legal_moves(moves);
        let mut end = listed;
        for index in listed..moves.len() {
            if !moves[first..listed].contains(&moves[index]) {
                moves[end] = moves[index];
                end += 1;
            }
        }
        moves.truncate(end);
    }

    /// The line that begins with `first`. Where the rules do not give its next move, `choose` is
    /// asked for one, in that position and with the plies so far.
    pub(super) fn play_out(
        &mut self,
        first: G::Move,
        choose: fn(&mut Self, usize) -> Option<G::Move>,
    ) -> Vec<G::Move> {
        let root = self.position.clone();
        let mut line = Vec::new();
        let mut next = Some(first);
        while let Some(mv) = next
            && line.len() < MAX_PLY
        {
            line.push(mv);
            self.position.play_unchecked(mv);
            next = match self.tactics_if_unfinished() {
                Some(Tactics::Win(mv, _) | Tactics::Forced(mv)) => Some(mv),
                Some(Tactics::Open) => choose(self, line.len()),
                None => None,
            };
        }
        self.position = root;
        line
    }
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    /// Makes a move, calls `visit` on the new position, and takes the move back.
    #[inline(always)]
    pub(super) fn after<T>(&mut self, mv: G::Move, visit: impl FnOnce(&mut Self) -> T) -> T {
        let undo = self.evaluator.make(&mut self.position, mv);
        let result = visit(self);
        self.evaluator.unmake(&mut self.position, mv, undo);
        result
    }

    /// Has the evaluator rank the moves on the stack from `first` on.
    pub(super) fn rank(&mut self, first: usize) {
        let (moves, ranks) = self.stack.ranked(first);
        self.evaluator.rank(&mut self.position, moves, ranks);
        self.stack.clamp_ranks(first);
    }

    /// Moves the stack from `first` on into a list by falling rank.
    pub(super) fn take_ranked(&mut self, first: usize) -> Vec<(G::Move, Score)> {
        if first < self.stack.moves.len() {
            self.rank(first);
        }
        let ranked = self.stack.take_all(first);
        self.stack.moves.truncate(first);
        ranked
    }
}
