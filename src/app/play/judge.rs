//! The player that says who is ahead in a game, and reviews its moves.

use super::seat::Seat;
use crate::{
    Result,
    core::{
        game::{Game, Outcome, Side},
        record::Record,
        registry::{Evaluation, Position, REVIEW_NODES, ReviewedMove, Source, review},
        search::{Limit, Query, Settings},
    },
};
use std::ops::ControlFlow;

/// The budget for saying who is ahead. It is spent after every move, and must not hold up the game.
pub(crate) const STANDING_NODES: u64 = 5_000;

#[derive(Clone, Debug)]
pub(crate) struct Judge {
    pub name: String,
    source: Source,
    /// Whether its scores are chances of winning.
    pub gives_chance: bool,
}

/// What a position is worth to the first side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Standing {
    /// In the units of [`Evaluation::number`].
    pub score: f64,
    pub win_chance: Option<f64>,
}

impl Standing {
    /// An evaluation that was made for `side`.
    pub(crate) fn new(evaluation: Evaluation, side: Side) -> Self {
        let Evaluation { win_chance, .. } = evaluation;
        match side {
            Side::First => Self {
                score: evaluation.number(),
                win_chance,
            },
            Side::Second => Self {
                score: -evaluation.number(),
                win_chance: win_chance.map(|chance| 1.0 - chance),
            },
        }
    }
}

impl Judge {
    /// The first player that gives a chance of winning, or else the first with an evaluator. Those
    /// in the seats come before the game's own.
    pub(super) fn choose(seats: &[Seat; 2], start: &Position) -> Option<Self> {
        let game = start.info();
        let seated = seats.iter().filter_map(|seat| match seat {
            Seat::Machine { name, source, .. } => Some((name.clone(), source.clone())),
            Seat::Person => None,
        });
        let names = game.champions.names().map(str::to_owned);
        let names = names.chain(game.hand_written.iter().cloned());

        let mut fallback = None;
        for (name, source) in seated.chain(names.zip(Source::built_in(game))) {
            let Ok(searcher) = start.searcher(&source) else {
                continue;
            };
            let judge = Self {
                name,
                source,
                gives_chance: searcher.scale().gives_chance,
            };
            if judge.gives_chance {
                return Some(judge);
            }
            fallback.get_or_insert(judge);
        }
        fallback
    }

    pub(crate) fn standing(&self, position: &Position) -> Option<Standing> {
        if let Some(outcome) = position.outcome() {
            let lead = match outcome {
                Outcome::Win(Side::First) => 1.0,
                Outcome::Draw => 0.0,
                Outcome::Win(Side::Second) => -1.0,
            };
            return Some(Standing {
                score: lead * Evaluation::WON,
                win_chance: self.gives_chance.then_some((lead + 1.0) / 2.0),
            });
        }

        let mut searcher = position.searcher(&self.source).ok()?;
        let settings = settings(position, STANDING_NODES);
        let go_on = &mut |_: &_| ControlFlow::Continue(());
        let found = searcher.variations(&settings, Query::best(1), go_on)?;
        let evaluation = searcher.scale().evaluate(found.lines.first()?.score);
        Some(Standing::new(evaluation, position.side_to_move()))
    }

    /// The review that `analyze --review` gives. `on_move` sees each move, the last one first.
    pub(crate) fn review(
        &self,
        game: &Record<Position>,
        on_move: &mut dyn FnMut(&ReviewedMove) -> ControlFlow<()>,
    ) -> Result<Vec<ReviewedMove>> {
        let settings = settings(&game.start, REVIEW_NODES);
        review(game, &self.source, &settings, on_move)
    }
}

fn settings(position: &Position, nodes: u64) -> Settings {
    let defaults = &position.info().play_defaults;
    defaults.settings(Some(Limit::Nodes(nodes)))
}
