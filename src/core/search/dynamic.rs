//! The search as the engine sees it. The evaluator's type is hidden behind a trait object, so that a
//! config can choose it at run time.

use super::{
    budget::Stopper,
    exploration::Noise,
    plain::Step,
    score::{OnDepth, Scale, Variation, Variations},
    settings::{Limit, Settings},
    state::{Node, Searcher},
    team::Helpers,
    tuning::Tuning,
    variations::Query,
};
use crate::core::{
    eval::{Evaluator, Gradient, Model, Score},
    game::{Game, Side},
    random::Stream,
};
use std::sync::Arc;

/// The move that a player's search chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decision<M> {
    pub best: M,
    /// For the side to move.
    pub score: Score,
    pub nodes: u64,
}

/// A player that follows one game. Calls cross this trait once a move; the search behind it is
/// compiled for its game and evaluator.
pub(crate) trait DynSearcher<G: Game>: Send {
    /// Goes to a `position` that does not follow from the last, playing for `root`. Within one
    /// game, a search on a time keeps its table. Any other begins afresh.
    fn reset(&mut self, position: &G, root: Side, is_new_game: bool);

    /// The position that it has followed the game to.
    fn position(&self) -> &G;

    /// Follows a legal move by either side.
    fn follow(&mut self, mv: G::Move);

    /// Sets what can end the searches from now on. A plain search that it ends has no valid result.
    fn heed(&mut self, stopper: Option<Stopper>);

    /// Searches the current position, unless the game is over. With `noise`, it leaves some of
    /// its choice to chance.
    fn go(
        &mut self,
        settings: &Settings,
        noise: Option<(Noise, &mut Stream)>,
        on_depth: Option<&mut OnDepth<'_, G::Move>>,
    ) -> Option<Decision<G::Move>>;

    /// Scores several moves, each with its line, unless the game is over. Unlike `go`, it uses
    /// its budget even where there is no choice, and every forced result that it gives is proven.
    fn variations(
        &mut self,
        settings: &Settings,
        query: Query<G::Move>,
        on_depth: &mut OnDepth<'_, G::Move>,
    ) -> Option<Variations<G::Move>>;

    /// Starts threads that prepare for its next move while the opponent is to move.
    fn ponder(&mut self, settings: &Settings) -> Option<Helpers>;

    /// Analyses with the plain search and no shortcut, reporting every step.
    fn trace(
        &mut self,
        depth: u8,
        beam: usize,
        note: &mut dyn FnMut(Step),
    ) -> Option<Variations<G::Move>>;

    /// Every candidate move with the evaluator's rank for it, the highest first.
    fn ranked_moves(&mut self) -> Vec<(G::Move, Score)>;

    /// The evaluator's score for the current position, with no search.
    fn static_score(&mut self) -> Score;

