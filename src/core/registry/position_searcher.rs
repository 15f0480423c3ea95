//! Searches one position of any game.

use super::evaluation::Scale;
use crate::core::{
    eval::Score,
    game::{Game, MoveIndex, MoveIndexer},
    search::{
        Analysis, DynEvaluator, DynSearcher, OnDepth, Query, Settings, Step, Variation, Variations,
    },
};

/// A [`DynSearcher`] at one position, which speaks of moves by their indices.
pub(crate) trait PositionSearcher: Send {
    /// Searches, unless the game is over.
    fn search(&mut self, settings: &Settings) -> Option<Analysis<MoveIndex>>;

    /// Scores several moves, each with its line, unless the game is over. Unlike `search`, it uses
    /// its budget even where there is no choice.
    fn variations(
        &mut self,
        settings: &Settings,
        query: Query<MoveIndex>,
        on_depth: &mut OnDepth<'_, MoveIndex>,
    ) -> Option<Variations<MoveIndex>>;

    /// The line that the last search expects, beginning with its best move.
    fn principal_variation(&mut self) -> Vec<MoveIndex>;

    /// Runs the plain search with no shortcut, reporting every step.
    fn trace(
        &mut self,
        depth: u8,
        beam: usize,
        note: &mut dyn FnMut(Step<MoveIndex>),
    ) -> Option<Analysis<MoveIndex>>;

    /// Every candidate move with the evaluator's rank for it, the highest first.
    fn ranked_moves(&mut self) -> Vec<(MoveIndex, Score)>;

    /// The evaluator's score, with no search.
    fn static_score(&mut self) -> Score;

    /// The score that stands for an evaluator output of 1.
    fn unit(&self) -> f64 {
        self.scale().unit
    }

    /// What its scores mean, as verdicts and as chances of winning.
    fn scale(&self) -> Scale;
}

pub(super) struct TypedSearcher<G: Game> {
    position: G,
    searcher: Box<dyn DynSearcher<G>>,
    indexer: MoveIndexer<G>,
    last_analysis: Option<Analysis<G::Move>>,
    gives_chance: bool,
}

impl<G: Game> TypedSearcher<G> {
    pub(super) fn new(position: &G, evaluator: &DynEvaluator<G>, gives_chance: bool) -> Self {
        Self {
            position: position.clone(),
            searcher: evaluator.searcher(position, position.side_to_move()),
            indexer: MoveIndexer::new(),
            last_analysis: None,
            gives_chance,
        }
    }

    fn indexed_analysis(&mut self) -> Option<Analysis<MoveIndex>> {
        let Analysis {
            best,
            score,
            depth,
            nodes,
        } = self.last_analysis?;
        let best = self.indexer.index_of(&self.position, best)?;
        Some(Analysis {
            best,
            score,
            depth,
            nodes,
        })
    }
}

impl<G: Game> PositionSearcher for TypedSearcher<G> {
    fn search(&mut self, settings: &Settings) -> Option<Analysis<MoveIndex>> {
        self.last_analysis = self.searcher.search(settings, None);
        self.indexed_analysis()
    }

    fn variations(
        &mut self,
        settings: &Settings,
        query: Query<MoveIndex>,
        on_depth: &mut OnDepth<'_, MoveIndex>,
    ) -> Option<Variations<MoveIndex>> {
        let position = &self.position;
        let indexer = &mut self.indexer;
        let query = Query {
            count: query.count,
            played: query
                .played
                .and_then(|index| indexer.move_at(position, index)),
            played_score: query.played_score,
        };
        let mut indexed = |found: &Variations<G::Move>| {
            let indexed_line = |line: &Variation<G::Move>| Variation {
                score: line.score,
                moves: indexer.indices_of(position, &line.moves),
            };
            Variations {
                lines: found.lines.iter().map(indexed_line).collect(),
                depth: found.depth,
                nodes: found.nodes,
            }
        };
        let found = self
            .searcher
            .variations(settings, query, &mut |found| on_depth(&indexed(found)))?;
        Some(indexed(&found))
    }

    fn principal_variation(&mut self) -> Vec<MoveIndex> {
        let Some(analysis) = &self.last_analysis else {
            return Vec::new();
        };
        let line = self.searcher.principal_variation(analysis);
        self.indexer.indices_of(&self.position, &line)
    }

    fn trace(
        &mut self,
        depth: u8,
        beam: usize,
        note: &mut dyn FnMut(Step<MoveIndex>),
    ) -> Option<Analysis<MoveIndex>> {
        // An index depends on its position, so a copy follows the search up and down its tree.
        let mut position = self.position.clone();
        let mut path = Vec::new();
        let indexer = &mut self.indexer;
        let mut translate = |step: Step<G::Move>| {
            let mut index_of =
                |position: &G, mv| indexer.index_of(position, mv).unwrap_or(MoveIndex(0));
            note(match step {
                Step::Enter {
                    mv,
                    depth,
                    alpha,
                    beta,
                } => {
                    let index = index_of(&position, mv);
                    path.push((mv, position.play_unchecked(mv)));
                    Step::Enter {
                        mv: index,
                        depth,
                        alpha,
                        beta,
                    }
                }
                Step::Leave { score } => {
                    if let Some((mv, undo)) = path.pop() {
                        position.undo(mv, undo);
                    }
                    Step::Leave { score }
                }
                Step::KnownWin { mv } => Step::KnownWin {
                    mv: index_of(&position, mv),
                },
                Step::CutOff { skipped } => Step::CutOff { skipped },
            });
        };
        self.last_analysis = self.searcher.trace(depth, beam, &mut translate);
        self.indexed_analysis()
    }

    fn ranked_moves(&mut self) -> Vec<(MoveIndex, Score)> {
        let ranked = self.searcher.ranked_moves().into_iter();
        ranked
            .filter_map(|(mv, rank)| Some((self.indexer.index_of(&self.position, mv)?, rank)))
            .collect()
    }

    fn static_score(&mut self) -> Score {
        self.searcher.static_score()
    }

    fn scale(&self) -> Scale {
        Scale {
            unit: self.searcher.unit(),
            gives_chance: self.gives_chance,
        }
    }
}
