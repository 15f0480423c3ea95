//! Searches one position of any game.

use super::evaluation::Scale;
use crate::core::{
    eval::Score,
    game::{Game, MoveIndex, MoveIndexer},
    search::{
        Analysis, DynEvaluator, DynSearcher, Limit, OnDepth, Query, Settings, Solution, Step,
        Variation, Variations, solve,
    },
};

/// A [`DynSearcher`] at one position, which speaks of moves by their indices.
pub(crate) trait PositionSearcher: Send {
    /// Searches, unless the game is over.
    fn search(&mut self, settings: &Settings) -> Option<Analysis<MoveIndex>>;

    /// Scores several moves, each with its line, unless the game is over. Unlike `search`, it uses
    /// its budget even where there is no choice, and every forced result that it gives is proven.
    fn variations(
        &mut self,
        settings: &Settings,
        query: Query<MoveIndex>,
        on_depth: &mut OnDepth<'_, MoveIndex>,
    ) -> Option<Variations<MoveIndex>>;

    /// The result of best play, from the rules alone, unless finding it takes more than `limit`.
    fn solve(&mut self, limit: Limit) -> Option<Solution<MoveIndex>>;

    /// Analyses with the plain search and no shortcut, reporting every step.
    fn trace(
        &mut self,
        depth: u8,
        beam: usize,
        note: &mut dyn FnMut(Step<MoveIndex>),
    ) -> Option<Variations<MoveIndex>>;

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
    gives_chance: bool,
}

impl<G: Game> TypedSearcher<G> {
    pub(super) fn new(position: &G, evaluator: &DynEvaluator<G>, gives_chance: bool) -> Self {
        Self {
            position: position.clone(),
            searcher: evaluator.searcher(position, position.side_to_move()),
            indexer: MoveIndexer::new(),
            gives_chance,
        }
    }
}

/// The same lines from `position`, with indices for moves.
fn indexed<G: Game>(position: &G, found: &Variations<G::Move>) -> Variations<MoveIndex> {
    let mut indexer = MoveIndexer::new();
    let indexed_line = |line: &Variation<G::Move>| Variation {
        score: line.score,
        is_exact: line.is_exact,
        moves: indexer.indices_of(position, &line.moves),
    };
    Variations {
        lines: found.lines.iter().map(indexed_line).collect(),
        depth: found.depth,
        nodes: found.nodes,
    }
}

impl<G: Game> PositionSearcher for TypedSearcher<G> {
    fn search(&mut self, settings: &Settings) -> Option<Analysis<MoveIndex>> {
        let found = self.searcher.search(settings, None)?;
        Some(Analysis {
            best: self.indexer.index_of(&self.position, found.best)?,
            score: found.score,
            depth: found.depth,
            nodes: found.nodes,
        })
    }

    fn variations(
        &mut self,
        settings: &Settings,
        query: Query<MoveIndex>,
        on_depth: &mut OnDepth<'_, MoveIndex>,
    ) -> Option<Variations<MoveIndex>> {
        let position = &self.position;
        let indexer = &mut self.indexer;
        let played = query
            .played
            .and_then(|index| indexer.move_at(position, index));
        let typed_line = |line: &Variation<MoveIndex>| Variation {
            score: line.score,
            is_exact: line.is_exact,
            moves: indexer.play(&mut position.clone(), &line.moves),
        };
        let query = Query {
            count: query.count,
            played,
            known: query.known.iter().map(typed_line).collect(),
        };
        let on_depth = &mut |found: &_| on_depth(&indexed(position, found));
        let found = self.searcher.variations(settings, query, on_depth)?;
        Some(indexed(position, &found))
    }

    fn solve(&mut self, limit: Limit) -> Option<Solution<MoveIndex>> {
        let solution = solve(&self.position, limit)?;
        Some(Solution {
            margin: solution.margin,
            line: self.indexer.indices_of(&self.position, &solution.line),
            nodes: solution.nodes,
        })
    }

    fn trace(
        &mut self,
        depth: u8,
        beam: usize,
        note: &mut dyn FnMut(Step<MoveIndex>),
    ) -> Option<Variations<MoveIndex>> {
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
        let found = self.searcher.trace(depth, beam, &mut translate)?;
        Some(indexed(&self.position, &found))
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
