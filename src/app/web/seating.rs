//! The players that the page may put in a seat.

use super::http::{Answer, refuse};
use crate::{
    app::play::{Seat, level_in_name, levels},
    core::{
        error::excerpt,
        registry::{GameInfo, Source},
        search::{Level, Limit},
    },
};
use serde::Deserialize;
use serde_json::{Value, json};

/// The name of a person's seat.
pub(crate) const PERSON: &str = "human";

/// A player that the page may choose. The page can name only these, and so never a file or a
/// command.
pub(crate) struct Opponent {
    pub name: String,
    pub source: Source,
}

impl Opponent {
    fn seat(&self, level: Level) -> Seat {
        Seat::Machine {
            name: self.name.clone(),
            source: self.source.clone(),
            limit: Limit::Level(level_in_name(&self.name).unwrap_or(level)),
        }
    }

    /// How it plays, if no choice of level changes that.
    fn fixed_strength(&self) -> Option<String> {
        let has_no_levels = matches!(self.source, Source::Random | Source::Engine(_));
        let is_fixed = has_no_levels || level_in_name(&self.name).is_some();
        self.seat(Level::USUAL).strength().filter(|_| is_fixed)
    }
}

/// Who the page wants on one side of a game.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SeatChoice {
    player: String,
    level: u8,
}

/// Every player on offer.
pub(super) struct Opponents(pub Vec<Opponent>);

impl Opponents {
    /// Those that can play this game.
    pub(super) fn of(&self, game: &GameInfo) -> impl Iterator<Item = &Opponent> {
        self.0.iter().filter(|opponent| opponent.source.plays(game))
    }

    /// How each of those plays for which the page can choose no level, by name.
    pub(super) fn fixed_strengths(&self) -> Value {
        let entry = |known: &Opponent| Some((known.name.clone(), known.fixed_strength()?));
        self.0.iter().filter_map(entry).collect()
    }

    pub(super) fn seats(&self, game: &GameInfo, choices: &[SeatChoice; 2]) -> Answer<[Seat; 2]> {
        Ok([self.seat(game, &choices[0])?, self.seat(game, &choices[1])?])
    }

    fn seat(&self, game: &GameInfo, choice: &SeatChoice) -> Answer<Seat> {
        let Some(level) = Level::new(choice.level) else {
            return refuse(422, "the levels are 1 to 5");
        };
        match self.of(game).find(|known| known.name == choice.player) {
            Some(opponent) => Ok(opponent.seat(level)),
            None if choice.player == PERSON => Ok(Seat::Person),
            None => {
                let player = excerpt(&choice.player);
                refuse(422, format!("`{player}` is no player of {}", game.name))
            }
        }
    }

    /// The seat that the page would have recorded under this name, or else a person's.
    pub(super) fn recorded_as(&self, game: &GameInfo, name: &str) -> Seat {
        self.of(game)
            .flat_map(|opponent| levels().map(|level| opponent.seat(level)))
            .find(|seat| seat.label() == name)
            .unwrap_or(Seat::Person)
    }
}

pub(super) fn seat_json(seat: &Seat, label: &str) -> Value {
    let (player, level) = match seat {
        Seat::Machine {
            name,
            limit: Limit::Level(level),
            ..
        } => (name.as_str(), *level),
        _ => (PERSON, Level::USUAL),
    };
    json!({"player": player, "level": level.number(), "label": label})
}
