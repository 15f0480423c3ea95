//! Who plays a side.

use crate::core::{
    engine::engine_clock,
    players::PlayerSpec,
    search::{Level, Limit},
    spec::Source,
};

/// The seats of a game with no machine.
pub(crate) const PEOPLE: [Seat; 2] = [Seat::Person, Seat::Person];

/// Every level, the weakest first.
pub(crate) fn levels() -> impl Iterator<Item = Level> {
    (1..=Level::HIGHEST.number()).filter_map(Level::new)
}

/// Whether a choice of level changes how it plays.
pub(crate) fn takes_level(player: &PlayerSpec) -> bool {
    player.limit.is_none() && !matches!(player.source, Source::Random | Source::Engine(_))
}

#[derive(Clone)]
pub(crate) enum Seat {
    Person,
    /// A player, and the level at which it plays unless it has a limit of its own.
    Machine(PlayerSpec, Level),
}

impl Seat {
    pub(crate) fn is_person(&self) -> bool {
        matches!(self, Self::Person)
    }

    /// The player in it, and the limit of that player's search.
    pub(crate) fn machine(&self) -> Option<(&PlayerSpec, Limit)> {
        match self {
            Self::Person => None,
            Self::Machine(player, level) => {
                Some((player, player.limit.unwrap_or(Limit::Level(*level))))
            }
        }
    }

    /// The name for a record or a page.
    pub(crate) fn label(&self) -> String {
        match self {
            Self::Person => "Human".to_owned(),
            Self::Machine(player, level) if takes_level(player) => {
                format!("{}, {level}", player.name)
            }
            Self::Machine(player, _) => player.name.clone(),
        }
    }

    /// What bounds its strength, in words, where its label does not say.
    pub(crate) fn strength(&self) -> Option<String> {
        let (player, limit) = self.machine()?;
        match (&player.source, limit) {
            (Source::Random, _) => Some("every move at random".to_owned()),
            (Source::Engine(_), _) => Some(format!("{:?} a move", engine_clock(limit))),
            (_, Limit::Level(level)) => Some(level.description()),
            _ => None,
        }
    }
}
