//! What an engine with an evaluator can say of a position, besides its move.

use super::{Backend, Engine};
use crate::{
    Error, Result,
    core::{
        game::Game,
        search::{
            DynSearcher, Evaluation, Limit, OnDepth, Query, Scale, Settings, Step, Stopper,
            Variation, Variations, score,
        },
    },
};

/// A search for lines, which shows them as it goes.
type Analysis<'a, G> = dyn Fn(
        &mut dyn DynSearcher<G>,
        &Settings,
        &mut OnDepth<'_, <G as Game>::Move>,
    ) -> Option<Variations<<G as Game>::Move>>
    + 'a;

impl<G: Game> Engine<G> {
    /// The best `lines` moves, each with its score and the play after it. Every forced result is
    /// proven against all legal moves. `on_info` sees each depth of the full search, and at last the
    /// lines that are returned.
    ///
    /// A single line begins with the move that [`Self::go`] gives under the same depth or number of
    /// nodes, unless the proof shows another to have a better result.
    ///
    /// ```
    /// use evoku::{catalog, game::othello::Othello, search::Settings};
    ///
    /// let mut engine = catalog::engine("classic", &Othello::default())?;
    /// let found = engine.analyze(&Settings::nodes(2000), 3, |_| {})?;
    /// assert_eq!(found.lines.len(), 3);
    /// assert!(found.lines[0].score >= found.lines[2].score);
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn analyze(
        &mut self,
        limits: &Settings,
        lines: usize,
        mut on_info: impl FnMut(&Variations<G::Move>),
    ) -> Result<Variations<G::Move>> {
        let stopper = self.take_stopper()?;
        let has_margins = self.position().remaining_plies().is_some();
        let counts_nodes = matches!(limits.limit, Limit::Nodes(_) | Limit::Level(_));
        self.show_to_the_end(
            limits,
            stopper,
            &mut on_info,
            &|searcher, limits, on_info| {
                if counts_nodes && lines <= 1 {
                    players_line(searcher, limits, has_margins, on_info)
                } else {
                    searcher.variations(limits, Query::best(lines), on_info)
                }
            },
        )
    }

    /// Runs an analysis, and shows its result unless that is what `on_info` saw last.
    fn show_to_the_end(
        &mut self,
        limits: &Settings,
        stopper: Option<Stopper>,
        on_info: &mut OnDepth<'_, G::Move>,
        analysis: &Analysis<'_, G>,
    ) -> Result<Variations<G::Move>> {
        let mut shown = Vec::new();
        let found = self.search(limits, stopper, &mut |searcher, limits| {
            analysis(searcher, limits, &mut |found| {
                shown.clone_from(&found.lines);
                on_info(found);
            })
        })?;
        if shown != found.lines {
            on_info(&found);
        }
        Ok(found)
    }

    /// What a line of this engine's is worth to the side to move.
    ///
    /// ```
    /// use evoku::{catalog, engine::Verdict, game::tictactoe::TicTacToe, search::Settings};
    ///
    /// let mut engine = catalog::engine("classic", &TicTacToe::default())?;
    /// let found = engine.analyze(&Settings::depth(9), 1, |_| {})?;
    /// assert_eq!(engine.evaluate(&found.lines[0])?.verdict, Verdict::Draw);
    /// # Ok::<(), evoku::Error>(())
    /// ```
    pub fn evaluate(&mut self, line: &Variation<G::Move>) -> Result<Evaluation> {
        Ok(self.scale()?.evaluate_line(line))
    }

    /// Proves what it can of the moves that `query` asks for, with no regard to what it would play.
    pub(crate) fn score_moves(
        &mut self,
        limits: &Settings,
        query: &Query<G::Move>,
    ) -> Result<Variations<G::Move>> {
        self.analyze_query(limits, query, &mut |_| {})
    }

