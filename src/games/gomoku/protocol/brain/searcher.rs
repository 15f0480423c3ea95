//! One searcher for the whole conversation, so that a move profits from the search of the last.

use crate::{
    core::{
        game::{Game, Side},
        search::{DynEvaluator, DynSearcher, Hurry, Limit, Settings},
    },
    games::gomoku::rules::{Cell, Gomoku},
};

const WARM_UP_NODES: u64 = 200;

/// A searcher that follows the manager's game from move to move.
pub(super) struct GameSearcher {
    pub evaluator: DynEvaluator<Gomoku>,
    searcher: Box<dyn DynSearcher<Gomoku>>,
    /// The position that the searcher holds.
    position: Gomoku,
    /// The side that it plays, or `None` between games.
    side: Option<Side>,
}

impl GameSearcher {
    pub(super) fn new(evaluator: DynEvaluator<Gomoku>) -> Self {
        let position = Gomoku::default();
        Self {
            searcher: evaluator.searcher(&position, Side::First),
            evaluator,
            position,
            side: None,
        }
    }

    /// Has every search on a clock end as soon as `hurry` says so.
    pub(super) fn heed(&mut self, _hurry: Hurry) {}

    /// Has the search build its tables while no clock runs.
    pub(super) fn warm_up(&mut self, empty: &Gomoku, settings: Settings) {
        if !matches!(settings.limit, Limit::Depth(_)) {
            // On the empty board there is one candidate, and so nothing to search.
            let mut position = empty.clone();
            position.play_unchecked(Cell::at(2, 2));
            self.searcher.reset(&position, Side::Second);
            let short = Settings {
                limit: Limit::Nodes(WARM_UP_NODES),
                ..settings
            };
            self.searcher.search(&short, None);
        }
        self.side = None;
    }

    /// Goes to `position`. If playing `last` leads there, the searcher keeps what it has learned.
    /// Otherwise it is reset.
    pub(super) fn set_position(&mut self, position: &Gomoku, last: Option<Cell>) {
        let side = position.side_to_move();
        if let Some(cell) = last
            && self.side == Some(side)
            && self.position.play(cell).is_ok()
            && self.position == *position
        {
            self.searcher.follow(cell);
        } else {
            self.searcher.reset(position, side);
            self.position = position.clone();
            self.side = Some(side);
        }
    }

    /// Searches, and plays the move that it finds.
    pub(super) fn play(&mut self, settings: &Settings) -> Option<Cell> {
        let cell = self.searcher.search(settings, None)?.best;
        self.position.play(cell).ok()?;
        self.searcher.follow(cell);
        Some(cell)
    }
}
