//! What an evaluator says of a game in progress: a hint, a heat map, and who is ahead.

use super::{game::LiveGame, seat::Seat};
use crate::core::{
    engine::Engine,
    game::{Game, MoveIndex, Side, urgency::Urgency},
    players::PlayerSpec,
    position::Position,
    search::{Evaluation, Level, Limit, Query},
    spec::Source,
};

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
    fn advisers(&self) -> impl Iterator<Item = (PlayerSpec, Engine<Position>)> {
        let game = self.position().info();
        let seated = self.seats.iter().filter_map(Seat::machine);
        let names = game.champions.names();
        let names = names.chain(game.hand_written.iter().map(String::as_str));
        let built_in = names
            .zip(Source::built_in(game))
            .map(|(name, source)| PlayerSpec {
                label: name.to_owned(),
                name: name.to_owned(),
                source,
                limit: None,
            });
        let players = seated.map(|(player, _)| player.clone()).chain(built_in);
        players.filter_map(|player| {
            let engine = player.analysis_engine(self.position()).ok()?;
            Some((player, engine))
        })
    }

    /// What the first adviser would play at the highest level.
    pub(crate) fn hint(&self) -> Option<MoveIndex> {
        let (_, mut engine) = self.advisers().next()?;
        let settings = self.settings(Limit::Level(Level::HIGHEST));
        engine.go(&settings, |_| {}).ok()
    }

    /// The moves before any search: those that win at once, those that block, and then the rest.
    /// Each group is in the first adviser's order.
    pub(crate) fn heat(&self) -> Vec<RankedMove> {
        let Some((_, mut engine)) = self.advisers().next() else {
            return Vec::new();
        };
        let urgent = self.position().urgent_moves();
        let mut heat = Vec::new();
        for (mv, value) in engine.ranked_moves().unwrap_or_default() {
            let found = urgent.iter().find(|(other, _)| *other == mv);
            let urgency = found.map(|&(_, urgency)| urgency);
            heat.push(RankedMove { mv, value, urgency });
        }
        heat.sort_by_key(|ranked| (ranked.urgency.is_none(), ranked.urgency));
        heat
    }

    /// The player that says who is ahead, and reviews the game: the first adviser whose scores are
    /// chances of winning, or else the first of all.
    pub(crate) fn judge(&self) -> Option<(PlayerSpec, Engine<Position>)> {
        let mut first = None;
        for (player, mut engine) in self.advisers() {
            if engine.scale().ok()?.gives_chance {
                return Some((player, engine));
            }
            first.get_or_insert((player, engine));
        }
        first
    }

    /// Who is ahead, by the engine that [`Self::judge`] gives.
    pub(crate) fn standing(&self, mut engine: Engine<Position>) -> Option<Standing> {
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
