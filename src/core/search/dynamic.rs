//! The search as callers see it, with the evaluator's type hidden behind a trait object.

use super::{
    Analysis,
    budget::Hurry,
    exploration::Noise,
    history::History,
    settings::{Limit, Settings},
    state::{Node, Searcher},
    table::Table,
    trace::Step,
    tuning::Tuning,
    variations::{OnDepth, Query, Variation, Variations},
};
use crate::core::{
    eval::{Evaluator, Score},
    game::{Game, Side},
};
use std::sync::Arc;

/// A player that follows one game. Calls cross this trait once a move; the search behind it is
/// compiled for its game and evaluator.
pub(crate) trait DynSearcher<G: Game>: Send {
    /// Starts a game at `position`, playing for `root`.
    fn reset(&mut self, position: &G, root: Side);

    /// Follows a legal move by either side.
    fn follow(&mut self, mv: G::Move);

    /// Has every search on a clock end as soon as `hurry` says so.
    fn heed(&mut self, hurry: Hurry);

    /// Searches the current position, unless the game is over. With `noise`, the plain search
    /// leaves some of its choice to chance.
    fn search(
        &mut self,
        settings: &Settings,
        noise: Option<Noise<'_>>,
    ) -> Option<Analysis<G::Move>>;

    /// Scores several moves, each with its line, unless the game is over. Unlike `search`, it uses
    /// its budget even where there is no choice, and every forced result that it gives is proven.
    fn variations(
        &mut self,
        settings: &Settings,
        query: Query<G::Move>,
        on_depth: &mut OnDepth<'_, G::Move>,
    ) -> Option<Variations<G::Move>>;

    /// Analyses with the plain search and no shortcut, reporting every step.
    fn trace(
        &mut self,
        depth: u8,
        beam: usize,
        note: &mut dyn FnMut(Step<G::Move>),
    ) -> Option<Variations<G::Move>>;

    /// Every candidate move with the evaluator's rank for it.
    fn ranked_moves(&mut self) -> Vec<(G::Move, Score)>;

    /// The evaluator's score for the current position, with no search.
    fn static_score(&mut self) -> Score;

    /// The score that stands for an evaluator output of 1.
    fn unit(&self) -> f64;
}

/// An evaluator of any type, from which searchers are made.
#[derive(Clone)]
pub(crate) struct DynEvaluator<G: Game> {
    make_searcher: Arc<MakeSearcher<G>>,
    tuning: Tuning,
}

type MakeSearcher<G> = dyn Fn(&G, Side, Tuning) -> Box<dyn DynSearcher<G>> + Send + Sync;

impl<G: Game> DynEvaluator<G> {
    pub(crate) fn new(evaluator: impl Evaluator<G>) -> Self {
        Self {
            make_searcher: Arc::new(move |position, root, tuning| {
                Box::new(Searcher::new(position, root, evaluator.clone(), tuning))
            }),
            tuning: Tuning::default(),
        }
    }

    /// The same evaluator, with these settings for its full search.
    pub(crate) fn with_tuning(self, tuning: Tuning) -> Self {
        Self { tuning, ..self }
    }

    /// A searcher at `position`, playing for `root`.
    pub(crate) fn searcher(&self, position: &G, root: Side) -> Box<dyn DynSearcher<G>> {
        (self.make_searcher)(position, root, self.tuning)
    }
}

impl<G: Game, E: Evaluator<G>> DynSearcher<G> for Searcher<G, E> {
    fn reset(&mut self, position: &G, root: Side) {
        self.position.clone_from(position);
        self.evaluator.reset(position, root);
        // A game must not depend on the one before, and scores belong to one root side.
        self.prover.forget();
        self.table = Table::default();
        self.history = History::default();
    }

    fn follow(&mut self, mv: G::Move) {
        self.evaluator.advance(&mut self.position, mv);
    }

    fn heed(&mut self, hurry: Hurry) {
        self.hurry = Some(hurry);
    }

    fn search(
        &mut self,
        settings: &Settings,
        noise: Option<Noise<'_>>,
    ) -> Option<Analysis<G::Move>> {
        self.begin(*settings, false);

        if let Some(noise) = noise {
            self.evaluator
                .set_piece_bonus(&self.position, noise.piece_bonus);
            self.list_root_moves(noise);
        }

        let Limit::Depth(depth) = settings.limit else {
            return self.deepen();
        };
        let found = if settings.threats {
            self.guarded(depth)
        } else {
            self.plain_root(depth)
        };
        self.analysis(found, depth)
    }

    fn variations(
        &mut self,
        settings: &Settings,
        query: Query<G::Move>,
        on_depth: &mut OnDepth<'_, G::Move>,
    ) -> Option<Variations<G::Move>> {
        self.begin(*settings, true);
        match settings.limit {
            Limit::Depth(depth) => self.plain_variations(&query, depth),
            _ => self.full_variations(&query, on_depth),
        }
    }

    fn trace(
        &mut self,
        depth: u8,
        beam: usize,
        mut note: &mut dyn FnMut(Step<G::Move>),
    ) -> Option<Variations<G::Move>> {
        self.begin(Settings::depth(depth).with_beam(beam), true);
        self.is_cut_short = false;
        let (score, best) = self.plain(Node::root(depth), &mut note);
        let nodes = self.nodes;
        let mut line = Variation {
            score,
            is_exact: self.is_exact(),
            moves: Vec::new(),
        };
        self.extend_line(best?, depth, &mut line.moves);
        Some(Variations {
            lines: vec![line],
            depth,
            nodes,
        })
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