    /// What its scores mean.
    fn scale(&self) -> Scale;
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
        Self::from_fn(move |position, root, tuning| {
            let mut evaluator = evaluator.clone();
            evaluator.reset(position, root);
            Box::new(Searcher::new(position, evaluator, tuning))
        })
    }

    pub(crate) fn from_fn(
        make: impl Fn(&G, Side, Tuning) -> Box<dyn DynSearcher<G>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            make_searcher: Arc::new(make),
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
    fn reset(&mut self, position: &G, root: Side, is_new_game: bool) {
        self.bare().leave_for(position, is_new_game);
        self.evaluator.reset(position, root);
    }

    fn position(&self) -> &G {
        &self.position
    }

    fn follow(&mut self, mv: G::Move) {
        self.evaluator.advance(&mut self.position, mv);
    }

    fn heed(&mut self, stopper: Option<Stopper>) {
        self.stopper = stopper;
    }

    fn go(
        &mut self,
        settings: &Settings,
        mut noise: Option<(Noise, &mut Stream)>,
        mut on_depth: Option<&mut OnDepth<'_, G::Move>>,
    ) -> Option<Decision<G::Move>> {
        self.bare().begin(*settings, false);

        if let Some((noise, stream)) = &mut noise {
            self.evaluator
                .set_piece_bonus(&self.position, noise.piece_bonus);
            self.list_root_moves(noise.rank_scale, stream);
        }

        let (score, best) = match settings.limit {
            Limit::Depth(depth) => self.guarded_win().or_else(|| self.guarded_defence(depth))?,
            _ => self.deepen(noise, &mut on_depth)?,
        };
        let nodes = self.bare().all_nodes();
        Some(Decision { best, score, nodes })
    }

    fn variations(
        &mut self,
        settings: &Settings,
        query: Query<G::Move>,
        on_depth: &mut OnDepth<'_, G::Move>,
    ) -> Option<Variations<G::Move>> {
        self.bare().begin(*settings, true);
        match settings.limit {
            Limit::Depth(depth) => self.plain_variations(&query, depth),
            _ => self.full_variations(&query, on_depth),
        }
    }

    fn ponder(&mut self, settings: &Settings) -> Option<Helpers> {
        self.start_pondering(settings)
    }

    fn trace(
        &mut self,
        depth: u8,
        beam: usize,
        note: &mut dyn FnMut(Step),
    ) -> Option<Variations<G::Move>> {
        self.bare()
            .begin(Settings::depth(depth).with_beam(beam), true);
        self.is_cut_short = false;
        let (score, best) = self.plain(Node::root(depth), &mut Some(note));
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
        self.take_ranked(0)
    }

    fn static_score(&mut self) -> Score {
        self.evaluator.score(&self.position)
    }

    fn scale(&self) -> Scale {
        Scale {
            unit: self.evaluator.unit(),
            gives_chance: self.tuning.gives_chance,
        }
    }
}

/// Turns genes into evaluators, as the [`Model`] that it was made from does.
#[derive(Clone)]
pub(crate) struct DynModel<G: Game> {
    pub compile: Arc<Compile<G>>,
    pub gene_count: usize,
    pub genes_per_neuron: usize,
    pub shared_genes: usize,
    pub evaluator_bytes: usize,
    pub gradient: Option<Arc<dyn Gradient<G>>>,
}

type Compile<G> = dyn Fn(&[f32]) -> DynEvaluator<G> + Send + Sync;

impl<G: Game> DynModel<G> {
    pub(crate) fn new(model: impl Model<G>) -> Self {
        Self {
            gene_count: model.gene_count(),
            genes_per_neuron: model.genes_per_neuron(),
            shared_genes: model.shared_genes(),
            evaluator_bytes: model.evaluator_bytes(),
            gradient: model.gradient().map(Arc::from),
            compile: Arc::new(move |genes| DynEvaluator::new(model.compile(genes))),
        }
    }

    /// The model of a tuning run: one evaluator, whose search settings are the genes. It keeps the
    /// tolls and blending of the settings at the `start`.
    pub(crate) fn tuning(evaluator: DynEvaluator<G>, start: Tuning) -> Self {
        let compile = move |genes: &[f32]| {
            let tuning = Tuning::from_genes(genes, start.gives_chance).with_fixed_of(start);
            evaluator.clone().with_tuning(tuning)
        };
        Self {
            gene_count: Tuning::GENES,
            genes_per_neuron: 1,
            shared_genes: Tuning::GENES,
            evaluator_bytes: size_of::<Tuning>(),
            gradient: None,
            compile: Arc::new(compile),
        }
    }

    /// The same model, whose evaluators have these settings for their full search.
    pub(crate) fn with_tuning(self, tuning: Tuning) -> Self {
        let compile = self.compile;
        Self {
            compile: Arc::new(move |genes| compile(genes).with_tuning(tuning)),
            ..self
        }
    }

    pub(crate) fn evaluator(&self, genes: &[f32]) -> DynEvaluator<G> {
        (self.compile)(genes)
    }
}
