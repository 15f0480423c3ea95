//! What an evaluator says of a game: a hint, a heat map, and who is ahead.

use super::{LiveGame, Seat};
use crate::{
    Error, Result,
    core::{
        engine::Engine,
        game::{Game, MoveIndex, Side, urgency::Urgency},
        position::Position,
        search::{Evaluation, Level, Limit, Query},
        spec::Source,
    },
};

/// The budget for saying who is ahead. It is spent after every move, and must not hold up the game.
pub(crate) const STANDING_NODES: u64 = 5_000;

/// A player that has an evaluator, with a new engine at the game's present position.
pub(crate) struct Adviser {
    pub name: String,
    pub source: Source,
    pub engine: Engine<Position>,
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
    /// The players in the seats come before the game's own.
    fn advisers(&self) -> impl Iterator<Item = Adviser> {
        let game = self.position.info();
        let seated = self.seats.iter().filter_map(Seat::player);
        let seated = seated.map(|player| (player.name.as_str(), player.source.clone()));
        let hand_written = game.hand_written.iter().map(String::as_str);
        let names = game.champions.names().chain(hand_written);
        let players = seated.chain(names.zip(Source::built_in(game)));
        players.filter_map(|(name, source)| {
            Some(Adviser {
                engine: self.position.analysis_engine(&source).ok()?,
                name: name.to_owned(),
                source,
            })
        })
    }

    /// What the first adviser would play at the highest level.
    pub(crate) fn hint(&self) -> Option<MoveIndex> {
        let settings = self.settings(Limit::Level(Level::HIGHEST));
        self.advisers().next()?.engine.go(&settings, |_| {}).ok()
    }

    /// The moves with the first adviser's ranks before any search: those that win at once, those
    /// that block, and then the rest. Each group is in the order of rank.
    pub(crate) fn heat(&self) -> Vec<(MoveIndex, f64, Option<Urgency>)> {
        let rank = |mut adviser: Adviser| adviser.engine.ranked_moves().ok();
        let urgent = self.position.urgent_moves();
        let mut heat = Vec::new();
        for (mv, value) in self.advisers().next().and_then(rank).unwrap_or_default() {
            let found = urgent.iter().find(|(other, _)| *other == mv);
            heat.push((mv, value, found.map(|&(_, urgency)| urgency)));
        }
        heat.sort_by_key(|&(_, _, urgency)| (urgency.is_none(), urgency));
        heat
    }

    /// The player that says who is ahead, and reviews the game: the first adviser whose scores are
    /// chances of winning, or else the first of all.
    pub(crate) fn judge(&self) -> Result<Adviser> {
        let mut first = None;
        for mut adviser in self.advisers() {
            if adviser.engine.scale()?.gives_chance {
                return Ok(adviser);
            }
            first.get_or_insert(adviser);
        }
        first.ok_or_else(|| Error::argument("no player of this game has an evaluator"))
    }

    /// Who is ahead, by the engine that [`Self::judge`] gives.
    pub(crate) fn standing(&self, engine: &mut Engine<Position>) -> Option<Standing> {
        let scale = engine.scale().ok()?;
        if let Some(outcome) = self.position().outcome() {
            let lead = outcome.sign(Side::First);
            return Some(Standing {
                score: f64::from(lead) * Evaluation::WON,
                win_chance: scale.exact_chance(lead),
            });
        }

        let settings = self.settings(Limit::Nodes(STANDING_NODES));
        let found = engine.score_moves(&settings, &Query::best(1)).ok()?;
        let evaluation = scale.evaluate(found.lines.first()?.score);
        Some(Standing::new(evaluation, self.position().side_to_move()))
    }
}