    /// Like [`Self::score_moves`], showing each depth.
    pub(crate) fn analyze_query(
        &mut self,
        limits: &Settings,
        query: &Query<G::Move>,
        on_info: &mut OnDepth<'_, G::Move>,
    ) -> Result<Variations<G::Move>> {
        let stopper = self.take_stopper()?;
        self.show_to_the_end(limits, stopper, on_info, &|searcher, limits, on_info| {
            searcher.variations(limits, query.clone(), on_info)
        })
    }

    /// Analyses with the plain search and no shortcut, reporting every step.
    pub(crate) fn trace(
        &mut self,
        limits: &Settings,
        note: &mut dyn FnMut(Step),
    ) -> Result<Variations<G::Move>> {
        let Limit::Depth(depth) = limits.limit else {
            let problem = "only the plain search can be traced";
            return Err(Error::argument(problem).fix("give the player a depth"));
        };
        self.search(limits, None, &mut |searcher, _| {
            searcher.trace(depth, limits.beam, note)
        })
    }

    /// Every candidate move with the evaluator's output for it before any search, the highest first.
    pub(crate) fn ranked_moves(&mut self) -> Result<Vec<(G::Move, f64)>> {
        let unit = self.scale()?.unit;
        let ranked = self.searcher()?.ranked_moves().into_iter();
        let in_outputs = |(mv, rank)| (mv, f64::from(rank) / unit);
        Ok(ranked.map(in_outputs).collect())
    }

    /// The evaluator's output for the position, with no search.
    pub(crate) fn static_score(&mut self) -> Result<f64> {
        Ok(f64::from(self.searcher()?.static_score()) / self.scale()?.unit)
    }

    /// What its scores mean, as verdicts and as chances of winning.
    pub(crate) fn scale(&mut self) -> Result<Scale> {
        match &self.backend {
            // Setting the search up for the side to move could make it forget what it has found.
            Backend::Search(_, Some(searcher)) => Ok(searcher.scale()),
            _ => Ok(self.searcher()?.scale()),
        }
    }
}

/// The line of the move that a player makes.
///
/// A player's search gives an estimate or a solved line that can be shown as it is. But it stops when there is no
/// choice, and believes in forced results that it has not proven. Then a proving search follows.
fn players_line<G: Game>(
    searcher: &mut dyn DynSearcher<G>,
    limits: &Settings,
    has_margins: bool,
    on_info: &mut OnDepth<'_, G::Move>,
) -> Option<Variations<G::Move>> {
    // Where margins count, a score of 0 may be an exact draw.
    let is_estimate = |score| !score::is_decided(score) && (score != 0 || !has_margins);
    let mut shown = None;
    let show_estimate = &mut |found: &Variations<G::Move>| {
        if is_estimate(found.lines[0].score) || found.lines[0].is_exact {
            on_info(found);
            shown = Some(found.clone());
        }
    };
    let choice = searcher.go(limits, None, Some(show_estimate))?;
    let is_finished = is_estimate(choice.score) && choice.nodes >= limits.limit.expected_nodes();
    if shown
        .as_ref()
        .is_some_and(|found| is_finished || found.lines[0].is_exact)
    {
        return shown;
    }

    let shown_depth = shown.map_or(0, |found| found.depth);
    let query = Query {
        played: Some(choice.best),
        ..Query::best(1)
    };
    let keep_one_line = |found: &Variations<G::Move>| {
        let best = &found.lines[0];
        let is_as_good = |line: &&Variation<G::Move>| {
            line.moves[0] == choice.best && score::margin(line.score) == score::margin(best.score)
        };
        let line = found.lines.iter().find(is_as_good).unwrap_or(best);
        Variations {
            lines: vec![line.clone()],
            depth: found.depth,
            nodes: choice.nodes + found.nodes,
        }
    };
    let show_deeper = &mut |found: &Variations<G::Move>| {
        if found.depth > shown_depth {
            on_info(&keep_one_line(found));
        }
    };
    let proven = searcher.variations(limits, query, show_deeper)?;
    Some(keep_one_line(&proven))
}
