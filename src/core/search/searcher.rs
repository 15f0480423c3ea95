//! A search's state, and the face it shows to callers who do not know its evaluator's type.

use super::{
    Limit, Settings, Step, budget::Budget, fixed::Node, move_stack::MoveStack, table::Table,
    threats::Prover,
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Side},
    random::Stream,
};
use rand::seq::SliceRandom;
use std::sync::Arc;

/// What a search found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Analysis<M> {
    pub best: M,
    /// For the side to move.
    pub score: Score,
    pub depth: u8,
    pub nodes: u64,
}

/// A player that follows one game. Calls cross this trait once a move; the search behind it is
/// compiled for its game and evaluator.
pub(crate) trait DynSearcher<G: Game>: Send {
    /// Starts a game at `position`, playing for `root`.
    fn reset(&mut self, position: &G, root: Side);

    /// Follows a legal move by either side.
    fn follow(&mut self, mv: G::Move);

    /// Searches the current position, unless the game is over. With `ties`, the plain search
    /// chooses among equal moves at random.
    fn search(
        &mut self,
        settings: &Settings,
        ties: Option<&mut Stream>,
    ) -> Option<Analysis<G::Move>>;

    /// The line that the last search expects, beginning with its best move.
    fn principal_variation(&mut self, analysis: &Analysis<G::Move>) -> Vec<G::Move>;

    /// Runs the plain search with no shortcut, reporting every step.
    fn trace(
        &mut self,
        depth: u8,
        beam: usize,
        note: &mut dyn FnMut(Step<G::Move>),
    ) -> Option<Analysis<G::Move>>;

    /// Every candidate move with the evaluator's rank for it.
    fn ranked_moves(&mut self) -> Vec<(G::Move, Score)>;

    /// The evaluator's score for the current position, with no search.
    fn static_score(&mut self) -> Score;

    /// The score that stands for an evaluator output of 1.
    fn unit(&self) -> f64;
}

/// An evaluator of any type, from which searchers are made.
#[derive(Clone)]
pub(crate) struct DynEvaluator<G: Game>(Arc<MakeSearcher<G>>);

type MakeSearcher<G> = dyn Fn(&G, Side) -> Box<dyn DynSearcher<G>> + Send + Sync;

impl<G: Game> DynEvaluator<G> {
    pub(crate) fn new(evaluator: impl Evaluator<G>) -> Self {
        Self(Arc::new(move |position, root| {
            Box::new(Searcher::new(position, root, evaluator.clone()))
        }))
    }

    /// A searcher at `position`, playing for `root`.
    pub(crate) fn searcher(&self, position: &G, root: Side) -> Box<dyn DynSearcher<G>> {
        self.0(position, root)
    }
}

pub(super) struct Searcher<G: Game, E> {
    pub position: G,
    pub evaluator: E,
    pub settings: Settings,
    pub stack: MoveStack<G::Move>,
    /// When not empty, the only moves tried at the root, in this order among equals.
    pub root_moves: Vec<G::Move>,
    /// The best reply last found at the last ply.
    pub refutation: Option<G::Move>,
    pub nodes: u64,
    pub prover: Prover<G>,
    pub table: Table,
    pub budget: Budget,
    /// Whether the full search's last iteration stopped anywhere short of the game's end.
    pub is_cut_short: bool,
}

impl<G: Game, E: Evaluator<G>> Searcher<G, E> {
    pub(super) fn new(position: &G, root: Side, mut evaluator: E) -> Self {
        evaluator.reset(position, root);
        Self {
            position: position.clone(),
            evaluator,
            settings: Settings::depth(1),
            stack: MoveStack::new(),
            root_moves: Vec::new(),
            refutation: None,
            nodes: 0,
            prover: Prover::new(),
            table: Table::default(),
            budget: Budget::UNLIMITED,
            is_cut_short: false,
        }
    }

    fn begin(&mut self, settings: Settings) {
        self.settings = settings;
        self.budget = Budget::new(settings.limit);
        self.root_moves.clear();
        self.refutation = None;
        self.nodes = 0;
    }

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

    fn extend_line(&mut self, mv: G::Move, depth: u8, line: &mut Vec<G::Move>) {
        line.push(mv);
        let depth = depth.saturating_sub(1);
        self.after(mv, |searcher| {
            if let (_, Some(next)) = searcher.fixed(
                Node {
                    ply: line.len(),
                    ..Node::root(depth)
                },
                &mut (),
            ) {
                searcher.extend_line(next, depth, line);
            }
        });
    }

    /// Makes a move, looks at the position, and takes the move back.
    #[inline(always)]
    pub(super) fn after<T>(&mut self, mv: G::Move, look: impl FnOnce(&mut Self) -> T) -> T {
        let undo = self.evaluator.make(&mut self.position, mv);
        let seen = look(self);
        self.evaluator.unmake(&mut self.position, mv, undo);
        seen
    }

    /// Empties the move stack into a list by falling rank.
    pub(super) fn take_ranked(&mut self) -> Vec<(G::Move, Score)> {
        self.rank(0);
        let ranked = std::iter::from_fn(|| self.stack.take_best(0)).collect();
        self.stack.moves.clear();
        ranked
    }
}

impl<G: Game, E: Evaluator<G>> DynSearcher<G> for Searcher<G, E> {
    fn reset(&mut self, position: &G, root: Side) {
        self.position.clone_from(position);
        self.evaluator.reset(position, root);
        // A game must not depend on the one before, and scores belong to one root side.
        self.prover.forget();
        self.table = Table::default();
    }

    fn follow(&mut self, mv: G::Move) {
        self.evaluator.advance(&mut self.position, mv);
    }

    fn search(
        &mut self,
        settings: &Settings,
        ties: Option<&mut Stream>,
    ) -> Option<Analysis<G::Move>> {
        self.begin(*settings);
        if let Some(stream) = ties {
            self.position.candidates(&mut self.root_moves);
            self.root_moves.shuffle(stream);
        }
        let Limit::Depth(depth) = settings.limit else {
            return self.deepen();
        };
        let found = if settings.threats {
            self.guarded(depth)
        } else {
            self.fixed(Node::root(depth), &mut ())
        };
        self.analysis(found, depth)
    }

    fn principal_variation(&mut self, analysis: &Analysis<G::Move>) -> Vec<G::Move> {
        if !matches!(self.settings.limit, Limit::Depth(_)) {
            return self.stored_line(analysis.best);
        }
        let mut line = Vec::new();
        self.extend_line(analysis.best, analysis.depth, &mut line);
        line
    }

    fn trace(
        &mut self,
        depth: u8,
        beam: usize,
        mut note: &mut dyn FnMut(Step<G::Move>),
    ) -> Option<Analysis<G::Move>> {
        self.begin(Settings::depth(depth).with_beam(beam));
        let found = self.fixed(Node::root(depth), &mut note);
        self.analysis(found, depth)
    }

    fn ranked_moves(&mut self) -> Vec<(G::Move, Score)> {
        self.position.candidates(&mut self.stack.moves);
        self.take_ranked()
    }

    fn static_score(&mut self) -> Score {
        self.evaluator.score(&self.position)
    }

    fn unit(&self) -> f64 {
        self.evaluator.unit()
    }
}
