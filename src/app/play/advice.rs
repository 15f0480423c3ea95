//! What an evaluator says of a game in progress: a hint, a heat map, and who is ahead.

use super::{game::LiveGame, seat::Seat};
use crate::core::{
    game::{Game, MoveIndex, Outcome, Side, urgency::Urgency},
    registry::{Evaluation, PositionSearcher, Source},
    search::{Level, Limit, Query, Settings},
};
use std::ops::ControlFlow;

/// The budget for saying who is ahead. It is spent after every move, and must not hold up the game.
pub(crate) const STANDING_NODES: u64 = 5_000;

/// A move of the heat map.
pub(crate) struct RankedMove {
    pub mv: MoveIndex,
    /// The evaluator's rank for it, before any search.
    pub value: f64,
    pub urgency: Option<Urgency>,
}

/// What a position is worth to the first side.
#[derive(serde::Serialize)]
pub(crate) struct Standing {
    /// In the units of [`Evaluation::number`].
    score: f64,
    win_chance: Option<f64>,
}

impl Standing {
    /// An evaluation that was made for `side`.
    pub(crate) fn new(evaluation: Evaluation, side: Side) -> Self {
        let mut score = evaluation.number();
        let mut win_chance = evaluation.win_chance;
        if side == Side::Second {
            score = -score;
            win_chance = win_chance.map(|chance| 1.0 - chance);
        }
        Self { score, win_chance }
    }
}

impl LiveGame {
    /// The players that have an evaluator, each with a new engine at the present position. Those in
    /// the seats come before the game's own.
    fn advisers(&self) -> impl Iterator<Item = ((String, Source), Box<dyn PositionSearcher>)> {
        let game = self.position().info();
        let seated = self.seats.iter().filter_map(|seat| match seat {
            Seat::Machine { name, source, .. } => Some((name.clone(), source.clone())),
            Seat::Person => None,
        });
        let names = game.champions.names().map(str::to_owned);
        let names = names.chain(game.hand_written.iter().cloned());
        let players = seated.chain(names.zip(Source::built_in(game)));
        players.filter_map(|player| {
            let engine = self.position().searcher(&player.1).ok()?;
            Some((player, engine))
        })
    }

    /// The game's usual search, within this limit.
    pub(crate) fn settings(&self, limit: Limit) -> Settings {
        self.position().info().play_defaults.settings(Some(limit))
    }

    /// What the first adviser would play at the highest level.
    pub(crate) fn hint(&self) -> Option<MoveIndex> {
        let (_, mut engine) = self.advisers().next()?;
        let settings = self.settings(Limit::Level(Level::HIGHEST));
        Some(engine.search(&settings)?.best)
    }

    /// The moves before any search: those that win at once, those that block, and then the rest.
    /// Each group is in the first adviser's order.
    pub(crate) fn heat(&self) -> Vec<RankedMove> {
        let Some((_, mut engine)) = self.advisers().next() else {
            return Vec::new();
        };
        let urgent = self.position().urgent_moves();
        let mut heat = Vec::new();
        for (mv, rank) in engine.ranked_moves() {
            let found = urgent.iter().find(|(other, _)| *other == mv);
            heat.push(RankedMove {
                mv,
                value: f64::from(rank) / engine.scale().unit,
                urgency: found.map(|&(_, urgency)| urgency),
            });
        }
        heat.sort_by_key(|ranked| (ranked.urgency.is_none(), ranked.urgency));
        heat
    }

    /// The player that says who is ahead, and reviews the game: the first adviser whose scores are
    /// chances of winning, or else the first of all.
    pub(crate) fn judge(&self) -> Option<&(String, Source)> {
        let choose = || {
            let found = self
                .advisers()
                .find(|(_, engine)| engine.scale().gives_chance);
            let (player, _) = found.or_else(|| self.advisers().next())?;
            Some(player)
        };
        self.judge.get_or_init(choose).as_ref()
    }

    /// Who is ahead, in the judge's opinion.
    pub(crate) fn standing(&self) -> Option<Standing> {
        let position = self.position();
        let mut engine = position.searcher(&self.judge()?.1).ok()?;
        if let Some(outcome) = position.outcome() {
            let lead = match outcome {
                Outcome::Win(Side::First) => 1,
                Outcome::Draw => 0,
                Outcome::Win(Side::Second) => -1,
            };
            return Some(Standing {
                score: f64::from(lead) * Evaluation::WON,
                win_chance: engine.scale().exact_chance(lead),
            });
        }

        let settings = self.settings(Limit::Nodes(STANDING_NODES));
        let go_on = &mut |_: &_| ControlFlow::Continue(());
        let found = engine.variations(&settings, Query::best(1), go_on)?;
        let evaluation = engine.scale().evaluate(found.lines.first()?.score);
        Some(Standing::new(evaluation, position.side_to_move()))
    }
}
